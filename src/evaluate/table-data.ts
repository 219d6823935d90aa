import type { Value } from '../plan/values.js';

/** A table's rows, by column, so that a source need decode only the columns that some scan reads. */
export interface TableData {
  readonly rowCount: number;
  column(ordinal: number): readonly Value[];
}
