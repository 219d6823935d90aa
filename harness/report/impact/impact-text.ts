import type { ImpactReport } from '../../impact/impact-report.js';
import { printable } from '../../model/printable.js';
import { shorten } from '../../model/wording.js';
import { EVERYTHING, richestFitting, type Detail } from '../detail.js';
import { fitsComment, paragraphs, prose, table } from '../markdown-text.js';
import { heading, noteSection, problemSections } from '../markdown.js';
import { problemsOf } from '../outline.js';
import { alignColumns } from '../align-columns.js';
import { joinBlocks, TextWriter, type TextOptions } from '../text.js';
import { colorsFor, type Colors } from '../tree-diff.js';
import { impactTables, impactTone, impactVerdict, unexercisedNote, type Table } from './tables.js';

const MOST_CASES = 10;
const MOST_PROBLEM_LINES = 40;
const LAST_COLUMN_WIDTH = 72;

function textTable({ title, columns, rows }: Table, { bold, dim }: Colors): string[] {
  const grid = [columns.map((column) => column.heading), ...rows].map((cells) => cells.map(printable));
  const shortened = grid.map((cells) => cells.with(-1, shorten(cells.at(-1) ?? '', LAST_COLUMN_WIDTH)));
  const aligned = alignColumns(shortened, '  ', (column) => columns[column]?.numeric ?? false);
  const [headings = '', ...lines] = aligned.map((line) => `  ${line}`);
  return [bold(printable(title)), dim(headings), ...lines];
}

export function impactText(report: ImpactReport, { color, verbose }: TextOptions): string {
  const colors = colorsFor(color);
  const problems = problemsOf(report.failures);
  const write = (detail: Detail): string[] => joinBlocks(new TextWriter(detail, color).problems(problems));
  const tables = impactTables(report, verbose ? Infinity : MOST_CASES);
  const listed = tables.slice(1).reduce((count, { rows }) => count + rows.length, 0);
  const isAbridged = listed < report.rules.reduce((count, { cases }) => count + cases.length, 0);
  const lines = joinBlocks([
    verbose ? write(EVERYTHING) : richestFitting(write, ({ length }) => length <= MOST_PROBLEM_LINES),
    ...tables.map((each) => textTable(each, colors)),
    [...unexercisedNote(report), ...report.notes.map((note) => `Note: ${note}`)].map(printable),
    [
      ...(isAbridged ? [colors.dim('To see more cases, name a rule with --rule or add --verbose.')] : []),
      colors.bold(printable(impactVerdict(report))),
    ],
  ]);
  return `${lines.join('\n')}\n`;
}

function markdownTable({ title, columns, rows }: Table, most: number): string {
  const shown = rows.slice(0, most).map((cells) => cells.map(prose));
  return paragraphs([
    `**${prose(title)}**`,
    table(
      columns.map((column) => column.heading),
      shown,
      (column) => columns[column]?.numeric ?? false,
    ),
    rows.length > most ? `… and ${rows.length - most} more.` : '',
  ]);
}

export function impactMarkdown(report: ImpactReport): string {
  const write = (detail: Detail): string =>
    paragraphs([
      heading(report, impactTone(report)),
      prose(impactVerdict(report)),
      ...problemSections(problemsOf(report.failures), detail),
      ...impactTables(report, MOST_CASES).map((each) => markdownTable(each, 2 * detail.headlines)),
      noteSection([...unexercisedNote(report), ...report.notes], detail),
    ]);
  return `${richestFitting(write, fitsComment)}\n`;
}
