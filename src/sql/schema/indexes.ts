import { generatedName, readKeyColumns } from './constraints.js';
import type { Cursor } from './cursor.js';
import type { SchemaDraft } from './schema-draft.js';
import type { TableDraft } from './table-draft.js';

/** Only an index on plain columns and on every row is a key. */
export function createUniqueIndex(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('concurrently');
  cursor.accept('if not exists');
  const name = cursor.sees('on') ? undefined : cursor.qualifiedName().name;
  cursor.skipTo('on');
  cursor.expect('on only', 'on');
  const written = cursor.qualifiedName();
  if (schema.find(schema.views, written)) return;
  const table = schema.table(written);
  cursor.skipTo('(');
  const columns = readKeyColumns(cursor)?.map((column) => table.column(column));
  if (cursor.holds('create')) throw cursor.unexpected('";"');
  if (!columns || cursor.holds('where')) return;
  const names = columns.map((column) => column.name);
  table.constrain({ kind: 'unique', name: name ?? generatedName(table, names, 'idx'), columns });
}

/** MySQL names an index within its table, and PostgreSQL within its schema. */
function tablesWithIndex(cursor: Cursor, schema: SchemaDraft): [tables: TableDraft[], name: string] {
  const written = cursor.qualifiedName();
  if (cursor.accept('on')) return [[schema.table(cursor.qualifiedName())], written.name];
  const isInSchema = (table: TableDraft): boolean =>
    schema.find(schema.tables, { ...written, name: table.bareName }) === table;
  return [[...schema.tables.values()].filter(isInSchema), written.name];
}

export function dropIndexes(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('concurrently');
  cursor.accept('if exists');
  for (const [tables, name] of cursor.list(() => tablesWithIndex(cursor, schema))) {
    for (const table of tables) table.dropConstraints((key) => key.kind === 'unique' && key.name === name);
  }
}

export function alterIndex(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('if exists');
  const [tables, name] = tablesWithIndex(cursor, schema);
  if (!cursor.accept('rename to')) return;
  const renamed = cursor.identifier();
  for (const key of tables.flatMap((table) => table.constraints)) if (key.name === name) key.name = renamed;
}
