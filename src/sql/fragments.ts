import type { Snippet } from '../base/source.js';
import type { SqlParser } from './parser.js';
import { SnippetPass } from './snippet-pass.js';
import type { QuerySyntax, SelectItem, SortSyntax, Statement, Syntax } from './syntax.js';

/** Parses `prefix` and then the snippet. Offsets and errors point into the snippet. */
export type ParseStatement = (snippet: Snippet, prefix: string) => Statement;

/** The query's items, if it has no clause other than ORDER BY. */
function bareItems({ body, limit, offset }: QuerySyntax): readonly SelectItem[] {
  if (body.kind !== 'select' || limit || offset || body.distinct || body.where || body.having) return [];
  return body.from.length + body.groupBy.length + body.windows.length === 0 ? body.items : [];
}

function only<T>([first, ...others]: readonly T[], expected: string, snippet: Snippet): T {
  if (!first || others.length > 0) throw new SnippetPass(snippet).error(`expected ${expected} and nothing after it`, 0);
  return first;
}

/** A grammar reads whole statements, so a part is read as the end of one. */
export function fragmentParsers(parse: ParseStatement): Omit<SqlParser, 'dialect' | 'semantics' | 'parseQuery'> {
  const itemsOf = (snippet: Snippet): readonly SelectItem[] => {
    const { query } = parse(snippet, 'SELECT ');
    return query.order.length === 0 ? bareItems(query) : [];
  };
  return {
    parseSelectItem: (snippet) => only(itemsOf(snippet), 'one expression', snippet),
    parseExpression(snippet): Syntax {
      const items = itemsOf(snippet);
      return only(items[0]?.alias === undefined ? items : [], 'one expression', snippet).expr;
    },
    parseSortKey(snippet): SortSyntax {
      const { query } = parse(snippet, 'SELECT 1 ORDER BY ');
      return only(bareItems(query).length > 0 ? query.order : [], 'one sort key', snippet);
    },
  };
}
