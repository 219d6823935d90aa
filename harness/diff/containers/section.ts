import { at } from '../../../src/base/collections.js';
import { joined, type Line } from '../formats/outline.js';

/** One plan in a file, which may hold several among statements and results. */
export interface Section {
  /** What finds the same plan in the other file. */
  readonly statement: string;
  /** Which of the statement's plans it is, such as `physical_plan`. */
  readonly title: string;
  /** Where it starts. */
  readonly heading: Line;
  /** The plan alone. */
  readonly lines: readonly Line[];
  /** The file's lines that hold the plan or only follow from it, such as a table's rules. They are not compared as text. */
  readonly frame: readonly Line[];
  /** The file's lines that ask for the plan. They come and go with it. */
  readonly lead: readonly Line[];
}

/** Finds the plans in one kind of file, and none in any other. */
export type Container = (lines: readonly Line[]) => Section[];

export function until(lines: readonly Line[], start: number, ends: (text: string) => boolean): Line[] {
  let end = start;
  while (end < lines.length && !ends(at(lines, end).text)) end++;
  return lines.slice(start, end);
}

/** The lines just before `end`, back to one at which `stops` holds, and not beyond `floor`. */
export function backTo(lines: readonly Line[], end: number, floor: number, stops: (text: string) => boolean): Line[] {
  let start = end;
  while (start > floor && !stops(at(lines, start - 1).text)) start--;
  return lines.slice(start, end);
}

const COMMENT = /^\s*(?:#|--|\/\/)/;

export const askedBy = (lead: readonly Line[]): Pick<Section, 'lead' | 'statement'> => ({
  lead,
  statement: joined(lead.filter(({ text }) => !COMMENT.test(text))),
});

/** The statement that a script echoes above its result. */
export function statementAbove(lines: readonly Line[], end: number, floor: number): Line[] {
  if (end <= floor) return [];
  const earlier = backTo(lines, end - 1, floor, (text) => /^$|;$|\*\/$/.test(text) || COMMENT.test(text));
  return [...earlier, at(lines, end - 1)];
}

/** Cuts lines at each that `title` matches. The rest of such a line, if any, is the plan's first. */
export function titled(lines: readonly Line[], title: RegExp, lead: readonly Line[] = []): Section[] {
  const sections: Section[] = [];
  lines.forEach((heading, index) => {
    const [, name, rest] = title.exec(heading.text) ?? [];
    if (name === undefined) return;
    const body = until(lines, index + 1, (text) => title.test(text));
    const plan = rest ? [{ ...heading, text: rest }, ...body] : body;
    sections.push({ ...askedBy(lead), title: name, heading, lines: plan, frame: [heading, ...body] });
  });
  return sections;
}
