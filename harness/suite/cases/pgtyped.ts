import type { Token } from '../../../src/sql/scanner.js';
import type { ParameterShape } from '../../model/case.js';

const NAME = /^\/\*[\s*]*(?:@param\s[^@]*)*@name\s+(\w+)/;
const PARAM = /@param\s+(\w+)\s*->\s*(\([^@]*\))/g;

export interface Annotation {
  readonly name: string;
  readonly shapes: Readonly<Record<string, ParameterShape>>;
  /** Why the statement cannot be checked. */
  readonly skip?: string;
}

/** `(...)` is a list, `(a, b)` a row, and `((a, b)...)` a list of rows. */
function shapeOf(written: string): ParameterShape {
  return { isList: written.includes('...'), fields: written.match(/\w+/g) ?? undefined };
}

/** What a block comment with pgTyped's `@name` and `@param` says of the statement below it. */
export function annotationIn({ text }: Token): Annotation | undefined {
  const name = NAME.exec(text)?.[1];
  if (name === undefined) return undefined;
  const shapes = [...text.matchAll(PARAM)].map(([, key = '', shape = '']) => [key, shapeOf(shape)] as const);
  return { name, shapes: Object.fromEntries(shapes) };
}
