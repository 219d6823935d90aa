import { groupBy } from '../../src/plan/collections.js';
import type { Latitude } from '../../src/evaluate/latitude.js';
import type { Evaluation, TextRow } from '../engines/engine.js';

export type RowDifference =
  | { readonly kind: 'columns'; readonly widths: readonly [number, number] }
  | {
      readonly kind: 'rows';
      readonly counts: readonly [number, number];
      readonly onlyFirst: readonly TextRow[];
      readonly onlySecond: readonly TextRow[];
    }
  | { readonly kind: 'order'; readonly position: number; readonly rows: readonly [TextRow, TextRow] };

/** Relative to the larger number, or absolute below 1, where a sum that should cancel leaves its rounding errors. */
const TOLERANCE = 1e-9;
/** Only about six digits of a `real` survive a change in the order of additions. */
const REAL_TOLERANCE = 1e-5;

const keyOf = (row: TextRow): string => JSON.stringify(row);

function isClose(a: string | null | undefined, b: string | null | undefined, tolerance: number): boolean {
  if (a === b || !a || !b) return a === b;
  const [x, y] = [Number(a), Number(b)];
  return Number.isFinite(x - y) && Math.abs(x - y) <= tolerance * Math.max(Math.abs(x), Math.abs(y), 1);
}

/** The rows of `from` that are left once each of `taken` has removed one equal to it, within the latitude. */
function subtract(from: readonly TextRow[], taken: readonly TextRow[], latitude: Latitude): TextRow[] {
  const left = subtractBy(from, taken, keyOf, () => true);
  const inexact = latitude.inexactColumns;
  if (left.length === 0 || inexact.length === 0) return left;
  const exactPart = (row: TextRow): string => keyOf(row.filter((_, column) => !inexact.includes(column)));
  const areClose = (a: TextRow, b: TextRow): boolean =>
    inexact.every((column) =>
      isClose(a[column], b[column], latitude.realColumns?.includes(column) ? REAL_TOLERANCE : TOLERANCE),
    );
  return subtractBy(
    left,
    subtractBy(taken, from, keyOf, () => true),
    exactPart,
    areClose,
  );
}

function subtractBy(
  from: readonly TextRow[],
  taken: readonly TextRow[],
  key: (row: TextRow) => string,
  matches: (a: TextRow, b: TextRow) => boolean,
): TextRow[] {
  const pool = groupBy(taken.toReversed(), key);
  return from.filter((row) => {
    const candidates = pool.get(key(row)) ?? [];
    const index = candidates.findLastIndex((candidate) => matches(row, candidate));
    if (index >= 0) candidates.splice(index, 1);
    return index < 0;
  });
}

/** The first place where a row of `b` is not among those that tie there in `a`. */
function firstOutOfOrder(a: readonly TextRow[], b: readonly TextRow[], latitude: Latitude): RowDifference | undefined {
  const { tieRuns = [], cutTies = [] } = latitude;
  let start = 0;
  for (const length of tieRuns) {
    const end = start + length;
    const [expected, found] = [a.slice(start, end), b.slice(start, end)];
    const [stray] = subtract(found, start === 0 || end === a.length ? expected.concat(cutTies) : expected, latitude);
    if (stray) {
      const position = start + found.indexOf(stray);
      return { kind: 'order', position, rows: [a[position] ?? [], stray] };
    }
    start = end;
  }
  return undefined;
}

/** Compares an answer with one whose latitude is known. */
function compareWithin(a: readonly TextRow[], b: readonly TextRow[], latitude: Latitude): RowDifference | undefined {
  const isSameSet = a.length === b.length && subtract(b, a.concat(latitude.cutTies ?? []), latitude).length === 0;
  if (isSameSet) return firstOutOfOrder(a, b, latitude);
  const counts = [a.length, b.length] as const;
  return { kind: 'rows', counts, onlyFirst: subtract(a, b, latitude), onlySecond: subtract(b, a, latitude) };
}

function swapped(difference: RowDifference | undefined): RowDifference | undefined {
  if (difference?.kind === 'order') return { ...difference, rows: [difference.rows[1], difference.rows[0]] };
  if (difference?.kind !== 'rows') return difference;
  const { counts, onlyFirst, onlySecond } = difference;
  return { kind: 'rows', counts: [counts[1], counts[0]], onlyFirst: onlySecond, onlySecond: onlyFirst };
}

export const areIdentical = (a: readonly TextRow[], b: readonly TextRow[]): boolean =>
  a.length === b.length && a.every((row, index) => row.every((value, column) => value === b[index]?.[column]));

/** With no latitude to go by, order is not compared, and whatever looks like a fraction gets the tolerance. */
function guessedLatitude({ columns, rows }: Evaluation): Latitude {
  const isFraction = (value: string | null | undefined): boolean =>
    /^-?\d+\.\d{7}|^-?[\d.]+e[+-]\d+$/.test(value ?? '');
  return { inexactColumns: [...columns.keys()].filter((column) => rows.some((row) => isFraction(row[column]))) };
}

/**
 * How two answers to one query differ by more than SQL allows, if they do. Where the rows are not fixed at all, as
 * `latitude.unfixed` says, nothing is a difference.
 */
export function compareRows(a: Evaluation, b: Evaluation): RowDifference | undefined {
  if (a.columns.length !== b.columns.length) return { kind: 'columns', widths: [a.columns.length, b.columns.length] };
  if (areIdentical(a.rows, b.rows)) return undefined;
  if (!a.latitude && b.latitude) return swapped(compareRows(b, a));
  if (a.latitude?.unfixed !== undefined) return undefined;
  const guessed = (): Latitude => guessedLatitude({ ...a, rows: a.rows.concat(b.rows) });
  const difference = compareWithin(a.rows, b.rows, a.latitude ?? guessed());
  return difference && b.latitude?.unfixed === undefined ? difference : undefined;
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
        ...samples(first, difference.onlyFirst),
        ...samples(second, difference.onlySecond),
      ].join('\n');
  }
}
