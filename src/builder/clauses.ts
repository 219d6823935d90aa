import type { Named } from '../plan/operators.js';
import type { Snippet } from '../plan/source.js';
import { keywordOf, tokenize, type Token } from '../sql/scanner.js';
import { failAt } from './context.js';

// The words around an expression: its name, its sort direction, a column's type.

export type Label = Pick<Named, 'name' | 'qualifier'>;

export const tokensOf = (snippet: Snippet): Token[] => tokenize(snippet.text, 'postgres');

const before = (snippet: Snippet, token: Token | undefined): Snippet => ({
  ...snippet,
  text: snippet.text.slice(0, token?.start),
});

function identifier(token: Token | undefined): string | undefined {
  if (token?.kind === 'quoted') return token.text.slice(1, -1).replaceAll('""', '"');
  return token?.kind === 'word' ? token.text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : undefined;
}

/** The name, if the tokens are exactly `name` or `qualifier.name`. */
export function labelOf(tokens: readonly Token[]): Label | undefined {
  const name = identifier(tokens.at(-1));
  if (name === undefined) return undefined;
  if (tokens.length === 1) return { name };
  const qualifier = tokens.length === 3 && keywordOf(tokens[1]) === '.' ? identifier(tokens[0]) : undefined;
  return qualifier === undefined ? undefined : { name, qualifier };
}

export function readLabel(snippet: Snippet): Label {
  return (
    labelOf(tokensOf(snippet)) ?? failAt(snippet, 'expected a name. Put one with odd characters in double quotes.')
  );
}

/** Splits `expression AS name`. */
export function splitLabel(snippet: Snippet): { readonly body: Snippet; readonly label?: Label } {
  const tokens = tokensOf(snippet);
  for (const length of [1, 3]) {
    const as = tokens.at(-length - 1);
    const label = keywordOf(as) === 'as' ? labelOf(tokens.slice(-length)) : undefined;
    if (label) return { body: before(snippet, as), label };
  }
  return { body: snippet };
}

/** Removes the words from the end of the tokens, if they are there and something comes before them. */
function takeLast(tokens: Token[], ...words: readonly string[]): Token | undefined {
  const start = tokens.length - words.length;
  const found = start > 0 && words.every((word, index) => keywordOf(tokens[start + index]) === word);
  return found ? tokens.splice(start)[0] : undefined;
}

/** Splits `expression [ASC | DESC] [NULLS FIRST | NULLS LAST]`. */
export function splitDirection(snippet: Snippet): { body: Snippet; descending: boolean; nullsFirst: boolean } {
  const tokens = tokensOf(snippet);
  const first = takeLast(tokens, 'nulls', 'first');
  const nulls = first ?? takeLast(tokens, 'nulls', 'last');
  const desc = takeLast(tokens, 'desc');
  const direction = desc ?? takeLast(tokens, 'asc');
  const descending = desc !== undefined;
  return { body: before(snippet, direction ?? nulls), descending, nullsFirst: nulls ? nulls === first : descending };
}

export interface Declaration {
  readonly label: Label;
  readonly type?: string;
  readonly notNull: boolean;
}

/** Reads `name [type] [NOT NULL]`. */
export function readDeclaration(snippet: Snippet): Declaration {
  const tokens = tokensOf(snippet);
  const notNull = takeLast(tokens, 'not', 'null');
  const label = labelOf(tokens.splice(0, keywordOf(tokens[1]) === '.' ? 3 : 1));
  if (!label) failAt(snippet, 'expected a column, such as "n" or "n bigint not null".');
  return { label, type: tokens[0] && snippet.text.slice(tokens[0].start, notNull?.start), notNull: !!notNull };
}
