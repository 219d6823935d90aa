import type { Snippet } from '../base/source.js';
import type { Named } from '../plan/operators.js';
import { keywordOf, tokenize, type Token } from '../sql/scanner.js';
import { failAt } from './context.js';

// The words around an expression: its name, or a column's type.

export type Label = Pick<Named, 'name' | 'qualifier'>;

export const tokensOf = (snippet: Snippet): Token[] => [...tokenize(snippet.text, 'postgres')];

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
    if (label) return { body: { ...snippet, text: snippet.text.slice(0, as?.start) }, label };
  }
  return { body: snippet };
}

export interface Declaration {
  readonly label: Label;
  readonly type?: string;
  readonly notNull: boolean;
}

/** Reads `name [type] [NOT NULL]`. */
export function readDeclaration(snippet: Snippet): Declaration {
  const tokens = tokensOf(snippet);
  const [notNull] = tokens.slice(-2).map(keywordOf).join() === 'not,null' ? tokens.splice(-2) : [];
  const label = labelOf(tokens.splice(0, keywordOf(tokens[1]) === '.' ? 3 : 1));
  if (!label) failAt(snippet, 'expected a column, such as "n" or "n bigint not null".');
  return { label, type: tokens[0] && snippet.text.slice(tokens[0].start, notNull?.start), notNull: !!notNull };
}
