// A log repeats a few statements with millions of values. Their skeletons let each be parsed once.
import { callSiteIn } from './call-site.js';
import { comparable } from './index-literals.js';

/** A quoted name, a comment, a string or a number. */
const LEXEME =
  /"[^"]*"|--.*|\/\*[^]*?\*\/|(?<![\w$])(?:[eE]'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'|(\$(?:[A-Za-z_]\w*)?\$)[^]*?\1|\d[\d.]*)|'[^']*(?:''[^']*)*'/g;
const BOUND = /\$(\d+) = (?:'([^']*(?:''[^']*)*)'|NULL)/g;

export interface Skeleton {
  /** Its only values are those that some index names. */
  readonly text: string;
  readonly literals: readonly string[];
  /** The character at which each of them starts. */
  readonly offsets: readonly number[];
}

const valueOf = (literal: string): string =>
  literal.replace(/^(?:[eE]?'([^]*)'|(\$\w*\$)([^]*)\2)$/, '$1$3').replaceAll("''", "'");

export function skeletonOf(sql: string, named: ReadonlySet<string>): Skeleton {
  const literals: string[] = [];
  const offsets: number[] = [];
  const text = sql.replace(LEXEME, (lexeme, _, offset: number) => {
    const first = lexeme.charAt(0);
    if (first === '"') return lexeme;
    if (first === '-' || first === '/') return `/*${callSiteIn([lexeme]) ?? ''}*/`;
    literals.push(lexeme);
    offsets.push(offset);
    if (named.size > 0 && named.has(comparable(valueOf(lexeme)))) return lexeme;
    return first >= '0' && first <= '9' ? '#' : "'?'";
  });
  return { text, literals, offsets };
}

/** By number, those of a log's bound values that some index names. */
export function namedValuesIn(bound: string, named: ReadonlySet<string>): [number: number, value: string][] {
  if (named.size === 0) return [];
  return [...bound.matchAll(BOUND)].flatMap(([, number, written]): [number, string][] => {
    const value = written && comparable(written.replaceAll("''", "'"));
    return value !== undefined && named.has(value) ? [[Number(number), value]] : [];
  });
}
