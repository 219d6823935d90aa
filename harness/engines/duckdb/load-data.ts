import { InputError } from '../../../src/plan/errors.js';
import type { TableFiles } from '../common/table-files.js';
import { quoteName } from '../common/quote.js';
import { nestedRowsOf, tableOf, type EngineColumn } from '../common/table-rows.js';
import { DuckdbError, type DuckdbDatabase } from './duckdb-database.js';

interface StoredTable {
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly EngineColumn[];
}

/** In the order of their creation, in which each foreign key finds its rows. */
const TABLES = `
  select t.schema_name as schema, t.table_name as name,
    list({name: column_name, type: data_type, nullable: is_nullable} order by column_index) as columns
  from duckdb_tables() t join duckdb_columns() c using (table_oid)
  where t.database_name = current_database() and not is_generated
  group by table_oid, t.schema_name, t.table_name order by table_oid`;

const STAGING = 'planlock_rows';

/** Names are qualified only outside the default schema. A schema written for PostgreSQL calls that `public`. */
export const shortName = (schema: string, name: string): string =>
  schema === 'main' || schema === 'public' ? name : `${schema}.${name}`;

/** Reads a staged column. The insert casts what this leaves as text. */
function readingOf({ name, type }: EngineColumn): string {
  const column = quoteName(name);
  if (type.endsWith(']')) return `${column}::json::${type}`;
  return type === 'BLOB' ? `if(${column} ^@ '\\x', unhex(${column}[3:]), encode(${column}))` : column;
}

async function loadTable(database: DuckdbDatabase, stored: StoredTable, data: TableFiles): Promise<void> {
  const table = tableOf(shortName(stored.schema, stored.name), stored.columns);
  const rows = nestedRowsOf(table, await data.read(table));
  if (rows.length === 0) return;
  const staged = stored.columns.map(({ name }) => `${quoteName(name)} varchar`);
  await database.run(`create temporary table ${STAGING} (${staged.join(', ')})`);
  await database.append(
    STAGING,
    rows.map((row) => row.map((cell) => (typeof cell === 'string' || cell === null ? cell : JSON.stringify(cell)))),
  );
  const readings = stored.columns.map(readingOf);
  const target = `${quoteName(stored.schema)}.${quoteName(stored.name)}`;
  await database.run(`insert into ${target} select ${readings.join(', ')} from ${STAGING}; drop table ${STAGING}`);
}

export async function loadData(database: DuckdbDatabase, data: TableFiles): Promise<void> {
  for (const stored of await database.select<StoredTable>(TABLES)) {
    await loadTable(database, stored, data).catch((error: unknown) => {
      if (!(error instanceof DuckdbError)) throw error;
      throw new InputError(`cannot load ${shortName(stored.schema, stored.name)}: ${error.message}`);
    });
  }
}
