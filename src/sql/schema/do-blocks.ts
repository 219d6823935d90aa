import { keywordOf, tokenize } from '../scanner.js';
import { Cursor, type QualifiedName } from './cursor.js';
import type { SchemaDraft } from './schema-draft.js';

/** Adding a foreign key inside a block is common, and missing one misleads no rule. */
const DDL =
  /\b(?:(?:create|drop)\s+(?:or\s+replace\s+|materialized\s+|unlogged\s+)?(?:table|view|function)|alter\s+table(?![^;]{0,300}foreign\s+key)|drop\s+index)\b/i;

/** What may change something that the block does not name as a table or view. */
const UNTRACEABLE = /\b(?:execute|(?:create|replace|drop)\s+function|drop\s+index)\b/i;

const DOLLAR_QUOTED = /^(\$\w*\$)(.*)\1$/s;

function namesChanged(cursor: Cursor): QualifiedName[] {
  while (!cursor.done && !cursor.accept('table', 'view')) cursor.next();
  cursor.accept('if exists', 'if not exists');
  cursor.accept('only');
  return cursor.done ? [] : cursor.list(() => cursor.qualifiedName());
}

/** What a block does depends on the database that it runs in, so the tables and views that it changes are unknown. */
export function readDoBlock(cursor: Cursor, schema: SchemaDraft): void {
  const block = cursor.tokens.find(({ text }) => DDL.test(text));
  if (!block) return;
  const body = DOLLAR_QUOTED.exec(block.text)?.[2];
  if (body === undefined || UNTRACEABLE.test(body)) {
    throw cursor.error(
      'a DO block that changes functions or indexes, or uses EXECUTE, cannot be read: write its DDL plainly',
    );
  }
  const start = block.start + block.text.indexOf(body);
  const tokens = tokenize(body, 'postgres').map((token) => ({
    ...token,
    start: start + token.start,
    end: start + token.end,
  }));
  for (let from = 0, end = 0; from < tokens.length; from = ++end) {
    while (end < tokens.length && keywordOf(tokens[end]) !== ';') end++;
    const statement = tokens.slice(from, end);
    if (!DDL.test(statement.map(keywordOf).join(' '))) continue;
    for (const written of namesChanged(new Cursor(cursor.source, cursor.dialect, statement))) {
      schema.setAside(
        schema.nameAmong(schema.tables, written),
        'is changed in a DO block: write its DDL plainly',
        written.span,
      );
    }
  }
}
