import { sum } from '../../../../src/base/collections.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from '../session.js';
import { assumedFigures, VARYING_BYTES, type AssumedColumn } from './assumed-values.js';
import { indexPages } from './index-pages.js';
import type { RelationStatistics } from './statistics-file.js';

export interface IndexShape {
  readonly schema: string;
  readonly name: string;
  readonly table: string;
  readonly isUnique: boolean;
  readonly columns: readonly (AssumedColumn & { readonly isExpression: boolean })[];
}

/** GIN and GiST store another type than their expression's, which their operator class tells. */
const SHAPES = `
  select n.nspname as schema, c.relname as name, t.relname as table, i.indisunique as "isUnique",
    array(select json_build_object('name', a.attname, 'type', b.typname, 'bytes', b.typlen, 'isExpression', i.indkey[a.attnum - 1] = 0)
      from pg_attribute a left join pg_opclass o on o.oid = i.indclass[a.attnum - 1]
      join pg_type b on b.oid = case when o.opcintype in ('jsonb'::regtype, 'tsvector'::regtype, 'text'::regtype) then o.opcintype else a.atttypid end
      where a.attrelid = c.oid order by a.attnum) as columns
  from pg_index i join pg_class c on c.oid = i.indexrelid join pg_class t on t.oid = i.indrelid
  join pg_namespace n on n.oid = c.relnamespace
  where c.relkind = 'i' and ${USER_SCHEMA}`;

/** Those that meet a condition on `pg_index i` and its `pg_class c`. */
export const indexShapes = (session: PostgresSession, condition: string): Promise<IndexShape[]> =>
  selectObjects(session, `${SHAPES} and ${condition} order by c.oid`);

/** Of an index on a table of this many rows. An expression is taken to have as many values as a column of its type. */
export function assumedIndex({ schema, name, isUnique, columns }: IndexShape, rows: number): RelationStatistics {
  const keyBytes = sum(columns.map(({ bytes }) => (bytes > 0 ? bytes : VARYING_BYTES)));
  const pages = indexPages(rows, keyBytes);
  const isKey = isUnique && columns.length === 1;
  const expressions = columns
    .filter(({ isExpression }) => isExpression)
    .map((column) => ({ name: column.name, inherited: false, figures: assumedFigures({ ...column, isKey }, rows) }));
  const sizes = { pages, relpages: pages, reltuples: rows, relallvisible: 0 };
  return { schema, name, kind: 'index', ...sizes, columns: expressions, extended: [] };
}
