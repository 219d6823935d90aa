import { groupBy } from '../../../../src/base/collections.js';
import { FEW_ROWS } from '../../../analysis/numbers.js';
import { relationName, selectObjects, shortName, USER_SCHEMA, type PostgresSession } from '../session.js';
import { assumedIndex, indexShapes } from './assumed-indexes.js';
import { assumedFigures, type AssumedColumn } from './assumed-values.js';
import { rowsIfSmall } from './small-tables.js';
import type { RelationStatistics } from './statistics-file.js';

export interface Assumption {
  readonly rows?: number;
  readonly tables?: Readonly<Record<string, number>>;
}

interface Column extends AssumedColumn {
  readonly isPrimary: boolean;
  /** The table that it alone refers to. */
  readonly target: readonly [schema: string, name: string] | null;
  readonly cascades: boolean | null;
}

interface Table {
  readonly schema: string;
  readonly name: string;
  readonly isPartitioned: boolean;
  readonly hasChildren: boolean;
  readonly isAnalyzed: boolean;
  /** For a partition, the table that it is directly part of. */
  readonly parent: readonly [schema: string, name: string] | null;
  readonly predicates: readonly string[];
  readonly columns: readonly Column[];
}

const nameOfRelation = (oid: string): string =>
  `(select json_build_array(nspname, relname) from pg_class r join pg_namespace s on s.oid = relnamespace where r.oid = ${oid})`;

const TABLES = `
  select n.nspname as schema, c.relname as name, c.relkind = 'p' as "isPartitioned", c.relhassubclass as "hasChildren",
    exists (select from pg_statistic where starelid = c.oid) as "isAnalyzed",
    (select ${nameOfRelation('inhparent')} from pg_inherits where inhrelid = c.oid and c.relispartition) as parent,
    array(select pg_get_expr(indpred, indrelid) from pg_index where indrelid = c.oid and indpred is not null and not indisunique) as predicates,
    array(select json_build_object('name', a.attname, 'type', b.typname, 'bytes', b.typlen, 'nullable', not a.attnotnull,
        'isKey', exists (select from pg_index where indrelid = c.oid and indisunique and indnkeyatts = 1 and indkey[0] = a.attnum),
        'isPrimary', exists (select from pg_constraint where conrelid = c.oid and contype = 'p' and conkey = array[a.attnum]),
        'labels', array(select enumlabel from pg_enum where enumtypid = b.oid order by enumsortorder),
        'target', ${nameOfRelation('k.confrelid')}, 'cascades', k.confdeltype = 'c')
      from pg_attribute a join pg_type t on t.oid = a.atttypid
      join pg_type b on b.oid = coalesce(nullif(t.typbasetype, 0), t.oid)
      left join lateral (select confrelid, confdeltype from pg_constraint
        where conrelid = c.oid and contype = 'f' and conkey = array[a.attnum] order by oid limit 1) k on true
      where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated <> 'v' order by a.attnum) as columns
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA}
  order by c.oid`;

/** The same for every table, so that a new column moves no estimate of the queries that do not read it. */
const ROWS_IN_A_PAGE = 50;
const VISIBLE_SHARE = 0.9;

/** The other tables that a table refers to. */
const targetsOf = (table: Table): string[] =>
  table.columns
    .flatMap(({ target }) => (target ? shortName(...target) : []))
    .filter((name) => name !== relationName(table));

function statisticsOf(table: Table, rows: number, refersOf: (column: Column) => Column['refers']): RelationStatistics {
  const pages = table.isPartitioned ? 0 : Math.ceil(rows / ROWS_IN_A_PAGE);
  const scopes = table.isPartitioned ? [true] : table.hasChildren ? [false, true] : [false];
  const columns = table.columns.flatMap((column) => {
    const figures = assumedFigures({ ...column, predicates: table.predicates, refers: refersOf(column) }, rows);
    return scopes.map((inherited) => ({ name: column.name, inherited, figures }));
  });
  const sizes = { pages, relpages: pages, reltuples: rows, relallvisible: Math.floor(pages * VISIBLE_SHARE) };
  return { schema: table.schema, name: table.name, kind: 'table', ...sizes, columns, extended: [] };
}

/** Statistics for the tables that were not analyzed and have no `known` ones, and for their indexes on expressions. */
export async function assumedStatistics(
  session: PostgresSession,
  { rows, tables: named = {} }: Assumption,
  known: readonly RelationStatistics[],
): Promise<RelationStatistics[]> {
  const all = await selectObjects<Table>(session, TABLES);
  const tables = new Map(all.map((table) => [relationName(table), table]));
  const knownRows = new Map(known.map(({ schema, name, reltuples }) => [shortName(schema, name), reltuples]));
  const namedRows = new Map(Object.entries(named).map(([name, count]) => [name.replace(/^public\./, ''), count]));
  const partitions = groupBy(all, ({ parent }) => parent && shortName(...parent));

  const assumedRows = (name: string): number | undefined => {
    const table = tables.get(name);
    if (!table || knownRows.has(name)) return undefined;
    if (namedRows.has(name)) return namedRows.get(name);
    if (table.isAnalyzed) return undefined;
    if (!table.parent) {
      const guess = targetsOf(table).length === 0 ? rowsIfSmall(table) : undefined;
      return rows && Math.min(rows, guess ?? rows);
    }
    const parent = shortName(...table.parent);
    const whole = rowsOf(parent);
    if (whole === undefined) return rows;
    return Math.ceil(whole / (partitions.get(parent)?.length ?? 1));
  };
  const rowsOf = (name: string): number | undefined => {
    const count = knownRows.get(name) ?? assumedRows(name);
    return count !== undefined && count >= 0 ? count : undefined;
  };
  // A customer does not belong to its plan or its country.
  const isOwner = (table?: Table): boolean =>
    !table || targetsOf(table).every((name) => (rowsOf(name) ?? Infinity) <= FEW_ROWS);
  const ofTables = [...tables].flatMap(([name, table]) => {
    const count = assumedRows(name);
    if (count === undefined) return [];
    return statisticsOf(table, count, ({ target, cascades }) => {
      if (!target) return undefined;
      const other = shortName(...target);
      // A row has few others of its own table under it.
      return {
        rows: rowsOf(other) ?? count,
        isOwner: other !== name && isOwner(tables.get(other)),
        cascades: cascades === true,
      };
    });
  });
  const ofIndexes = (await indexShapes(session, 'i.indexprs is not null')).flatMap((index) => {
    const count = assumedRows(shortName(index.schema, index.table));
    return count === undefined ? [] : assumedIndex(index, count);
  });
  return [...ofTables, ...ofIndexes];
}
