import type { InputError } from '../../../src/plan/errors.js';

/** A data file as text, by the columns of its table. */
export interface Cells {
  readonly rowCount: number;
  /** Whether it may come from a place where 1.234 means more than a thousand. */
  readonly mayUseDecimalComma: boolean;
  texts(ordinal: number): readonly (string | null)[];
  /** Such as "line 3". */
  placeOf(row: number): string;
  error(row: number, ordinal: number, message: string): InputError;
}
