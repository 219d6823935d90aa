// What a server must show before it is sent a password or a statement.
import type { Client } from 'pg';
import { at } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import type { ServerAddress } from './server-url.js';
import { selectObjects, type PostgresSession } from './session.js';

const BOUND = 'SCRAM-SHA-256-PLUS';
const UNBOUND = 'channel_binding=require, but the server logs in without channel binding';

/** The driver binds where it can, but would go on without. Call this before it connects. */
export function requireChannelBinding(client: Client): void {
  const { connection } = client;
  let isBound = false;
  const refuse = (): void => {
    connection.stream.destroy(new Error(UNBOUND));
  };
  connection.on('authenticationCleartextPassword', refuse).on('authenticationMD5Password', refuse);
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!client.ssl || !mechanisms.includes(BOUND) || !('enableChannelBinding' in client)) refuse();
  });
  connection.on('authenticationSASLFinal', () => (isBound = true));
  // The messages that follow have already arrived, so closing the socket would come too late.
  connection.on('authenticationOk', () => {
    if (!isBound) connection.emit('error', new Error(UNBOUND));
  });
}

interface Standing {
  readonly database: string;
  readonly isStandby: boolean;
  readonly isReadOnly: boolean;
}

const STANDING = `
  select pg_catalog.current_database() as database, pg_catalog.pg_is_in_recovery() as "isStandby",
    pg_catalog.current_setting('transaction_read_only')::boolean as "isReadOnly"`;

/** `database` is one that planlock made. A pooler may send the connection to the user's own instead. */
export async function proveStanding(
  session: PostgresSession,
  target: ServerAddress['target'],
  database?: string,
): Promise<void> {
  if (database === undefined && target === 'any') return;
  const { database: reached, isStandby, isReadOnly } = at(await selectObjects<Standing>(session, STANDING), 0);
  if (database !== undefined && reached !== database) {
    throw new InputError(
      `the connection to planlock's scratch database arrived in "${reached}", as it does behind a pooler. Nothing was run there. Give "url" the server's own port`,
    );
  }
  const kinds = ['any', 'prefer-standby', isStandby ? 'standby' : 'primary', isReadOnly ? 'read-only' : 'read-write'];
  if (!kinds.includes(target))
    throw new InputError(`target_session_attrs=${target}, but the server is ${kinds.slice(2).join(' and ')}`);
}
