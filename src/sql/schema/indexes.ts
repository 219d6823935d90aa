import { keywordOf, type Token } from '../scanner.js';
import { generatedName, readKeyColumns } from './constraints.js';
import { unquote, type Cursor } from './cursor.js';
import type { SchemaDraft } from './schema-draft.js';
import type { ColumnDraft, TableDraft } from './table-draft.js';

const columnsAmong = (tokens: readonly Token[], table: TableDraft): ColumnDraft[] =>
  tokens.flatMap((token) => table.find(token.kind === 'quoted' ? unquote(token) : keywordOf(token)) ?? []);

/** Only an index on plain columns and on every row is a key. */
export function createUniqueIndex(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('concurrently');
  cursor.accept('if not exists');
  const name = cursor.sees('on') ? undefined : cursor.qualifiedName().name;
  cursor.skipTo('on');
  cursor.expect('on only', 'on');
  const written = cursor.qualifiedName();
  if (schema.find(schema.views, written) || schema.find(schema.unreadable, written)) return;
  const table = schema.table(written);
  cursor.skipTo('(');
  const start = cursor.position;
  const plain = readKeyColumns(cursor)?.map((column) => table.column(column));
  const columns = plain ?? columnsAmong(cursor.tokens.slice(start, cursor.position), table);
  cursor.skipTo('where', 'create');
  const condition = cursor.accept('where') && cursor.snippetTo('create');
  cursor.expectEnd();
  const names = columns.map((column) => column.name);
  const index = { name: name ?? generatedName(table, names, 'idx'), columns };
  if (plain && !condition) table.constrain({ kind: 'unique', ...index });
  else if (columns.length > 0) table.constrain({ kind: 'partial-unique', ...index, condition });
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
    for (const table of tables) table.dropConstraints((key) => key.kind.endsWith('unique') && key.name === name);
  }
}

export function alterIndex(cursor: Cursor, schema: SchemaDraft): void {
  if (!cursor.holds('rename to')) return;
  cursor.accept('if exists');
  const [tables, name] = tablesWithIndex(cursor, schema);
  cursor.expect('rename to');
  const renamed = cursor.identifier();
  for (const key of tables.flatMap((table) => table.constraints)) if (key.name === name) key.name = renamed;
}
