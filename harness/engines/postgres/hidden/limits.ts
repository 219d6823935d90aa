// EXPLAIN does not show the numbers of a Limit, so they are taken from the SQL.
import { keywordOf, tokenize, type Token } from '../../../../src/sql/scanner.js';
import { PAGE_ROWS } from '../../../analysis/numbers.js';
import { explainInputs, explainNodes, numberOf, textsOf, unnumbered, type ExplainNode } from '../explain-output.js';
import { nameOf } from '../sql-words.js';

interface Clause {
  count?: string;
  offset?: string;
  withTies?: boolean;
  /** The names in the query that it ends. */
  readonly names: ReadonlySet<string>;
  readonly isOutermost: boolean;
}

/** A stretch of tokens that parentheses enclose, or the whole statement. */
interface Level {
  readonly start: number;
  clause?: Clause;
}

const ENDS_A_NUMBER = /^(?:[);]|limit|offset|fetch|for|rows?|on|returning|with)$/;
const NO_NUMBER = /^(?:all|null)$/;

/** The expression that starts here, without the quotes, parentheses or cast that a plain number may have. */
function numberAt(tokens: readonly Token[], start: number): string {
  let text = '';
  for (let index = start, depth = 0; index < tokens.length; index++) {
    const [token, word] = [tokens[index], keywordOf(tokens[index])];
    if (!token || (depth === 0 && ENDS_A_NUMBER.test(word))) break;
    depth += Number(word === '(') - Number(word === ')');
    text += (/\w$/.test(text) && /^\w/.test(token.text) ? ' ' : '') + (word || token.text);
  }
  return /^(?:cast)?\(*'?(\$?\d+|null)'?\)*(?:(?:::| ?as )\w+\)*)?$/.exec(text)?.[1] ?? text;
}

function clausesOf(sql: string): Clause[] {
  if (!/limit|offset|fetch/i.test(sql)) return [];
  const tokens = tokenize(sql, 'postgres');
  const levels: Level[] = [{ start: 0 }];
  const clauses: Clause[] = [];
  for (const [index, token] of tokens.entries()) {
    const [word, level] = [keywordOf(token), levels.at(-1)];
    if (word === '(') levels.push({ start: index });
    if (word === ')') levels.pop();
    if (!level || /^(?:\.|as)$/.test(keywordOf(tokens[index - 1]))) continue;
    if (word === 'ties' && level.clause) level.clause.withTies = true;
    // The planner drops the LIMIT of an EXISTS.
    if (!/^(?:limit|offset|fetch)$/.test(word) || keywordOf(tokens[level.start - 1]) === 'exists') continue;
    const number = word === 'fetch' ? numberAt(tokens, index + 2) || '1' : numberAt(tokens, index + 1);
    if (NO_NUMBER.test(number) || (word === 'offset' && number === '0')) continue;
    if (!level.clause) {
      level.clause = { names: new Set(tokens.slice(level.start, index).map(nameOf)), isOutermost: levels.length === 1 };
      clauses.push(level.clause);
    }
    level.clause[word === 'offset' ? 'offset' : 'count'] = number;
  }
  return clauses;
}

/** A number that is not known was planned as a typical page, or else as a tenth of the rows. */
function fitsEstimate(limit: ExplainNode, { count, offset = '0' }: Clause): boolean {
  const input = Math.max(...explainInputs(limit).map((child) => numberOf(child, 'Plan Rows')));
  const readings = (number: string, typical: number): number[] =>
    /^\d+$/.test(number) ? [Number(number)] : [typical, Math.max(input / 10, 1)];
  const counts = count === undefined ? [Infinity] : readings(count, PAGE_ROWS);
  return readings(offset, 0).some((skipped) =>
    counts.some((kept) => Math.abs(Math.max(Math.min(input - skipped, kept), 1) - numberOf(limit, 'Plan Rows')) < 1),
  );
}

/** The share of what a Limit reads that the clause's query names. */
function namedShare(limit: ExplainNode, { names }: Clause): number {
  const sources = explainNodes(limit).flatMap((node) => textsOf(node, 'Alias'));
  return sources.filter((alias) => names.has(alias) || names.has(unnumbered(alias))).length / (sources.length || 1);
}

const outermostLimit = (node?: ExplainNode): ExplainNode | undefined =>
  !node || node['Node Type'] === 'Limit' ? node : outermostLimit(explainInputs(node)[0]);

/** Gives each Limit the numbers of the clause that it most likely comes from. `inlined` is SQL that the statement takes in. */
export function withLimits(plan: ExplainNode, sql: string, inlined: readonly string[] = []): ExplainNode {
  const limits = explainNodes(plan).filter((node) => node['Node Type'] === 'Limit');
  if (limits.length === 0) return plan;
  const [own, outermost] = [clausesOf(sql), outermostLimit(plan)];
  const pairs = [...own, ...inlined.flatMap(clausesOf)].flatMap((clause) =>
    limits.flatMap((limit) => {
      const [isOwn, fits, share] = [own.includes(clause), fitsEstimate(limit, clause), namedShare(limit, clause)];
      const isSure = isOwn && clause.isOutermost && limit === outermost;
      const likelihood = isSure ? Infinity : 2 * Number(fits) + share;
      return isOwn || (fits && share > 0) ? [{ clause, limit, likelihood }] : [];
    }),
  );
  const found = new Map<ExplainNode, Clause>();
  const taken = new Set<Clause>();
  pairs.sort((a, b) => b.likelihood - a.likelihood || a.clause.names.size - b.clause.names.size);
  for (const { clause, limit } of pairs) {
    if (found.has(limit) || taken.has(clause)) continue;
    found.set(limit, clause);
    taken.add(clause);
  }
  const numbered = (node: ExplainNode): ExplainNode => {
    const { count, offset, withTies } = found.get(node) ?? {};
    return {
      ...node,
      ...(count && { Count: count }),
      ...(offset && { Offset: offset }),
      ...(withTies && { 'With Ties': true }),
      Plans: (node.Plans ?? []).map(numbered),
    };
  };
  return numbered(plan);
}
