import { once } from 'node:events';
import { connect } from 'node:net';
import type { Client, QueryArrayConfig } from 'pg';
import { at } from '../../../src/base/collections.js';
import { InputError, messageOf } from '../../../src/base/errors.js';
import { EngineError, type TextRow } from '../../model/engine.js';
import { importOptional } from '../common/optional-package.js';
import { Supervised } from '../common/supervised.js';
import { proveStanding, requireChannelBinding } from './server-proofs.js';
import { MALFORMED_URL, serverAddress, type ServerAddress } from './server-url.js';
import { PostgresError, type ErrorFields, type LoadingSession, type TextResult } from './session.js';

type Pg = typeof import('pg').default;

/** What the `pg` package has, and its types leave out. */
interface BackendKey {
  readonly processID: number;
  readonly secretKey: number;
}
interface CopyConnection {
  sendCopyFromChunk(chunk: Buffer): void;
  endCopyFrom(): void;
}

const CONNECT_TIMEOUT = 10;
const CANCEL_TIMEOUT_MS = 2000;
const CANCEL_REQUEST = 80877102;

const AS_TEXT = { getTypeParser: () => (text: string) => text };

const isFromServer = (error: unknown): error is ErrorFields => error instanceof Error && 'severity' in error;

/** Trying several addresses fails with one error for each, and no message of its own. */
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? reasonOf(error.errors[0]) : messageOf(error);

const isSocketFolder = (host: string): boolean => host.startsWith('/');

/** A busy server does not notice that its client is gone, so it is told over a second connection. */
function cancelQuery(client: Client): Promise<unknown> {
  const { host, port, processID, secretKey } = client as Client & BackendKey;
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST, processID, secretKey].forEach((field, index) =>
    request.writeInt32BE(field, index * 4),
  );
  const address = isSocketFolder(host) ? { path: `${host}/.s.PGSQL.${port}` } : { host, port };
  const socket = connect({ ...address, signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) });
  socket.write(request);
  return new Promise((resolve) => socket.on('error', resolve).on('close', resolve).resume());
}

class ServerSession implements LoadingSession {
  alive = true;
  private running = 0;
  private stopped: Promise<void> | undefined;
  private client: Client;

  /** `clients` are the ways to connect, in the order in which to try them. */
  constructor(
    private readonly pg: Pg,
    private readonly clients: readonly Client[],
    readonly target: ServerAddress['target'],
  ) {
    this.client = at(clients, 0);
  }

  async connect(): Promise<void> {
    const reasons: string[] = [];
    for (const client of this.clients) {
      this.client = client.on('error', () => undefined);
      try {
        await client.connect();
        for (const event of ['error', 'end']) client.on(event as 'end', () => (this.alive = false));
        return;
      } catch (error) {
        client.connection.stream.destroy();
        reasons.push(reasonOf(error));
        if (!this.alive || (error as NodeJS.ErrnoException).syscall === 'connect') break;
      }
    }
    const telling = reasons.filter((reason) => reasons.length === 1 || !reason.includes('does not support SSL'));
    const { host, port } = this.client;
    throw new EngineError(`cannot connect to PostgreSQL at ${host}:${port}: ${[...new Set(telling)].join('; ')}`);
  }

  async query(text: string, parameters: TextRow = []): Promise<TextResult> {
    const request = { text, values: [...parameters], rowMode: 'array', types: AS_TEXT, queryMode: 'extended' };
    const { fields, rows } = await this.answer(this.corked().query<(string | null)[]>(request as QueryArrayConfig));
    return { columns: fields.map(({ name }) => name), rows };
  }

  control(statements: string): Promise<unknown> {
    return this.answer(this.corked().query(statements));
  }

  async copy(target: string, parts: Iterable<string>): Promise<void> {
    const chunks = Array.from(parts, (text) => Buffer.from(text));
    const copy = Object.assign(new this.pg.Query(`copy ${target} from stdin`), {
      handleCopyInResponse(connection: CopyConnection) {
        for (const chunk of chunks) connection.sendCopyFromChunk(chunk);
        connection.endCopyFrom();
      },
    });
    await this.answer(once(this.client.query(copy), 'end'));
  }

  /** Waits only briefly for the server, which may be what hangs. It rolls back when the socket closes. */
  stop(): Promise<void> {
    this.alive = false;
    return (this.stopped ??= this.disconnect());
  }

  /** Statements that are sent together go out in one write. */
  private corked(): Client {
    const { stream } = this.client.connection;
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return this.client;
  }

  private async disconnect(): Promise<void> {
    if (this.running > 0) await cancelQuery(this.client);
    void this.client.end();
    this.client.connection.stream.destroy();
  }

  private async answer<T>(pending: Promise<T>): Promise<T> {
    this.running++;
    try {
      return await pending.finally(() => this.running--);
    } catch (error) {
      if (isFromServer(error) && !this.stopped) throw new PostgresError(error);
      await this.stop();
      throw new EngineError(`lost the connection to PostgreSQL: ${reasonOf(error)}`);
    }
  }
}

async function newSession(url: string, database: string | undefined): Promise<ServerSession> {
  const { default: pg } = await importOptional('pg', () => import('pg'));
  try {
    const { connectionString, encryptions, channelBinding, target } = serverAddress(url, process.env, database);
    const clientWith = (ssl: (typeof encryptions)[number]): Client => {
      const enableChannelBinding = ssl !== false && channelBinding !== 'disable';
      const client = new pg.Client({
        connectionString,
        ssl,
        enableChannelBinding,
        fallback_application_name: 'planlock',
        pipeline: true,
      });
      if (channelBinding === 'require') requireChannelBinding(client);
      return client;
    };
    const plain = clientWith(false);
    return new ServerSession(pg, isSocketFolder(plain.host) ? [plain] : encryptions.map(clientWith), target);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const unparsed = error instanceof TypeError || error instanceof URIError;
    throw new InputError(unparsed ? MALFORMED_URL : `cannot use the url: ${reasonOf(error)}`);
  }
}

/** To a cluster of planlock's own. All is stated, so that no PG… variable has a say. */
export async function connectLocally(host: string, port: number, options: string): Promise<LoadingSession> {
  const { default: pg } = await importOptional('pg', () => import('pg'));
  const address = { host, port, options, user: 'postgres', database: 'postgres', application_name: 'planlock' };
  const client = new pg.Client({ ...address, ssl: false, sslnegotiation: 'postgres', pipeline: true });
  const session = new ServerSession(pg, [client], 'any');
  await session.connect();
  return session;
}

/** A connection that is made at the first use, and again after it is lost. `database` replaces the URL's, and `equip` sees each session. */
export function superviseServer(
  url: string,
  timeout: number,
  database?: string,
  equip?: (session: LoadingSession) => void,
): Supervised<LoadingSession> {
  return new Supervised<ServerSession>({
    name: 'PostgreSQL',
    timeout,
    setupTimeout: CONNECT_TIMEOUT,
    start: () => newSession(url, database),
    async prepare(session) {
      await session.connect();
      await proveStanding(session, session.target, database);
      equip?.(session);
    },
  });
}
