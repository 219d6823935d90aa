import { builtinFunctions } from '../../../catalog/builtins.js';
import type { Dialect } from '../../../catalog/catalog.js';
import type { Table } from '../../../plan/table.js';
import { typeName } from '../../../plan/types.js';
import type { SqlCatalog } from '../../sql-catalog.js';
import { loadCatalog } from '../load-catalog.js';

export const catalogOf = (text: string, dialect: Dialect = 'postgres'): Promise<SqlCatalog> =>
  loadCatalog([{ path: 'schema.sql', text }], { dialect, functions: builtinFunctions() });

/** A table on one line. `!` marks NOT NULL. */
export function outlineOf({ name, columns, primaryKey, uniqueKeys, foreignKeys }: Table): string {
  const names = (key: readonly number[]): string => key.map((ordinal) => columns[ordinal]!.name).join();
  return [
    `${name}(${columns.map((column) => `${column.name} ${typeName(column.type)}${column.nullable ? '' : '!'}`).join(', ')})`,
    ...uniqueKeys.map((key) => `${key.join() === primaryKey?.join() ? 'pk' : 'unique'}(${names(key)})`),
    ...foreignKeys.map((key) => `fk(${names(key.columns)} > ${key.table}.${key.referencedColumns.join()})`),
  ].join(' ');
}
