import { at } from '../../../src/base/collections.js';
import { InputError, LimitError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { Source, Span } from '../../../src/base/source.js';

/** One line of a file. */
export interface Line {
  readonly text: string;
  readonly span: Span;
  /** From 1. */
  readonly number: number;
}

/** A line without what draws the tree, and the lines that are indented under it. */
export interface Outline extends Line {
  readonly indent: number;
  readonly children: Outline[];
}

export function linesOf(source: Source): Line[] {
  let offset = 0;
  return source.text.split('\n').map((text, index) => {
    const span = { source, offset, length: text.length };
    offset += text.length + 1;
    return { text: text.trimEnd(), span, number: index + 1 };
  });
}

export const joined = (lines: readonly Pick<Line, 'text'>[]): string => lines.map(({ text }) => text).join('\n');

export const unreadable = ({ span }: Line, what: string): InputError => new InputError(what, span);

export function checkDepth(depth: number, { span }: Line): void {
  if (depth > LIMITS.planFileDepth) {
    throw new LimitError(`the plan is nested deeper than the limit of ${LIMITS.planFileDepth} operators`, span);
  }
}

/** Nests each line under the nearest one before it that is indented less. `margin` matches what draws the tree. */
export function outlineOf(lines: readonly Line[], margin: RegExp): Outline[] {
  const roots: Outline[] = [];
  const ancestors: Outline[] = [];
  for (const { text, span, number } of lines) {
    const indent = margin.exec(text)?.[0].length ?? 0;
    if (indent === text.length) continue;
    const node: Outline = { text: text.slice(indent), span, number, indent, children: [] };
    while (ancestors.length > 0 && at(ancestors, ancestors.length - 1).indent >= indent) ancestors.pop();
    (ancestors.at(-1)?.children ?? roots).push(node);
    checkDepth(ancestors.push(node), node);
  }
  return roots;
}

const LANDMARKS = /(?<!\w)'[^']*'(?!\w)|"[^"]*"|[()[\]{}]|, ?/g;

/** Far quicker than `matchAll`, which copies its pattern for each text. */
function landmarkIn(text: string, from = LANDMARKS.lastIndex): RegExpExecArray | null {
  LANDMARKS.lastIndex = from;
  return LANDMARKS.exec(text);
}

/** Splits at the commas that no bracket or quote encloses. Whatever does not pair up stays in one piece. */
export function splitList(text: string): string[] {
  const items: string[] = [];
  let [depth, start] = [0, 0];
  for (let found = landmarkIn(text, 0); found; found = landmarkIn(text)) {
    const { 0: mark, index } = found;
    if ('([{'.includes(mark)) depth++;
    else if (')]}'.includes(mark)) depth--;
    else if (depth === 0 && mark.startsWith(',')) {
      items.push(text.slice(start, index));
      start = index + mark.length;
    }
  }
  return [...items, text.slice(start)].map((item) => item.trim()).filter(Boolean);
}

/** What lies inside one pair of brackets that encloses the whole text, if one does. */
export function inside(text: string, brackets = '[({'): string | undefined {
  if (text === '' || !brackets.includes(text.charAt(0))) return undefined;
  let depth = 0;
  for (let found = landmarkIn(text, 0); found; found = landmarkIn(text)) {
    const { 0: mark, index } = found;
    if ('([{'.includes(mark)) depth++;
    else if (')]}'.includes(mark) && --depth === 0)
      return index === text.length - 1 ? text.slice(1, -1).trim() : undefined;
  }
  return undefined;
}

const PLAIN_LIST = /^\[[\w#.]+(?:, [\w#.]+)*\]$/;

/** The items of `[a, b]`, or else the text as the only one. */
export function itemsOf(text: string): string[] {
  // Most lists hold only names.
  if (PLAIN_LIST.test(text)) return text.slice(1, -1).split(', ');
  const inner = inside(text, '[');
  return inner === undefined ? [text] : splitList(inner);
}

/** `PushedFilters` and `Left keys` become `pushed-filters` and `left-keys`. */
export const asKey = (label: string): string => label.replace(/(?<=[a-z])(?=[A-Z])|[ _]+/g, '-').toLowerCase();
