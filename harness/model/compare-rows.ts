import type { Evaluation, AllowedDifferences, TextRow } from './engine.js';
import { subtractRows } from './match-rows.js';

type Pair<T> = readonly [first: T, second: T];

type RowDifference =
  | { readonly kind: 'columns'; readonly widths: Pair<number> }
  | { readonly kind: 'rows'; readonly counts: Pair<number>; readonly only: Pair<readonly TextRow[]> }
  | { readonly kind: 'order'; readonly position: number; readonly rows: Pair<TextRow> };

/** The first position at which `other` has a row that is not among those that tie there in `own`. */
function firstOutOfOrder(
  own: readonly TextRow[],
  other: readonly TextRow[],
  allowed: AllowedDifferences,
): number | undefined {
  const { tieRuns = [], cutTies = [] } = allowed;
  let start = 0;
  for (const length of tieRuns) {
    const end = start + length;
    const found = other.slice(start, end);
    const tied = own.slice(start, end).concat(start === 0 || end === own.length ? cutTies : []);
    const [stray] = subtractRows(found, tied, allowed);
    if (stray) return start + found.indexOf(stray);
    start = end;
  }
  return undefined;
}

/** Holds the other answer to what the one on the given side allows. */
function compareWithin(
  answers: Pair<readonly TextRow[]>,
  side: 0 | 1,
  allowed: AllowedDifferences,
): RowDifference | undefined {
  const [a, b] = answers;
  const [own, other] = side === 0 ? [a, b] : [b, a];
  if (a.length !== b.length || subtractRows(other, own.concat(allowed.cutTies ?? []), allowed).length > 0) {
    return {
      kind: 'rows',
      counts: [a.length, b.length],
      only: [subtractRows(a, b, allowed), subtractRows(b, a, allowed)],
    };
  }
  const position = firstOutOfOrder(own, other, allowed);
  return position === undefined ? undefined : { kind: 'order', position, rows: [a[position] ?? [], b[position] ?? []] };
}

const areIdentical = (a: readonly TextRow[], b: readonly TextRow[]): boolean =>
  a.length === b.length && a.every((row, index) => row.every((value, column) => value === b[index]?.[column]));

/** Where nothing says what may differ, order is not compared, and a column with long fractions is taken to be inexact. */
function guessedAllowance(width: number, rows: readonly TextRow[]): AllowedDifferences {
  const isFraction = (value: string | null | undefined): boolean =>
    /^-?\d+\.\d{7}|^-?[\d.]+e[+-]\d+$/.test(value ?? '');
  const columns = Array.from({ length: width }, (_, column) => column);
  return { inexactColumns: columns.filter((column) => rows.some((row) => isFraction(row[column]))) };
}

/**
 * How two answers to one query differ by more than SQL allows, if they do. Each is held to what the other allows, since
 * a wrong plan, such as one that lost its sort, claims too much.
 */
export function compareRows(a: Evaluation, b: Evaluation): RowDifference | undefined {
  if (a.columns.length !== b.columns.length) return { kind: 'columns', widths: [a.columns.length, b.columns.length] };
  if (areIdentical(a.rows, b.rows)) return undefined;
  const answers = [a.rows, b.rows] as const;
  if (!a.allowed && !b.allowed) return compareWithin(answers, 0, guessedAllowance(a.columns.length, answers.flat()));

  // One plan's trials of a volatile function can all agree by luck, so here either plan's doubt counts for both.
  const byChance = [a.allowed, b.allowed].filter((allowed) => allowed?.byChance);
  if (byChance.some((allowed) => allowed?.unfixed !== undefined)) return undefined;
  const heldTo = (allowed: AllowedDifferences | undefined, side: 0 | 1): RowDifference | undefined => {
    if (!allowed || allowed.unfixed !== undefined) return undefined;
    return compareWithin(answers, side, byChance.length > 0 ? { ...allowed, tieRuns: undefined } : allowed);
  };
  return heldTo(a.allowed, 0) ?? heldTo(b.allowed, 1);
}

const SAMPLE_ROWS = 5;
const SAMPLE_WIDTH = 60;

function printValue(value: string | null): string {
  if (value === null) return 'NULL';
  const short = value.length > SAMPLE_WIDTH ? `${value.slice(0, SAMPLE_WIDTH)}…` : value;
  return /^[\w.:+-]+$/.test(short) && short !== 'NULL' ? short : JSON.stringify(short);
}

const printRow = (row: TextRow): string => `(${row.map(printValue).join(', ')})`;
const rowCount = (count: number): string => `${count} ${count === 1 ? 'row' : 'rows'}`;

function samples(name: string, rows: readonly TextRow[]): string[] {
  const lines = rows.slice(0, SAMPLE_ROWS).map((row) => `  only ${name}: ${printRow(row)}`);
  return rows.length > SAMPLE_ROWS ? [...lines, `  only ${name}: ${rows.length - SAMPLE_ROWS} more`] : lines;
}

/** One line, then sample rows on lines of their own. */
export function describeDifference(difference: RowDifference, first: string, second: string): string {
  switch (difference.kind) {
    case 'columns':
      return `${first} returns ${difference.widths[0]} columns and ${second} returns ${difference.widths[1]}`;
    case 'order':
      return [
        `${first} and ${second} return their rows in a different order, first at row ${difference.position + 1}`,
        `  ${first}: ${printRow(difference.rows[0])}`,
        `  ${second}: ${printRow(difference.rows[1])}`,
      ].join('\n');
    case 'rows':
      return [
        `${first} and ${second} return different rows (${rowCount(difference.counts[0])} against ${difference.counts[1]})`,
        ...samples(first, difference.only[0]),
        ...samples(second, difference.only[1]),
      ].join('\n');
  }
}
