import { partition, sum } from '../../src/base/collections.js';
import { InputError } from '../../src/base/errors.js';
import { superviseServer } from '../engines/postgres/server.js';
import { PostgresError, selectObjects, type PostgresSession } from '../engines/postgres/session.js';
import { plural, someOf } from '../model/wording.js';
import type { Sightings } from './sighting.js';

const TIMEOUT_SECONDS = 120;
const NOT_PRELOADED = '55000';
const HIDDEN_TEXT = '<insufficient privilege>';
const PRELOAD = `add pg_stat_statements to shared_preload_libraries in the server's settings, and restart it`;
const CREATE = 'run "CREATE EXTENSION pg_stat_statements" in this database';

interface Entry {
  readonly key: string;
  readonly database: string;
  readonly sql: string | null;
  readonly calls: number;
}

interface StatementCounts {
  readonly entries: readonly Entry[];
  readonly ownDatabase: string;
  /** Their names, by oid. */
  readonly databases: Readonly<Record<string, string>>;
  /** How often the server has dropped its rarest entries to make room. */
  readonly evictions: number;
}

const SERVER = `select
  (select extnamespace::pg_catalog.regnamespace from pg_catalog.pg_extension where extname = 'pg_stat_statements') as schema,
  (select oid from pg_catalog.pg_database where datname = pg_catalog.current_database()) as "ownDatabase",
  (select pg_catalog.json_object_agg(oid, datname) from pg_catalog.pg_database) as databases`;

/** A statement inside a function or trigger is no case. Older versions have no `toplevel`. */
const entriesQuery = (schema: string): string =>
  `select pg_catalog.concat_ws(' ', dbid, userid, queryid) as key, dbid as database, query as sql, calls
  from ${schema}.pg_stat_statements s where pg_catalog.to_jsonb(s) ->> 'toplevel' is distinct from 'false'`;

async function evictionsOn(session: PostgresSession, schema: string): Promise<number> {
  const view = `${schema}.pg_stat_statements_info`;
  const { rows } = await session.query('select pg_catalog.to_regclass($1)', [view]);
  return rows[0]?.[0] ? Number((await session.query(`select dealloc from ${view}`)).rows[0]?.[0]) : 0;
}

async function readOn(session: PostgresSession): Promise<StatementCounts> {
  type Server = Pick<StatementCounts, 'ownDatabase' | 'databases'> & { readonly schema: string | null };
  const [server] = await selectObjects<Server>(session, SERVER);
  if (!server?.schema) {
    throw new InputError(
      `pg_stat_statements is not installed. Unless it is loaded already, ${PRELOAD}. Then ${CREATE}`,
    );
  }
  try {
    const entries = await selectObjects<Entry>(session, entriesQuery(server.schema));
    return { ...server, entries, evictions: await evictionsOn(session, server.schema) };
  } catch (error) {
    if (!(error instanceof PostgresError) || error.code !== NOT_PRELOADED) throw error;
    throw new InputError(`pg_stat_statements is not loaded: ${PRELOAD}`);
  }
}

/** The connection does not last, so that a test suite can drop the database. */
async function read(url: string): Promise<StatementCounts> {
  const server = superviseServer(url, TIMEOUT_SECONDS);
  try {
    return await server.use(readOn);
  } finally {
    await server.close();
  }
}

function noteOnOthers(others: readonly Entry[], { databases }: StatementCounts): string {
  const names = [...new Set(others.map(({ database }) => databases[database] ?? 'one that was dropped'))].sort();
  const statements = plural(sum(others.map(({ calls }) => calls)), 'statement');
  return `Left out ${statements} of other databases: ${someOf(names, 10)}. To capture one of those, name it in the url.`;
}

function sightingsOf(reading: StatementCounts, isWanted: (database: string) => boolean): Sightings {
  const [entries, others] = partition(reading.entries, ({ database }) => isWanted(database));
  const wereEvicted = reading.evictions > 0;
  const sightings = entries.flatMap(({ sql, calls }) => (sql === null || sql === HIDDEN_TEXT ? [] : [{ sql, calls }]));
  const hidden = entries.length - sightings.length;
  const notes = [
    others.length > 0 && noteOnOthers(others, reading),
    hidden > 0 &&
      `The server hides the text of ${plural(hidden, 'statement')}. Connect as the role that ran them, or as one with pg_read_all_stats.`,
    wereEvicted && 'The server had no room for every statement, and dropped the rarest. Raise pg_stat_statements.max.',
  ];
  return { batches: [sightings], notes: notes.filter((note) => note !== false), isPartial: hidden > 0 || wereEvicted };
}

/** All that the server has counted in this database. */
export async function countedStatements(url: string): Promise<Sightings> {
  const reading = await read(url);
  return sightingsOf(reading, (database) => database === reading.ownDatabase);
}

/** What is counted during `work`: in this database, and in any that it creates, as test runners do. */
export async function statementsAddedBy(work: () => Promise<void>, url: string): Promise<Sightings> {
  const before = await read(url);
  await work();
  const after = await read(url);
  const earlier = new Map(before.entries.map(({ key, calls }) => [key, calls]));
  const added = after.entries.flatMap((entry) => {
    const known = earlier.get(entry.key) ?? 0;
    // A lower count has started again from zero.
    return entry.calls === known ? [] : [{ ...entry, calls: entry.calls > known ? entry.calls - known : entry.calls }];
  });
  return sightingsOf(
    { ...after, entries: added, evictions: after.evictions - before.evictions },
    (database) => database === after.ownDatabase || !(database in before.databases),
  );
}
