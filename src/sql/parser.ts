import type { Dialect } from '../catalog/catalog.js';
import type { Snippet } from '../plan/source.js';
import { fragmentParsers } from './fragments.js';
import type { SelectItem, SortSyntax, Statement, Syntax } from './syntax.js';

/** Each method throws an `InputError` or a `LimitError` that points into the snippet. */
export interface SqlParser {
  readonly dialect: Dialect;
  parseQuery(snippet: Snippet): Statement;
  parseExpression(snippet: Snippet): Syntax;
  /** An expression with an optional `AS name`. */
  parseSelectItem(snippet: Snippet): SelectItem;
  /** An expression with an optional direction and NULL order. */
  parseSortKey(snippet: Snippet): SortSyntax;
}

/** Loads only the grammar that the dialect needs. */
export async function loadParser(dialect: Dialect): Promise<SqlParser> {
  const parse = await (await import('./postgres/postgres-parser.js')).loadPostgresParser();
  return { dialect, parseQuery: (snippet) => parse(snippet, ''), ...fragmentParsers(parse) };
}
