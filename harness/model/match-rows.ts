import { groupBy } from '../../src/base/collections.js';
import { withoutPadding } from '../../src/catalog/values/text.js';
import type { AllowedDifferences, TextRow } from './engine.js';

/** Relative to the larger number, or absolute below 1, where a sum that should cancel leaves its rounding errors. */
const TOLERANCE = 1e-9;
/** Only about six digits of a `real` survive a change in the order of additions. */
const REAL_TOLERANCE = 1e-5;

function isClose(a: string | null | undefined, b: string | null | undefined, tolerance: number): boolean {
  if (a === b || !a || !b) return a === b;
  const [x, y] = [Number(a), Number(b)];
  return Number.isFinite(x - y) && Math.abs(x - y) <= tolerance * Math.max(Math.abs(x), Math.abs(y), 1);
}

/** Each row taken removes one row of `from` that has its key and matches it. */
function subtractBy(
  from: readonly TextRow[],
  taken: readonly TextRow[],
  keyOf: (row: TextRow) => string,
  matches: (a: TextRow, b: TextRow) => boolean = () => true,
): TextRow[] {
  const pool = groupBy(taken.toReversed(), keyOf);
  return from.filter((row) => {
    const candidates = pool.get(keyOf(row)) ?? [];
    const index = candidates.findLastIndex((candidate) => matches(row, candidate));
    if (index >= 0) candidates.splice(index, 1);
    return index < 0;
  });
}

/** The difference of two multisets of rows. Only rows with no exact match may differ as is allowed. */
export function subtractRows(
  from: readonly TextRow[],
  taken: readonly TextRow[],
  allowed: AllowedDifferences,
): TextRow[] {
  const { inexactColumns, realColumns = [], unpaddedColumns = [] } = allowed;
  const left = subtractBy(from, taken, JSON.stringify);
  if (left.length === 0 || inexactColumns.length + unpaddedColumns.length === 0) return left;

  const exactPart = (value: string | null, column: number): string | null => {
    if (inexactColumns.includes(column)) return null;
    return value && unpaddedColumns.includes(column) ? withoutPadding(value) : value;
  };
  const areClose = (a: TextRow, b: TextRow): boolean =>
    inexactColumns.every((column) =>
      isClose(a[column], b[column], realColumns.includes(column) ? REAL_TOLERANCE : TOLERANCE),
    );
  return subtractBy(
    left,
    subtractBy(taken, from, JSON.stringify),
    (row) => JSON.stringify(row.map(exactPart)),
    areClose,
  );
}
