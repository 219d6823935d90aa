import type { Column } from '../plan/operators.js';
import { isInteger, type SqlType } from '../plan/types.js';
import type { Value } from '../plan/values.js';
import type { Cell, Context, Producer } from './context.js';

/** About what it takes to keep a row of these types. */
export const bytesOf = (types: readonly SqlType[]): number =>
  types.reduce((bytes, type) => bytes + (isInteger(type) ? 16 : 56), 16);

/** Rows saved from some columns' cells, to be put back into them later. */
export class RowBuffer {
  size = 0;
  private readonly cells: readonly Cell[];
  private readonly values: Value[] = [];
  private readonly rowBytes: number;

  constructor(
    columns: readonly Pick<Column, 'id' | 'type'>[],
    private readonly context: Context,
  ) {
    this.cells = columns.map(({ id }) => context.cell(id));
    this.rowBytes = bytesOf(columns.map(({ type }) => type));
  }

  save(): void {
    for (const cell of this.cells) this.values.push(cell.value);
    this.context.meter.hold(this.rowBytes);
    this.size++;
  }

  load(row: number): void {
    let index = row * this.cells.length;
    for (const cell of this.cells) cell.value = this.values[index++] ?? null;
  }

  /** Loads each row in turn. */
  readonly replay: Producer = (consume) => {
    for (let row = 0; row < this.size; row++) {
      this.context.meter.spend(1);
      this.load(row);
      if (!consume()) return false;
    }
    return true;
  };

  loadNulls(): void {
    for (const cell of this.cells) cell.value = null;
  }
}
