import type { Source } from '../../../src/base/source.js';
import type { Token } from '../../../src/sql/scanner.js';
import type { Annotation } from './pgtyped.js';

const HEADING = /^(?:--|\/\*)\s*:name-?\s+([^\s*]+)/;
const SECTION = /^[ \t]*(?:--|\/\*)\s*:(name|snip)-?\s/gm;
const PARAMETER = /(?<!:):([a-z_][\w.?!/-]*[\w?!])/gi;
const CLOJURE = /^[ \t]*--~|\/\*~/m;

/**
 * The file once for each of its queries, with blanks in place of all before it, so that offsets hold. A heading ends a
 * query whatever follows, and a snippet is no query. Nothing for a file that is not HugSQL's.
 */
export function hugsqlSections({ path, text }: Source): Source[] | undefined {
  const headings = [...text.matchAll(SECTION)];
  if (headings.length === 0) return undefined;
  const blank = text.replace(/[^\n]/g, ' ');
  // The comments just above a heading, such as `-- parameters:`, go with it.
  const starts = headings.map(({ index }, place) => {
    let start = place === 0 ? 0 : index;
    const lineBefore = (): number => text.lastIndexOf('\n', start - 2) + 1;
    while (start > 0 && /^--(?!~|\s*:)/.test(text.slice(lineBefore(), start))) start = lineBefore();
    return start;
  });
  return starts.flatMap((start, place) =>
    headings[place]?.[1] === 'snip'
      ? []
      : [{ path, text: blank.slice(0, start) + text.slice(start, starts[place + 1]) }],
  );
}

/** It declares each parameter, since only in HugSQL is `:a-b` one name. `section` is all the text under the heading. */
export function hugsqlAnnotationIn(comments: readonly Token[], section: string): Annotation | undefined {
  const name = comments.map(({ text }) => HEADING.exec(text)?.[1]).findLast(Boolean);
  if (name === undefined) return undefined;
  const shapes = [...section.matchAll(PARAMETER)].map(([, key = '']) => [key, { isList: false }] as const);
  const skip = CLOJURE.test(section) ? 'Clojure code writes part of it' : undefined;
  return { name, shapes: Object.fromEntries(shapes), skip };
}
