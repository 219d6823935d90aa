// What follows the schema in every database that planlock makes: PGlite, a throwaway cluster, or a scratch database.
import { InputError } from '../../../../src/base/errors.js';
import type { TableFiles } from '../../common/table-files.js';
import { loadData } from '../load-data.js';
import { relationName, selectObjects, USER_SCHEMA } from '../session.js';
import type { LoadingSession, PostgresSession, Settings } from '../session.js';
import { assumedStatistics, type Assumption } from '../statistics/assume.js';
import { dumpedStatistics } from '../statistics/dumped.js';
import { findGaps, type Gap } from '../statistics/gaps.js';
import { replayedSettings, replayRelations, sortsOtherwise } from '../statistics/replay.js';
import type { RelationStatistics, Statistics } from '../statistics/statistics-file.js';
import { analyzeTables, filledTables } from './analyze.js';
import type { SchemaProgress } from './apply-schema.js';
import { planUnderPolicies } from './row-security.js';
import type { SchemaFile } from './schema-files.js';
import { addStandInPartitions, statisticsOfStandIn } from './stand-in-partitions.js';
import { settingsFor } from './stored-settings.js';

/** All that the database is made from. */
export interface DatabaseInputs {
  readonly schema: readonly SchemaFile[];
  readonly searchPath?: string;
  /** The one that the config names. */
  readonly role?: string;
  readonly collation?: string;
  readonly data?: TableFiles;
  readonly statistics?: Statistics;
  readonly assume?: Assumption;
  /** It is for running cases, so no table may seem larger than it is. */
  readonly keepsRealSizes?: boolean;
}

/** All that was learned in making it, as plain data. */
export interface DatabaseFacts {
  readonly hasRows: boolean;
  /** What the cases are planned under, unless the config says otherwise. */
  readonly settings: Settings;
  /** The tables that have an assumed size. */
  readonly assumed: readonly string[];
  /** Some table seems larger than it is, and its rows cannot be read. */
  readonly isGrown: boolean;
  /** By table, where the statistics and the schema disagree. */
  readonly misfits: Readonly<Record<string, string>>;
  readonly gaps: readonly Gap[];
  /** The tables that have no data file. */
  readonly missing: readonly string[];
  /** The statistics name no collation, and were made under another than the database's. */
  readonly needsCollation: boolean;
}

interface Table {
  readonly schema: string;
  readonly name: string;
  readonly isAnalyzed: boolean;
}

/** Only a superuser reads pg_statistic, and row-level security hides a table from pg_stats. */
const TABLES = `
  select n.nspname as schema, c.relname as name, (row_security_active(c.oid) and c.reltuples > 0)
    or (n.nspname, c.relname) in (select schemaname, tablename from pg_stats) as "isAnalyzed"
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA} order by c.oid`;

const namedIn = (assume: Assumption | undefined): string[] =>
  Object.keys(assume?.tables ?? {}).map((name) => name.replace(/^public\./, ''));

async function requireSuperuser(session: PostgresSession, need: string, remedy: string): Promise<void> {
  if ((await session.query('show is_superuser')).rows[0]?.[0] === 'on') return;
  throw new InputError(
    `${need}, and in a scratch database only a SUPERUSER can set sizes and statistics. Connect as one, ${remedy}, or replace "url" and "scratch" by the server's "version".`,
  );
}

/** A statistics file comes before the schema's own dump, and so do real rows and a size that `assume` names. */
async function knownStatistics(
  session: PostgresSession,
  { statistics, assume }: DatabaseInputs,
  { dumped }: SchemaProgress,
  tables: readonly Table[],
): Promise<RelationStatistics[]> {
  const captured = statistics?.relations ?? [];
  const sized = new Set([
    ...[...captured, ...tables.filter((one) => one.isAnalyzed)].map(relationName),
    ...namedIn(assume),
  ]);
  const fromDump = await dumpedStatistics(session, dumped, (table) => !sized.has(relationName(table)));
  if (statistics) await requireSuperuser(session, 'the config names "statistics"', 'remove it');
  if (fromDump.length > 0) await requireSuperuser(session, 'the schema holds statistics', 'dump it without them');
  return [...fromDump, ...captured];
}

async function assumedBeside(
  session: PostgresSession,
  assume: Assumption | undefined,
  known: readonly RelationStatistics[],
  tables: readonly Table[],
): Promise<RelationStatistics[]> {
  const named = namedIn(assume);
  const first = tables.find(
    (table) => named.includes(relationName(table)) || (assume?.rows !== undefined && !table.isAnalyzed),
  );
  if (!assume || !first) return [];
  await requireSuperuser(session, `${relationName(first)} takes an assumed size`, 'set "assume: false"');
  return assumedStatistics(session, assume, known);
}

export async function fillDatabase(
  session: LoadingSession,
  inputs: DatabaseInputs,
  progress: SchemaProgress,
  onServer: boolean,
): Promise<DatabaseFacts> {
  const { data, statistics, assume, role, collation, keepsRealSizes } = inputs;
  const partitions = await addStandInPartitions(session);
  if (data) {
    await loadData(session, (table) => data.read(table));
    // The few rows that a migration put into a table say nothing of its size.
    await analyzeTables(session, assume?.rows && !keepsRealSizes ? data.missing : new Set());
  }
  const hasRows = (await filledTables(session)).length > 0;

  const tables = await selectObjects<Table>(session, TABLES);
  const known = keepsRealSizes ? [] : await knownStatistics(session, inputs, progress, tables);
  known.push(...partitions.flatMap((partition) => statisticsOfStandIn(partition, known)));
  const assumed = keepsRealSizes ? [] : await assumedBeside(session, assume, known, tables);
  const misfits = await replayRelations(session, [...known, ...assumed], statistics !== undefined);
  return {
    hasRows,
    assumed: assumed.filter(({ kind }) => kind === 'table').map(relationName),
    isGrown: known.length + assumed.length > 0,
    misfits,
    missing: [...(data?.missing ?? [])],
    gaps: await findGaps(session),
    needsCollation: statistics !== undefined && !(collation ?? statistics.collation) && (await sortsOtherwise(session)),
    settings: {
      ...(statistics && (await replayedSettings(session, statistics))),
      ...settingsFor(progress.stored, role),
      ...(role === undefined && (await planUnderPolicies(session, onServer))),
    },
  };
}
