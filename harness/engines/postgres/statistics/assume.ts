import { groupBy } from '../../../../src/base/collections.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession } from '../session.js';
import type { RelationStatistics } from './statistics-file.js';

export interface Assumption {
  readonly rows?: number;
  readonly tables?: Readonly<Record<string, number>>;
}

interface Column {
  readonly name: string;
  /** Of a domain, its base type. */
  readonly type: string;
  /** Negative where it varies. */
  readonly bytes: number;
  readonly nullable: boolean;
  readonly isKey: boolean;
  readonly labels: number;
  /** The table that it alone refers to. */
  readonly target: readonly [schema: string, name: string] | null;
}

interface Table {
  readonly schema: string;
  readonly name: string;
  readonly isPartitioned: boolean;
  readonly hasChildren: boolean;
  readonly isAnalyzed: boolean;
  /** For a partition, the table that it is directly part of. */
  readonly parent: readonly [schema: string, name: string] | null;
  readonly columns: readonly Column[];
}

const nameOfRelation = (oid: string): string =>
  `(select json_build_array(nspname, relname) from pg_class r join pg_namespace s on s.oid = relnamespace where r.oid = ${oid})`;

const TABLES = `
  select n.nspname as schema, c.relname as name, c.relkind = 'p' as "isPartitioned", c.relhassubclass as "hasChildren",
    exists (select from pg_statistic where starelid = c.oid) as "isAnalyzed",
    (select ${nameOfRelation('inhparent')} from pg_inherits where inhrelid = c.oid and c.relispartition) as parent,
    array(select json_build_object('name', a.attname, 'type', b.typname, 'bytes', b.typlen, 'nullable', not a.attnotnull,
        'isKey', exists (select from pg_index where indrelid = c.oid and indisunique and indnkeyatts = 1 and indkey[0] = a.attnum),
        'labels', (select count(*) from pg_enum where enumtypid = b.oid),
        'target', (select ${nameOfRelation('confrelid')} from pg_constraint
                   where conrelid = c.oid and contype = 'f' and conkey = array[a.attnum] order by oid limit 1))
      from pg_attribute a join pg_type t on t.oid = a.atttypid
      join pg_type b on b.oid = coalesce(nullif(t.typbasetype, 0), t.oid)
      where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated <> 'v' order by a.attnum) as columns
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA}
  order by c.oid`;

/** The same for every table, so that a new column moves no estimate of the queries that do not read it. */
const ROWS_IN_A_PAGE = 50;
const VISIBLE_SHARE = 0.9;
const NULL_SHARE = 0.05;
const VARYING_BYTES = 24;
const DAYS = 2000;

/** Errs towards many values: an index that the planner uses is one whose loss shows. */
function distinctValues({ type, isKey, labels }: Column, rows: number, targetRows = Infinity): number {
  if (type === 'bool') return 2;
  if (labels > 0) return labels;
  if (isKey || type.startsWith('timestamp')) return rows;
  if (type === 'date') return DAYS;
  const rowsForEach = targetRows < Infinity || ['text', 'varchar', 'citext', 'uuid', 'bytea'].includes(type) ? 10 : 100;
  return Math.min(targetRows, type === 'int2' ? 100 : Infinity, Math.max(rows / rowsForEach, Math.sqrt(rows)));
}

function figuresOf(column: Column, rows: number, targetRows?: number): Record<string, string> {
  const followsInsertion = column.type.startsWith('timestamp') || (column.isKey && /^int\d$/.test(column.type));
  return {
    null_frac: String(column.nullable ? NULL_SHARE : 0),
    avg_width: String(column.bytes > 0 ? column.bytes : VARYING_BYTES),
    n_distinct: String(Math.ceil(Math.min(rows, distinctValues(column, rows, targetRows)))),
    correlation: followsInsertion ? '0.9' : '0',
  };
}

function statisticsOf(table: Table, rows: number, rowsOf: (name: string) => number | undefined): RelationStatistics {
  const pages = table.isPartitioned ? 0 : Math.ceil(rows / ROWS_IN_A_PAGE);
  const scopes = table.isPartitioned ? [true] : table.hasChildren ? [false, true] : [false];
  const columns = table.columns.flatMap((column) => {
    const figures = figuresOf(column, rows, column.target ? (rowsOf(shortName(...column.target)) ?? rows) : undefined);
    return scopes.map((inherited) => ({ name: column.name, inherited, figures }));
  });
  const sizes = { pages, relpages: pages, reltuples: rows, relallvisible: Math.floor(pages * VISIBLE_SHARE) };
  return { schema: table.schema, name: table.name, kind: 'table', ...sizes, columns, extended: [] };
}

/**
 * Statistics for the tables that were not analyzed and have no `known` ones, from their keys and types. No other index counts,
 * so adding or dropping one changes none of them.
 */
export async function assumedStatistics(
  session: PostgresSession,
  { rows, tables: named = {} }: Assumption,
  known: readonly RelationStatistics[],
): Promise<RelationStatistics[]> {
  const all = await selectObjects<Table>(session, TABLES);
  const tables = new Map(all.map((table) => [shortName(table.schema, table.name), table]));
  const knownRows = new Map(known.map(({ schema, name, reltuples }) => [shortName(schema, name), reltuples]));
  const namedRows = new Map(Object.entries(named).map(([name, count]) => [name.replace(/^public\./, ''), count]));
  const partitions = groupBy(all, ({ parent }) => parent && shortName(...parent));

  const assumedRows = (name: string): number | undefined => {
    const table = tables.get(name);
    if (!table || knownRows.has(name)) return undefined;
    if (namedRows.has(name)) return namedRows.get(name);
    if (table.isAnalyzed) return undefined;
    if (!table.parent) return rows;
    const parent = shortName(...table.parent);
    const whole = rowsOf(parent);
    if (whole === undefined) return rows;
    return Math.ceil(whole / (partitions.get(parent)?.length ?? 1));
  };
  const rowsOf = (name: string): number | undefined => {
    const count = knownRows.get(name) ?? assumedRows(name);
    return count !== undefined && count >= 0 ? count : undefined;
  };
  return [...tables].flatMap(([name, table]) => {
    const count = assumedRows(name);
    return count === undefined ? [] : [statisticsOf(table, count, rowsOf)];
  });
}
