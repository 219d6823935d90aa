// What a piece of SQL names, itself or through the definitions of what it names.
import { keywordOf, tokenize, type Token } from '../../../src/sql/scanner.js';

/** What a string or a quoted name holds. */
export function contentOf({ text }: Token): string {
  const tag = /^\$[^$]*\$/.exec(text)?.[0];
  if (tag) return text.slice(tag.length, -tag.length);
  const quote = text.slice(-1);
  const inside = text.slice(text.indexOf(quote) + 1, -1).replaceAll(quote + quote, quote);
  return /^e/i.test(text) ? inside.replace(/\\[nrt]/g, ' ').replace(/\\(.)/gs, '$1') : inside;
}

/** A name as the catalog has it. */
export const nameOf = (token?: Token): string => (token?.kind === 'quoted' ? contentOf(token) : keywordOf(token));

/** Stands in the place of a string, and ends its words. */
export const QUOTE = "'";

/**
 * Words in lower case, names without their quotes, and symbols. A body or a dynamic statement is a string, so with
 * `inStrings` the words of each string count too.
 */
export function wordsOf(sql: string, inStrings: boolean): string[] {
  return tokenize(sql.replace(/'\s*\|\|\s*'/g, ''), 'postgres').flatMap((token) => {
    if (token.kind === 'quoted') return contentOf(token).toLowerCase();
    if (token.kind === 'unclosed') return wordsOf(token.text.slice(1), inStrings);
    if (token.kind !== 'string') return keywordOf(token) || token.text;
    return inStrings ? [QUOTE, ...wordsOf(contentOf(token), true), QUOTE] : QUOTE;
  });
}

/** The definitions that these words name, those that they name in turn, and so on. */
export function reachedFrom<Definition extends { readonly words: readonly string[] }>(
  words: readonly string[],
  byName: ReadonlyMap<string, readonly Definition[]>,
): Definition[] {
  const names = new Set(words);
  const reached = new Set<Definition>();
  for (const name of names) {
    for (const definition of byName.get(name) ?? []) {
      reached.add(definition);
      for (const word of definition.words) names.add(word);
    }
  }
  return [...reached];
}
