// A server plans a statement for the values that it gets. Where a case gives none, the generic plan is a fair guess at
// that, but for a page's size and for what is searched for. Those get a typical value, which the plan then does not show.
import type { Snippet } from '../../../src/base/source.js';
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { Expression } from '../../analysis/expression.js';
import { PAGE_ROWS } from '../../analysis/numbers.js';
import { quoteText } from '../common/quote.js';
import { rewritten, type Edit } from '../common/rewrite.js';
import { explainNodes, textsOf, type ExplainNode } from './explain-output.js';
import type { PostgresQuery } from './send-case.js';

const SEARCHES = /^(?:~~\*?|\^@|@>|<@|&&|@@|\?[|&]?)$/;
/** What may stand between LIMIT and its parameter. */
const WRAPPERS = /^(?:\(|cast|coalesce|nullif|least|greatest)$/;
const PAGE_VALUES: Readonly<Record<string, number>> = {
  limit: PAGE_ROWS,
  first: PAGE_ROWS,
  next: PAGE_ROWS,
  offset: 0,
};

interface Use extends Omit<Edit, 'text'> {
  readonly number: number;
  /** The word before it, past any wrappers. */
  readonly after: string;
}

function usesIn({ text }: Snippet): Use[] {
  const tokens = tokenize(text, 'postgres');
  const words = tokens.map((token) => keywordOf(token) || token.text);
  return tokens.flatMap(({ text, start }, index) => {
    const number = tokens[index + 1];
    if (text !== '$' || !number) return [];
    let before = index - 1;
    while (WRAPPERS.test(words[before] ?? '')) before--;
    return { start, end: number.end, number: Number(number.text), after: words[before] ?? '' };
  });
}

/** The parameter stays, so that it keeps its type, and the planner folds it away. */
const inPlaceOf = ({ start, end, number }: Use, value: string): Edit => ({
  start,
  end,
  text: `(coalesce(${value}, $${number}))`,
});

/** A generic plan takes a LIMIT to keep a tenth of the rows. */
export function withTypicalPage(query: PostgresQuery): PostgresQuery {
  if (query.values.length === 0 || !/\b(?:limit|fetch|offset)\b/i.test(query.sql.text)) return query;
  const edits = usesIn(query.sql).flatMap((use) =>
    Object.hasOwn(PAGE_VALUES, use.after) && query.values[use.number - 1] === null
      ? inPlaceOf(use, `${PAGE_VALUES[use.after]}::smallint`)
      : [],
  );
  return { ...query, sql: rewritten(query.sql, edits) };
}

/** The operator by which each open parameter is searched for. One that is also tested for NULL must stay open. */
export function searchesIn(plan: ExplainNode, { values }: PostgresQuery): Map<number, string> {
  const leaves = (term: Expression): readonly Expression[] => {
    const parts = term.disjuncts.length > 1 ? term.disjuncts : term.conjuncts;
    return parts.length > 1 ? parts.flatMap(leaves) : parts;
  };
  const texts = values.includes(null)
    ? explainNodes(plan).flatMap((node) => textsOf(node, 'Filter', 'Index Cond'))
    : [];
  const comparisons = texts.flatMap((text) => leaves(new Expression(text))).flatMap((term) => term.comparison ?? []);
  const searches = new Map<number, string>();
  for (const { operator, left, right } of comparisons.filter(({ operator }) => SEARCHES.test(operator))) {
    for (const side of [left, right].filter(({ columns }) => columns.length === 0)) {
      for (const number of side.parameters) if (values[number - 1] === null) searches.set(number, operator);
    }
  }
  for (const { left, right } of comparisons) {
    if (left.columns.length + right.columns.length === 0) for (const number of left.parameters) searches.delete(number);
  }
  return searches;
}

/** No row is likely to hold it. A pattern's upper bound has the next letter in place of the last. */
const wordFor = (number: number): string => `zq${number}zqzqa`;
const WORD = /zq(\d+)zqzq[ab]/gi;

/** As PostgreSQL prints it. */
function valueFor(number: number, type: string, operator: string): string | undefined {
  const word = wordFor(number);
  if (/^(?:text|character varying|citext)$/.test(type)) return operator.startsWith('~~') ? `${word}%` : word;
  if (type === 'jsonb') return `{"${word}": 0}`;
  if (/^(?:text|character varying)\[\]$/.test(type)) return `{${word}}`;
  if (/^(?:smallint|integer|bigint)\[\]$/.test(type)) return `{${number - 32_000}}`;
  return type === 'uuid[]' ? `{ffffffff-ffff-4fff-8fff-${String(number).padStart(12, '0')}}` : undefined;
}

interface Searching {
  readonly query: PostgresQuery;
  /** Puts the parameters back in a plan of that query. */
  restore(plan: ExplainNode): ExplainNode;
}

export function withTypicalSearches(
  query: PostgresQuery,
  searches: ReadonlyMap<number, string>,
  types: readonly string[],
): Searching {
  const literals = new Map<number, string>();
  for (const [number, operator] of searches) {
    const value = valueFor(number, types[number - 1] ?? '', operator);
    if (value !== undefined) literals.set(number, `${quoteText(value)}::${types[number - 1]}`);
  }
  const edits = usesIn(query.sql).flatMap((use) => {
    const literal = literals.get(use.number);
    return literal === undefined ? [] : inPlaceOf(use, literal);
  });
  const restored = (text: string): string =>
    [...literals]
      .reduce((done, [number, literal]) => done.replaceAll(literal, () => `$${number}`), text)
      .replace(WORD, '$$$1');
  return {
    query: { ...query, sql: rewritten(query.sql, edits) },
    restore: (plan) =>
      JSON.parse(JSON.stringify(plan), (_, value: unknown) =>
        typeof value === 'string' ? restored(value) : value,
      ) as ExplainNode,
  };
}
