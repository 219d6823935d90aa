import { snippetOf, type Snippet, type Source } from '../../base/source.js';
import type { Dialect } from '../../catalog/catalog.js';
import { keywordOf, tokenize, type Token } from '../scanner.js';
import { unquote } from './cursor.js';

function part(snippet: Snippet, start: number, end: number): Snippet {
  const anchors = snippet.anchors.map(([inText, inSource]) => [inText - start, inSource] as const);
  return { ...snippet, text: snippet.text.slice(start, end), anchors };
}

/** What is between the quotes of a function's body. */
export function quotedBody(source: Source, token: Token): Snippet {
  if (!token.text.startsWith('$')) return { source, text: unquote(token), anchors: [[0, token.start + 1]] };
  const tagLength = token.text.indexOf('$', 1) + 1;
  return snippetOf(source, token.start + tagLength, token.end - tagLength);
}

/** The expression of `RETURN x` or `SELECT x`, alone or between BEGIN and END. */
export function soleExpression(body: Snippet, dialect: Dialect): Snippet | undefined {
  const tokens = [...tokenize(body.text, dialect)];
  const dropLast = (keyword: string): unknown => keywordOf(tokens.at(-1)) === keyword && tokens.pop();
  dropLast(';');
  if (keywordOf(tokens[0]) === 'begin' && dropLast('end')) tokens.splice(0, keywordOf(tokens[1]) === 'atomic' ? 2 : 1);
  dropLast(';');
  if (keywordOf(tokens.at(-2)) === 'as' && tokens.at(-1)?.text !== ')') tokens.splice(-2);
  const [verb, first] = tokens;
  const last = tokens.at(-1);
  if (!first || !last || !['return', 'select'].includes(keywordOf(verb))) return undefined;
  return tokens.some((token) => token.text === ';') ? undefined : part(body, first.start, last.end);
}
