import { tokenize } from '../../../src/sql/scanner.js';

/** A function as planlock's own schemas declare it: PostgreSQL's CREATE FUNCTION, with a RETURN body. */
export interface DeclaredFunction {
  readonly name: string;
  /** As written between the parentheses. */
  readonly parameters: string;
  readonly returns: string;
  readonly body: string;
  /** As it is unless it says otherwise. */
  readonly isVolatile: boolean;
}

const HEAD =
  /^create\s+(?:or\s+replace\s+)?function\s+([^(]+)\((.*?)\)\s*returns\s+(.+?)\s+(?:language|immutable|stable|volatile|strict|parallel|cost)\b/is;

/** Lets one schema serve every engine: DuckDB and Spark have the same thing under a syntax of their own. */
export function declaredFunction(sql: string): DeclaredFunction | undefined {
  const head = HEAD.exec(sql);
  const keyword = head && tokenize(sql, 'postgres').find(({ text }) => text.toLowerCase() === 'return');
  if (!head || !keyword) return undefined;
  const [, name = '', parameters = '', returns = ''] = head;
  const isVolatile = !/\b(?:immutable|stable)\b/i.test(
    sql.slice(head[0].lastIndexOf(returns) + returns.length, keyword.start),
  );
  return { isVolatile, name, parameters, returns, body: sql.slice(keyword.end).trim() };
}
