import type { PlanNode } from '../../src/base/tree.js';
import type { Case } from './case.js';

/** Its texts are SQL, but for `table`, which is named as plans name it. */
export interface Index {
  readonly table: string;
  readonly name: string;
  readonly method: string;
  /** Each a column or an expression, with its operator class and its direction. */
  readonly keys: readonly string[];
  readonly predicate?: string;
}

export interface ExistingIndex extends Index {
  /** It is unique, or stands behind a constraint or replication. */
  readonly enforces: boolean;
  readonly servesForeignKey: boolean;
  readonly included: readonly string[];
  /** What plans call it and its partitions. */
  readonly shownAs: readonly string[];
}

export interface TableFacts {
  readonly indexes: readonly ExistingIndex[];
  /** The columns that it is partitioned by. */
  readonly partitionedBy: readonly string[];
  readonly hasPolicies: boolean;
}

/** What a scan would like of an index. All of it is SQL on the table's own columns. */
export interface IndexWish {
  readonly table: string;
  /** What is held equal to one value, and what to one of a list. */
  readonly equalities: readonly string[];
  readonly lists: readonly string[];
  readonly ranges: readonly string[];
  /** The order in which only the first rows are wanted, or else the index that gives that order now. */
  readonly order: readonly string[];
  readonly orderedBy?: string;
  readonly searches: readonly { readonly subject: string; readonly operator: string; readonly value: string }[];
  /** Conditions that are the same in every run. */
  readonly constants: readonly string[];
}

/** What an engine that has indexes offers for advice. */
export interface Advisor {
  tables(): Promise<ReadonlyMap<string, TableFacts>>;
  /** The likeliest first. */
  candidatesFor(wish: IndexWish): Promise<Index[]>;
  statementFor(action: 'create' | 'drop', index: Index): Promise<string>;
  /** The case's plan if the index existed. Undefined if it cannot be made. Absent on a user's own database. */
  planWith?(index: Index, testCase: Case, rules: ReadonlySet<string>): Promise<PlanNode | undefined>;
}
