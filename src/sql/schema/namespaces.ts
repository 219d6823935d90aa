import { unquote, type Cursor } from './cursor.js';
import type { SchemaDraft } from './schema-draft.js';

function readSchemaNames(cursor: Cursor): string[] {
  const token = cursor.peek();
  if (!token?.text.startsWith("'")) return [cursor.identifier()];
  cursor.next();
  return unquote(token).split(/\s*,\s*/);
}

/** Of all settings, only the search path changes what a later statement declares. */
export function applySetting(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('session', 'local');
  if (!cursor.accept('search_path to', 'search_path =')) return;
  const names = cursor.list(() => readSchemaNames(cursor)).flat();
  schema.searchPath = names.filter((name) => !['', '$user', 'pg_catalog', 'default'].includes(name));
}

export function dropSchemas(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('if exists');
  for (const dropped of cursor.list(() => cursor.identifier())) {
    const isInside = (name: string): boolean => schema.nameIn(dropped, name.slice(name.lastIndexOf('.') + 1)) === name;
    for (const objects of [schema.tables, schema.views, schema.types, schema.functions]) {
      for (const name of [...objects.keys()].filter(isInside)) objects.delete(name);
    }
  }
}

export function alterSchema(cursor: Cursor): void {
  if (cursor.sees('rename', 1)) throw cursor.unsupported('renaming a schema');
}
