import { unquote, type Cursor } from './cursor.js';
import { readLabels, readType } from './read-type.js';
import type { SchemaDraft, TypeDraft } from './schema-draft.js';

/** An enum, a composite or a range: all are opaque. */
export function createType(cursor: Cursor, schema: SchemaDraft): void {
  const name = schema.newName(cursor.qualifiedName());
  const labels = cursor.accept('as enum') && readLabels(cursor);
  schema.types.set(name, { type: { kind: 'opaque', name }, nullable: true, labels });
}

export function createDomain(cursor: Cursor, schema: SchemaDraft): void {
  const name = schema.newName(cursor.qualifiedName());
  cursor.accept('as');
  const base = readType(cursor, schema);
  cursor.skipTo('not null');
  schema.types.set(name, { ...base, nullable: base.nullable && cursor.done });
}

function changeType(schema: SchemaDraft, declared: TypeDraft, change: Partial<TypeDraft>): void {
  const users = [...schema.tables.values()].flatMap(({ columns }) =>
    columns.filter(({ type }) => type === declared.type),
  );
  for (const holder of [declared, ...users]) Object.assign(holder, change);
}

export function alterType(cursor: Cursor, schema: SchemaDraft): void {
  const written = cursor.qualifiedName();
  const oldName = schema.nameAmong(schema.types, written);
  const declared = schema.types.get(oldName);
  if (!declared) return;
  const { labels = [], type } = declared;
  if (cursor.accept('add value if not exists', 'add value')) {
    changeType(schema, declared, { labels: [...new Set([...labels, unquote(cursor.next())])] });
  } else if (cursor.accept('rename value')) {
    const from = unquote(cursor.next());
    cursor.expect('to');
    const to = unquote(cursor.next());
    changeType(schema, declared, { labels: labels.map((label) => (label === from ? to : label)) });
  } else if (cursor.accept('rename to')) {
    const name = schema.newName({ ...written, name: cursor.identifier() });
    if (type.kind === 'opaque' && type.name === oldName) changeType(schema, declared, { type: { ...type, name } });
    schema.types.delete(oldName);
    schema.types.set(name, declared);
  } else if (cursor.sees('set not null') || cursor.sees('drop not null')) {
    throw cursor.unsupported("changing a domain's NOT NULL");
  }
}

export function dropTypes(cursor: Cursor, schema: SchemaDraft): void {
  cursor.accept('if exists');
  cursor.list(() => schema.types.delete(schema.nameAmong(schema.types, cursor.qualifiedName())));
}
