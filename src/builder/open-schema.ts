import { builtinFunctions } from '../catalog/builtins.js';
import type { Catalog, Dialect } from '../catalog/catalog.js';
import { extendRegistry, type Overload } from '../catalog/registry.js';
import { loadParser } from '../sql/parser.js';
import { loadCatalog } from '../sql/schema/load-catalog.js';
import { DataFrame } from './data-frame.js';
import { Clauses, sql, type Constant } from './sql-text.js';

/** The tables and functions that frames are made from. */
export interface Schema {
  readonly catalog: Catalog;
  table(name: string): DataFrame;
  /** Each column is `name`, `name type` or `name type NOT NULL`. */
  values(columns: readonly string[], rows: readonly (readonly Constant[])[]): DataFrame;
}

export interface SchemaOptions {
  /** The dialect of the DDL. Expressions are always in PostgreSQL's. */
  readonly dialect?: Dialect;
  /** Made by `defineFunction`. */
  readonly functions?: readonly Overload[];
}

export async function openSchema(
  ddl: string,
  { dialect = 'postgres', functions = [] }: SchemaOptions = {},
): Promise<Schema> {
  const registry = extendRegistry(builtinFunctions(), functions);
  const catalog = await loadCatalog([{ path: 'schema', text: ddl }], { dialect, functions: registry });
  const options = { catalog, parser: await loadParser('postgres') };
  return {
    catalog,
    table: (name) => new DataFrame(options, { kind: 'scan', table: new Clauses('table').one(name) }),
    values(columns, rows) {
      const clauses = new Clauses('values');
      const cells = rows.map((row) => clauses.all(row.map((value) => sql`${value}`)));
      return new DataFrame(options, { kind: 'values', columns: clauses.all(columns), rows: cells });
    },
  };
}
