import widthOf from 'string-width';
import { groupBy } from '../../../src/base/collections.js';
import { WORK_KEYS, WORK_LABELS } from '../../golden/print-golden.js';
import type { Counts, TextRow, Work } from '../../model/engine.js';
import { printable, printableLines } from '../../model/printable.js';
import type { CaseResult, Report } from '../../model/report.js';
import { formatNumber, plural } from '../../model/wording.js';
import { inert } from '../../report/inert.js';
import { colorsFor, type Colors } from '../../report/tree-diff.js';
import { checkedNothing, verdictOf } from '../../report/verdict.js';
import { alignColumns } from '../../report/align-columns.js';

const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]\d+)?$/;

function printTable(columns: readonly string[], rows: readonly TextRow[]): string[] {
  const numeric = columns.map((_, column) => rows.every((row) => NUMBER.test(row[column] ?? '0')));
  const cells = [columns, ...rows].map((row) => row.map((value) => (value === null ? 'NULL' : printable(value))));
  const [heading = '', ...body] = alignColumns(cells, ' | ', (column) => numeric[column] ?? false);
  const width = body.reduce((widest, line) => Math.max(widest, widthOf(line)), widthOf(heading));
  return [heading, '-'.repeat(width), ...body, `(${plural(rows.length, 'row')})`];
}

function breakdown(counts: readonly [name: string, count: number][]): string {
  const parts = counts.map(([name, count]) => `${printable(name)}: ${formatNumber(count)}`);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

const SPELLED_OUT: readonly (keyof Work)[] = ['evaluations', 'rowsScanned', 'rowsProduced'];

function describeCounts({ evaluations, work, operatorRows = {} }: Counts): string {
  const produced = `${formatNumber(work.rowsProduced)} produced${breakdown(Object.entries(operatorRows))}`;
  const calls = Object.entries(evaluations).sort(([, a], [, b]) => b - a);
  const others = WORK_KEYS.filter((key) => !SPELLED_OUT.includes(key) && work[key]);
  return [
    `${plural(work.rowsScanned, 'row')} scanned, ${produced}`,
    ...(work.evaluations === undefined ? [] : [plural(work.evaluations, 'evaluation') + breakdown(calls)]),
    ...others.map((key) => `${WORK_LABELS[key]}: ${formatNumber(work[key] ?? 0)}`),
  ].join(', ');
}

function answerOf({ status, message, warnings = [], columns, rows }: CaseResult, { red, yellow }: Colors): string {
  return [
    ...(message === undefined
      ? []
      : [`${(status === 'skipped' ? yellow : red)(status)}: ${printableLines(message).join('\n')}`]),
    ...warnings.map((warning) => yellow(printable(warning))),
    ...(columns && rows ? printTable(columns, rows) : []),
  ].join('\n');
}

/** Variants that give the same answer share one table. */
function printCase(id: string, results: readonly CaseResult[], colors: Colors): string[] {
  return [...groupBy(results, (result) => answerOf(result, colors))].map(([answer, same]) => {
    const title = `${printable(id)} (${same.map(({ variant }) => variant).join(', ')})`;
    const counts = same.flatMap(({ variant, counts }) =>
      counts ? colors.dim(`${variant}: ${describeCounts(counts)}`) : [],
    );
    return [colors.bold(title), answer, ...counts].join('\n');
  });
}

export function printRows(report: Report, color: boolean): string {
  const colors = colorsFor(color);
  const cases = [...groupBy(report.cases, ({ id }) => id)].flatMap(([id, results]) => printCase(id, results, colors));
  return inert([...cases, ...(checkedNothing(report) ? [colors.red(verdictOf(report))] : [])].join('\n\n'));
}
