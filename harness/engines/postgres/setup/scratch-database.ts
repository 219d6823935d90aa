import { randomBytes } from 'node:crypto';
import { InputError, messageOf } from '../../../../src/base/errors.js';
import { EngineError } from '../../../model/engine.js';
import { closeOnSignal } from '../../../model/signals.js';
import { closingOnFailure, type Supervised } from '../../common/supervised.js';
import { collationClause } from '../collation.js';
import { segmentsOf } from '../own-postgres.js';
import { superviseServer } from '../server.js';
import { applySettings, majorVersion, TEXT_SETTINGS, USER_SCHEMA } from '../session.js';
import type { LoadingSession, PostgresSession } from '../session.js';
import { applySchema } from './apply-schema.js';
import type { MadeDatabase } from './embedded-database.js';
import { fillDatabase, type DatabaseInputs } from './fill-database.js';
import { failureOf } from './script-runner.js';
import { standInRoles } from './stand-ins.js';

const SETUP_TIMEOUT = 600;
const NOT_ALLOWED = '42501';
const RELATION_FILE = /^(?:base|pg_tblspc)(?:\/\w+)+$/;

const WITHOUT_AUTOVACUUM = `
  select format('alter table %s set (autovacuum_enabled = off)', c.oid::regclass)
  from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.relkind in ('r', 'm') and ${USER_SCHEMA}`;

type Filled = Pick<MadeDatabase, 'facts' | 'leftOut'>;

/** No function of PostgreSQL extends a file. What `dd` adds is a hole, which takes no room on the server's disk. */
function growing(session: LoadingSession): void {
  const sizeOf = async (path: string): Promise<number> =>
    Number((await session.query('select size from pg_catalog.pg_stat_file($1, true)', [path])).rows[0]?.[0] ?? 0);
  session.growRelation = async (relation, bytes) => {
    if (!RELATION_FILE.test(relation)) throw new EngineError(`"${relation}" is not the file of a table`);
    for (const { path, size } of segmentsOf(relation, bytes)) {
      if ((await sizeOf(path)) >= size) continue;
      await session.query(
        `copy (select where false) to program 'dd if=/dev/null of=${path} bs=1 seek=${size} 2>/dev/null'`,
      );
    }
  };
}

async function fill(session: LoadingSession, inputs: DatabaseInputs): Promise<Filled> {
  const { schema, searchPath } = inputs;
  if ((await session.query('show track_counts')).rows[0]?.[0] !== 'on') {
    throw new InputError(
      '"scratch" needs track_counts on the server, to see that the schema changes no other database',
    );
  }
  await session.query('select setseed(0)');
  const loader = await applySchema(session, schema, { searchPath, place: 'server' });
  // Autovacuum would sample at random, at some moment of the run.
  for (const [sql] of (await session.query(WITHOUT_AUTOVACUUM)).rows) await failureOf(session.query(sql ?? ''));
  await applySettings(session, TEXT_SETTINGS, 'session');
  return { facts: await fillDatabase(session, inputs, loader, true), leftOut: loader.leftOut };
}

/** A database of planlock's own on the user's server. The one that the URL names is only where we ask for it. */
class ScratchDatabase {
  readonly database: Supervised<PostgresSession>;
  /** Drops it. A signal does that too. */
  readonly close = closeOnSignal(() => this.drop());
  private readonly name = `planlock_scratch_${randomBytes(8).toString('hex')}`;
  private readonly admin: Supervised<PostgresSession>;
  private readonly loader: Supervised<LoadingSession>;
  private creation: Promise<void> | undefined;

  constructor(url: string, timeout: number) {
    this.admin = superviseServer(url, SETUP_TIMEOUT);
    this.loader = superviseServer(url, Math.max(timeout, SETUP_TIMEOUT), this.name, growing);
    this.database = superviseServer(url, timeout, this.name, growing);
  }

  async open(inputs: DatabaseInputs): Promise<Filled> {
    await (this.creation = this.admin.use((session) =>
      this.create(session, inputs.collation ?? inputs.statistics?.collation),
    ));
    await this.admin.close();
    return this.loader.use((session) => fill(session, inputs)).finally(() => this.loader.close());
  }

  private async create(session: PostgresSession, collation: string | undefined): Promise<void> {
    const clause = collation === undefined ? '' : collationClause(collation, await majorVersion(session));
    const error = await failureOf(
      session.query(`create database ${this.name} template template0 encoding 'UTF8' ${clause}`),
    );
    if (!error) return;
    const advice = error.code === NOT_ALLOWED ? '. Connect as a role that has CREATEDB' : '';
    throw new InputError(`cannot create the scratch database: ${error.message}${advice}`);
  }

  private async drop(): Promise<void> {
    // A creation that was cut short may still have happened.
    const mayExist = await this.creation?.then(
      () => true,
      (error: unknown) => error instanceof EngineError && !error.message.startsWith('cannot connect'),
    );
    await Promise.all([this.loader.close(), this.database.close()]);
    try {
      if (mayExist) await this.admin.use((session) => this.dropWithRoles(session));
    } catch (error) {
      throw new EngineError(`cannot drop the scratch database ${this.name}, so drop it by hand: ${messageOf(error)}`);
    } finally {
      await this.admin.close();
    }
  }

  private async dropWithRoles(session: PostgresSession): Promise<void> {
    await session.query('set statement_timeout = 0');
    // FORCE is refused where an autovacuum worker is among those that it must end. A plain DROP waits for that one.
    if (await failureOf(session.query(`drop database if exists ${this.name} with (force)`))) {
      await session.query(`drop database if exists ${this.name}`);
    }
    // One that another run still uses is refused here, and dropped by that run.
    for (const role of await standInRoles(session)) await failureOf(session.query(`drop role ${role}`));
  }
}

export async function openScratch(url: string, timeout: number, inputs: DatabaseInputs): Promise<MadeDatabase> {
  const scratch = new ScratchDatabase(url, timeout);
  return {
    ...(await closingOnFailure(scratch, () => scratch.open(inputs))),
    database: scratch.database,
    close: scratch.close,
  };
}
