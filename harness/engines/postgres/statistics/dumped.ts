// `pg_dump --statistics` restores figures by function calls. Run as they are, they would fail before version 18, and
// would leave each table at its real size of no pages. So their arguments are read, and replayed as a statistics file is.
import { groupBy } from '../../../../src/base/collections.js';
import { selectObjects, type PostgresSession, type TextResult } from '../session.js';
import { allRelations, type Relation } from './relations.js';
import type { RelationStatistics } from './statistics-file.js';

/** One call. It goes by numbers, since a later migration may rename the table or the column. */
export interface DumpedFigures {
  readonly oid: string;
  readonly column: number | null;
  readonly figures: Readonly<Record<string, string>>;
}

const RESTORE_CALL =
  /^(select\s+(?:\*\s+from\s+)?)(?:pg_catalog\.)?pg_restore_(?:relation|attribute|extended)_stats\b/i;

const PLACE = `
  select c.oid, (select attnum from pg_attribute where attrelid = c.oid and (attname = $3 or attnum = $4)) as column
  from pg_class c join pg_namespace n on n.oid = c.relnamespace where (n.nspname, c.relname) = ($1, $2)`;

/** For a statement that restores statistics, a query that gives its arguments. */
export function argumentsQuery(sql: string): string | undefined {
  if (!RESTORE_CALL.test(sql)) return undefined;
  return sql
    .replace(RESTORE_CALL, '$1pg_catalog.json_build_object')
    .replace(/'::pg_(?:ndistinct|dependencies)\b/g, "'");
}

function element(value: unknown): string {
  if (Array.isArray(value)) return `{${value.map(element).join(',')}}`;
  return typeof value === 'string' ? `"${value.replace(/["\\]/g, '\\$&')}"` : String(value);
}

/** As PostgreSQL prints it. */
const printed = (value: unknown): string => (typeof value === 'string' ? value : element(value));

/** `result` is that of `argumentsQuery`. As in PostgreSQL, a call for a table that is not there does nothing. */
export async function dumpedFigures(session: PostgresSession, { rows }: TextResult): Promise<DumpedFigures[]> {
  const found: DumpedFigures[] = [];
  for (const [json] of rows) {
    const given = Object.entries(JSON.parse(json ?? '{}') as object).filter(([, value]) => value !== null);
    const figures = Object.fromEntries(given.map(([name, value]) => [name, printed(value)]));
    const names = ['schemaname', 'relname', 'attname', 'attnum'].map((key) => figures[key] ?? null);
    for (const place of await selectObjects<DumpedFigures>(session, PLACE, names)) found.push({ ...place, figures });
  }
  return found;
}

function statisticsOf(relation: Relation, calls: readonly DumpedFigures[]): RelationStatistics {
  const size = (key: string): number => Number(calls.findLast(({ figures }) => key in figures)?.figures[key] ?? 0);
  const columns = calls.flatMap(({ column, figures }) =>
    Object.keys(relation.columns)
      .filter((name) => relation.columns[name] === column)
      .map((name) => ({ name, inherited: figures.inherited === 'true', figures })),
  );
  const extended = calls.flatMap(({ figures }) => {
    const { statistics_schemaname: schema, statistics_name: name, inherited } = figures;
    return schema && name ? [{ schema, name, inherited: inherited === 'true', columns: {}, figures }] : [];
  });
  return {
    schema: relation.schema,
    name: relation.name,
    kind: relation.name === relation.table ? 'table' : 'index',
    pages: Math.max(0, size('relpages')),
    relpages: size('relpages'),
    reltuples: size('reltuples'),
    relallvisible: size('relallvisible'),
    columns,
    extended,
  };
}

/** Of the `wanted` tables and their indexes. A table that was empty or never analyzed has none. */
export async function dumpedStatistics(
  session: PostgresSession,
  dumped: readonly DumpedFigures[],
  wanted: (table: Relation) => boolean,
): Promise<RelationStatistics[]> {
  if (dumped.length === 0) return [];
  const calls = groupBy(dumped, ({ oid }) => oid);
  const withTheirIndexes = groupBy(await allRelations(session), ({ schema, table }) => JSON.stringify([schema, table]));
  return [...withTheirIndexes.values()].flatMap((relations) => {
    const found = relations.filter(({ oid }) => calls.has(oid));
    const statistics = found.map((relation) => statisticsOf(relation, calls.get(relation.oid) ?? []));
    const hasRows = statistics.some(({ kind, reltuples }) => kind === 'table' && reltuples > 0);
    return hasRows && found.some((one) => one.name === one.table && wanted(one)) ? statistics : [];
  });
}
