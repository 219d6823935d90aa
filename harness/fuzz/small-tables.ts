import { at } from '../../src/base/collections.js';
import { EvaluationError } from '../../src/base/errors.js';
import type { Catalog } from '../../src/catalog/catalog.js';
import { castFunction } from '../../src/catalog/values/cast.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import type { Table, TableColumn } from '../../src/plan/table.js';
import { TEXT, typeName, type SqlType } from '../../src/plan/types.js';
import { valueIdentity, type Row, type Value } from '../../src/plan/values.js';
import type { Dice } from './dice.js';

const INTEGERS = ['0', '0', '1', '1', '2', '2', '3', '4', '5', '-1'];
const FRACTIONS = ['0', '1', '1.5', '2', '0.25', '-1'];
const WORDS = ['a', 'a', 'b', 'ab', 'B', ''];
const DAYS = ['2024-01-01', '2024-01-02', '2024-01-31', '2024-02-29'];

/** Few values, so that joins match and groups form, with zeros to divide by. */
function textsFor(type: SqlType): readonly string[] {
  switch (type.kind) {
    case 'smallint':
    case 'integer':
    case 'bigint':
    case 'interval':
    case 'opaque':
      return INTEGERS;
    case 'decimal':
      return type.precision !== undefined && type.precision <= (type.scale ?? 0) ? ['0'] : FRACTIONS;
    case 'real':
    case 'double':
      return FRACTIONS;
    case 'text':
    case 'char':
    case 'unknown':
      return WORDS;
    case 'boolean':
      return ['true', 'false'];
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return DAYS;
    case 'time':
      return ['00:00', '12:00'];
    case 'array':
      return ['{}'];
  }
}

function valuesOfType(texts: readonly string[], type: SqlType): Value[] {
  return texts.flatMap((text) => {
    try {
      return [castFunction(TEXT, type)(text)];
    } catch (error) {
      if (error instanceof EvaluationError) return [];
      throw error;
    }
  });
}

function dataOf(rows: readonly Row[]): TableData {
  const columns: Value[][] = [];
  return { rowCount: rows.length, column: (ordinal) => (columns[ordinal] ??= rows.map((row) => row[ordinal] ?? null)) };
}

/** Tables of a few rows that honour NOT NULL, unique keys and foreign keys, since a rule may trust any of them. */
export class SmallTables {
  private readonly rows = new Map<Table, Row[]>();
  private readonly typedConstants = new Map<string, Value[]>();

  /** Half of the values are taken from `constants`, where some of those have the column's type. */
  constructor(
    private readonly catalog: Catalog,
    private readonly dice: Dice,
    private readonly constants: readonly string[] = [],
  ) {}

  /** Makes these tables, and returns them with those that they refer to. */
  generate(tables: readonly Table[]): Map<Table, TableData> {
    for (const table of tables) this.rowsOf(table);
    return new Map([...this.rows].map(([table, rows]) => [table, dataOf(rows)]));
  }

  /** In a cycle of foreign keys, the rows made so far. */
  private rowsOf(table: Table): readonly Row[] {
    const known = this.rows.get(table);
    if (known) return known;
    const rows: Row[] = [];
    this.rows.set(table, rows);
    const taken = new Set<string>();
    const wanted = this.dice.pick([1, 3, 5, 6, 7, 8, 9]);
    for (let attempt = 0; attempt < 4 * wanted && rows.length < wanted; attempt++) {
      const row = rows.length > 0 && this.dice.chance(0.1) ? this.dice.pick(rows) : this.newRow(table);
      const keys = table.uniqueKeys.flatMap((key, index) => {
        const values = key.map((ordinal) => row[ordinal] ?? null);
        return values.includes(null) ? [] : [valueIdentity([index, ...values])];
      });
      if (keys.some((key) => taken.has(key)) || !this.hasItsParents(table, row)) continue;
      for (const key of keys) taken.add(key);
      rows.push(row);
    }
    return rows;
  }

  /** A new row may lack one in a cycle of foreign keys, or where two of them share a column. */
  private hasItsParents(table: Table, row: Row): boolean {
    return table.foreignKeys.every(({ columns, table: name, referencedColumns }) => {
      const parent = this.catalog.tables.get(name);
      const values = columns.map((ordinal) => row[ordinal] ?? null);
      if (!parent || values.includes(null)) return true;
      const sources = referencedColumns.map((source) => parent.columns.findIndex((column) => column.name === source));
      const keyOf = (other: Row): string => valueIdentity(sources.map((source) => other[source] ?? null));
      return [...this.rowsOf(parent), ...(parent === table ? [row] : [])].map(keyOf).includes(valueIdentity(values));
    });
  }

  private newRow(table: Table): Row {
    const row = table.columns.map((column) => this.newValue(column));
    for (const key of table.foreignKeys) {
      const parent = this.catalog.tables.get(key.table);
      if (!parent) continue;
      const parents = this.rowsOf(parent);
      const chosen = parents.length > 0 ? this.dice.pick(parents) : parent === table ? row : [];
      key.columns.forEach((ordinal, index) => {
        const source = parent.columns.findIndex(({ name }) => name === key.referencedColumns[index]);
        const { type, nullable } = at(table.columns, ordinal);
        const value = chosen[source] ?? null;
        if (row[ordinal] === null || (value === null && !nullable)) return;
        row[ordinal] = value === null ? null : castFunction(at(parent.columns, source).type, type)(value);
      });
    }
    return row;
  }

  private newValue(column: TableColumn): Value {
    const { type, nullable } = column;
    if (nullable && this.dice.chance(0.2)) return null;
    const constants = this.typedConstants.get(typeName(type)) ?? valuesOfType(this.constants, type);
    this.typedConstants.set(typeName(type), constants);
    if (constants.length > 0 && this.dice.chance(0.5)) return this.dice.pick(constants);
    return castFunction(TEXT, type)(this.dice.pick(textsFor(type)));
  }
}
