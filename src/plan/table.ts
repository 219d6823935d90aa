import type { SqlType } from './types.js';

export interface TableColumn {
  readonly name: string;
  readonly type: SqlType;
  readonly nullable: boolean;
}

export interface ForeignKey {
  /** Positions in this table. */
  readonly columns: readonly number[];
  readonly table: string;
  readonly referencedColumns: readonly string[];
}

export interface Table {
  /** Qualified (`sales.orders`) only outside the default schema. */
  readonly name: string;
  readonly columns: readonly TableColumn[];
  /** Column positions, like those of `uniqueKeys`. */
  readonly primaryKey?: readonly number[];
  /** Every unique key, the primary one included. A key with a nullable column may repeat where that is NULL. */
  readonly uniqueKeys: readonly (readonly number[])[];
  readonly foreignKeys: readonly ForeignKey[];
}
