import { at, groupBy } from '../../../src/base/collections.js';
import type { RuleInfo } from '../../model/engine.js';
import { InputDigester, type SchemaObject } from '../common/input-digests.js';
import type { TableFiles } from '../common/table-files.js';
import type { DuckdbDatabase } from './duckdb-database.js';
import { describeOptimizer } from './optimizer-descriptions.js';
import { shortName, tableName } from './physical-tree.js';
import type { Definition } from './source-text.js';

/** The optimizer that replaces whatever the data shows to be empty with EMPTY_RESULT. */
export const PRUNES_BY_DATA = 'statistics_propagation';

export interface DuckdbCatalog {
  readonly version: string;
  /** The name by which plans qualify its tables. */
  readonly database: string;
  readonly rules: readonly RuleInfo[];
  /** Whether there are tables, and none has a row. */
  readonly empty: boolean;
  /** The rows of each table, under the name that plans give it. */
  readonly sizes: ReadonlyMap<string, number>;
  /** How many were made with CREATE INDEX. */
  readonly indexes: number;
  /** Whether some database is the user's own, and so open only for reading. */
  readonly hasUsersDatabase: boolean;
}

export interface DuckdbSchema {
  readonly digester: InputDigester;
  readonly definitions: readonly Definition[];
}

interface Named {
  readonly database: string;
  readonly schema: string;
  readonly name: string;
}

interface Entry extends Named {
  readonly kind: 'table' | 'view' | 'macro';
  readonly definition: string;
  readonly size: string | null;
}

/** A column, constraint or index of the table that it names. */
interface Part extends Named {
  readonly kind: 'column' | 'constraint' | 'index';
  readonly part: string;
  readonly definition: string;
}

const TABLE = 'database_name as database, schema_name as schema, table_name as name';

const SESSION = `select current_database() as database, current_setting('disabled_optimizers') as disabled,
  (select count(*) from duckdb_indexes())::varchar as indexes, (select count(*) from duckdb_databases() where readonly)::varchar as files`;

const SIZES = `select ${TABLE}, estimated_size::varchar as size from duckdb_tables() where database_name <> 'temp'`;

const ENTRIES = `
  select * from (
    select ${TABLE}, 'table' as kind, estimated_size::varchar as size,
      concat(sql, (select string_agg(i.sql order by i.sql) from duckdb_indexes() i where i.table_oid = t.table_oid)) as definition
    from duckdb_tables() t
    union all select database_name, schema_name, view_name, 'view', null, sql from duckdb_views() where not internal
    union all select database_name, schema_name, function_name, 'macro', null, concat(parameters::varchar, macro_definition)
    from duckdb_functions() where not internal and macro_definition is not null)
  where database <> 'temp'`;

const PARTS = `
  select ${TABLE}, 'column' as kind, column_name as part, concat_ws(' ', data_type, is_nullable, column_default) as definition
  from duckdb_columns() where table_oid in (select table_oid from duckdb_tables())
  union all select ${TABLE}, 'constraint', constraint_name, constraint_text
  from duckdb_constraints() where constraint_type <> 'NOT NULL'
  union all select ${TABLE}, 'index', index_name, sql from duckdb_indexes()`;

const qualified = ({ database, schema, name }: Named): string => [database, schema, name].join('.');

function objectOf(entry: Entry, own: readonly Part[], data: TableFiles | undefined): SchemaObject {
  const { kind, schema, name, definition, size } = entry;
  const shown = shortName(schema, name);
  const labelOf = (part: Part): string => `${part.kind} ${part.kind === 'column' ? `${shown}.` : ''}${part.part}`;
  return {
    name,
    async describe() {
      if (kind !== 'table') return { definition, madeOf: definition, parts: { [`${kind} ${shown}`]: definition } };
      const parts = Object.fromEntries(own.map((part) => [labelOf(part), part.definition]));
      return {
        definition,
        parts: { [`table ${shown}`]: '', ...parts },
        data: `${name} ${size} ${await data?.digest(shown)}`,
      };
    },
  };
}

/** Listing the macros is slow, and a run in which every case passes may never ask. */
export async function readSchema(database: DuckdbDatabase, data: TableFiles | undefined): Promise<DuckdbSchema> {
  const [entries, parts] = await Promise.all([database.select<Entry>(ENTRIES), database.select<Part>(PARTS)]);
  const partsOf = groupBy(parts, qualified);
  const objects = entries.map((entry) => objectOf(entry, partsOf.get(qualified(entry)) ?? [], data));
  return {
    digester: new InputDigester(objects, 'postgres'),
    definitions: entries.flatMap(({ kind, name, definition }) => (kind === 'table' ? [] : { name, sql: definition })),
  };
}

export async function readCatalog(database: DuckdbDatabase): Promise<DuckdbCatalog> {
  const [sessions, tables, optimizers] = await Promise.all([
    database.select<Record<'database' | 'disabled' | 'indexes' | 'files', string>>(SESSION),
    database.select<Named & { size: string }>(SIZES),
    database.select<{ name: string }>('select name from duckdb_optimizers()'),
  ]);
  const session = at(sessions, 0);
  const empty = tables.length > 0 && tables.every(({ size }) => size === '0');
  // Over empty tables it would cut nearly every plan down to nothing.
  const off = [...session.disabled.split(','), ...(empty ? [PRUNES_BY_DATA] : [])];
  return {
    version: database.release.version,
    database: session.database,
    rules: optimizers.map(({ name }) => ({
      name,
      description: describeOptimizer(name),
      state: off.includes(name) ? 'opt-in' : 'default',
    })),
    empty,
    sizes: new Map(tables.map((table) => [tableName(qualified(table), session.database), Number(table.size)])),
    indexes: Number(session.indexes),
    hasUsersDatabase: session.files !== '0',
  };
}
