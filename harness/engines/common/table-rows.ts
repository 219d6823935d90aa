import { typeFromName } from '../../../src/catalog/type-names.js';
import { formatValue } from '../../../src/catalog/values/format.js';
import type { TableData } from '../../../src/evaluate/table-data.js';
import type { Table } from '../../../src/plan/table.js';
import { arrayOf, type SqlType } from '../../../src/plan/types.js';
import type { TextRow } from '../engine.js';

/** A column as an engine describes it. */
export interface EngineColumn {
  readonly name: string;
  /** In the engine's spelling, such as `numeric(7,2)` or `INTEGER[]`. */
  readonly type: string;
  readonly nullable: boolean;
}

const MODIFIERS = /\((\d+(?:,\s*-?\d+)*)\)/;

export function typeFromSpelling(spelling: string): SqlType {
  const element = /^(.*)\[\d*\]$/s.exec(spelling)?.[1] ?? /^array<(.*)>$/s.exec(spelling)?.[1];
  if (element !== undefined) return arrayOf(typeFromSpelling(element));
  const modifiers = MODIFIERS.exec(spelling)?.[1]?.split(',').map(Number) ?? [];
  return typeFromName(spelling.replace(MODIFIERS, '').toLowerCase(), modifiers);
}

/** What the data reader needs to know of an engine's table. */
export function tableOf(name: string, columns: readonly EngineColumn[]): Table {
  return {
    name,
    columns: columns.map((column) => ({ ...column, type: typeFromSpelling(column.type) })),
    uniqueKeys: [],
    foreignKeys: [],
  };
}

export function textRowsOf(table: Table, data: TableData): TextRow[] {
  const columns = table.columns.map(({ type }, ordinal) => ({ type, values: data.column(ordinal) }));
  return Array.from({ length: data.rowCount }, (_, row) =>
    columns.map(({ type, values }) => formatValue(values[row] ?? null, type)),
  );
}
