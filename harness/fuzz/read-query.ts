import type { Dialect } from '../../src/catalog/catalog.js';
import { keywordOf, tokenize, type Token } from '../../src/sql/scanner.js';
import { inRole, list, optional, type Fragment, type Part } from './fragment.js';

/** A token as it is written, with a space before it if it had one. */
interface Word {
  readonly text: string;
  readonly keyword: string;
}

function wordsOf(sql: string, dialect: Dialect): Word[] {
  const words: Word[] = [];
  let previous: Token | undefined;
  for (const token of tokenize(sql, dialect)) {
    const touches = previous === undefined || previous.end === token.start;
    // The scanner gives an operator one character at a time.
    const first =
      touches && /^[<>!=]$/.test(token.text) && /^[<>!=]$/.test(words.at(-1)?.keyword ?? '') ? words.pop() : undefined;
    const text = (first?.text ?? (touches ? '' : ' ')) + token.text;
    words.push({ text, keyword: (first?.keyword ?? '') + keywordOf(token) });
    previous = token;
  }
  return words;
}

const SEPARATORS: Readonly<Record<string, string>> = {
  select: ',',
  from: ',',
  where: 'and',
  having: 'and',
  group: ',',
  order: ',',
};
const CLAUSE = /^(?:select|from|where|group|having|order|limit|offset|union|intersect|except)$/;
const OPTIONAL_CLAUSE = /^(?:where|group|having|order|limit|offset)$/;

interface Item {
  readonly part: Part;
  readonly keyword?: string;
}

function splitBefore(items: readonly Item[], starts: (keyword: string) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    if (starts(item.keyword ?? '')) runs.push([]);
    runs.at(-1)?.push(item);
  }
  return runs;
}

const together = (items: readonly Item[]): Fragment => ({ parts: items.map(({ part }) => part) });

function clauseOf(items: readonly Item[]): Fragment {
  const keyword = items[0]?.keyword ?? '';
  const separator = Object.hasOwn(SEPARATORS, keyword) ? SEPARATORS[keyword] : undefined;
  const length = items[1]?.keyword === 'by' || items[1]?.keyword === 'distinct' ? 2 : 1;
  const terms = splitBefore(items.slice(length), (word) => word === separator).map((term, index) =>
    together(term.slice(index && 1)),
  );
  const clause = { parts: [together(items.slice(0, length)), list(terms, separator === 'and' ? ' and' : ',')] };
  return OPTIONAL_CLAUSE.test(keyword) ? optional(clause) : clause;
}

/** Reads up to the bracket that closes, or to the end. It knows only as much of SQL as it takes to drop a part. */
function fragmentOf(words: Iterator<Word, undefined>): Fragment {
  const items: Item[] = [];
  for (let word = words.next().value; word && word.keyword !== ')'; word = words.next().value) {
    items.push(
      word.keyword === '(' ? { part: { parts: [word.text, fragmentOf(words), ')'] } } : { ...word, part: word.text },
    );
  }
  const whole = { parts: splitBefore(items, (keyword) => CLAUSE.test(keyword)).map(clauseOf) };
  return /^(?:select|with)$/.test(items[0]?.keyword ?? '') ? inRole('query', whole) : whole;
}

/** The query itself, in a form that can be shrunk. */
export const asFragment = (sql: string, dialect: Dialect): Fragment => fragmentOf(wordsOf(sql, dialect).values());

/** The numbers and strings in a query, so that generated rows can meet its conditions. */
export const constantsIn = (sql: string, dialect: Dialect): string[] =>
  tokenize(sql, dialect).flatMap(({ kind, text }) =>
    kind === 'number' ? text : kind === 'string' ? text.slice(1, -1) : [],
  );
