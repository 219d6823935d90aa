import { keywordOf, tokenize, type Token } from '../../../src/sql/scanner.js';

const ENDS_FROM = /^(?:where|group|having|window|order|limit|offset|fetch|for|;)$/;

/** The tokens of the outermost query, each with the number of parentheses around it. */
function outermost(tokens: readonly Token[]): { token: Token; depth: number }[] {
  const opensQuery: boolean[] = [];
  return tokens.flatMap((token, index) => {
    if (token.text === '(') opensQuery.push(/^(?:select|with|values)$/.test(keywordOf(tokens[index + 1])));
    if (token.text === ')') opensQuery.pop();
    return opensQuery.includes(true) ? [] : { token, depth: opensQuery.length };
  });
}

/** A view's query as version 16 and later print it: where it has one source, its own columns are not qualified. */
export function viewText(printed: string): string {
  const own = outermost(tokenize(printed, 'postgres'));
  const top = own.flatMap(({ token, depth }) => (depth === 0 ? token : []));
  const words = top.map(keywordOf);
  const start = words.indexOf('from');
  const end = words.findIndex((word, index) => index > start && ENDS_FROM.test(word));
  const source = top.slice(start + 1, end).filter((token) => printed[token.end] !== '.');
  const hasSeveral =
    source.some(({ text }) => text === ',') || words.some((word) => /^(?:union|intersect|except)$/.test(word));
  if (start < 0 || hasSeveral) return printed;
  const names = new Set(source.flatMap(({ kind, text }) => (kind === 'symbol' ? [] : text)));
  return own
    .filter(({ token }) => names.has(token.text) && /^\.[^*]/.test(printed.slice(token.end, token.end + 2)))
    .reduceRight((text, { token }) => text.slice(0, token.start) + text.slice(token.end + 1), printed);
}
