// Plans in a file that has no structure of its own.
import { at } from '../../../src/base/collections.js';
import { formatOf, FREE_FORMATS } from '../formats/formats.js';
import { looksLikePlan } from '../formats/indented.js';
import { joined, type Line } from '../formats/outline.js';
import { MARGIN } from '../formats/tree-format.js';
import type { Container, Section } from './section.js';

const sectionOf = (lines: readonly Line[], statement = ''): Section => ({
  statement,
  title: '',
  heading: at(lines, 0),
  lines,
  frame: lines,
  lead: [],
});

/** A file that is one plan from end to end. */
export const wholeFile: Container = (lines) => {
  const text = joined(lines);
  const startsAsPlan = /^\s*[[{*!┌╭A-Z]/.test(text) && !/;$/m.test(text);
  const isWhole = /^\s*Explained Query/.test(text) || FREE_FORMATS.some((format) => format.recognizes(text));
  return startsAsPlan && isWhole ? [sectionOf(lines)] : [];
};

/** A comment such as `-- !select --` is no part of a tree that is drawn with dashes. */
const isComment = (text: string): boolean => /^(?:-- |#)/.test(text);

const indentOf = (text: string): number => MARGIN.exec(text.replace(/^\d{2,}\)/, ''))?.[0].length ?? 0;

/** Each line with all that is indented under it, where that looks like a plan. */
export const looseTrees: Container = (lines) => {
  const blocks: Line[][] = [];
  let block: Line[] = [];
  for (const line of lines) {
    const [root] = block;
    const goesOn = root && !isComment(root.text) && !isComment(line.text) && indentOf(line.text) > indentOf(root.text);
    if (goesOn) block.push(line);
    else if (line.text !== '') blocks.push((block = [line]));
  }
  let statement = '';
  return blocks.flatMap((found) => {
    const text = joined(found);
    const mayBePlan = (found.length > 1 || blocks.length === 1) && !isComment(text);
    if (mayBePlan && (formatOf(text) !== undefined || looksLikePlan(found))) return sectionOf(found, statement);
    statement = text;
    return [];
  });
};
