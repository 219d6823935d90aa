// What only an engine knows of its plans. Its descriptor gives them, and a stored golden is read by them too.

/** What an operator does, whatever its engine calls it. */
export const OPERATOR_KINDS = [
  'scan',
  'reader',
  'subquery',
  'join',
  'filter',
  'aggregate',
  'window',
  'sort',
  'limit',
  'set operation',
  'generator',
  'exchange',
  'write',
  'other',
] as const;

export const JOIN_METHODS = ['hash', 'merge', 'nested-loop'] as const;

export type OperatorKind = (typeof OPERATOR_KINDS)[number];
export type JoinMethod = (typeof JOIN_METHODS)[number];

/** What an operator's name says of it. A scan of a table, or a reader, is known by its attributes instead. */
export interface Role {
  readonly kind: OperatorKind;
  readonly method?: JoinMethod;
  /** The input that a join holds in memory, where the plan does not say. */
  readonly build?: 'left' | 'right';
  /** A join that pairs every row with every row. */
  readonly cross?: boolean;
  /** A scan that goes straight to its rows, whether or not it names an index. */
  readonly seeks?: boolean;
  /** A scan that has all it needs in the index. */
  readonly covers?: boolean;
  /** It runs its input once for each distinct key. */
  readonly memoizes?: boolean;
  /** A nested loop that runs its second input again for each row of the first. Others hold that input in memory. */
  readonly reruns?: boolean;
  /** A join that needs no equality to avoid testing every pair. */
  readonly keyless?: boolean;
  /** It reads all of its input before it gives a row. Absent means that a sort, aggregate or window does. */
  readonly blocks?: boolean;
  /** It keeps its input, which therefore runs once however often it is read. */
  readonly caches?: boolean;
  /** A sort or window that orders all of its input, however few rows are taken from it. */
  readonly ordersAll?: boolean;
  /** An aggregate that drops repeated rows, and names no keys for that. */
  readonly dedupes?: boolean;
  /** A leaf whose rows are written in the query or computed, and are in no table. */
  readonly computesRows?: boolean;
  /** It gives the rows of a table's partitions, one after the other. */
  readonly appends?: boolean;
}

/** What a unit of an engine's cost means, where its costs were fitted to a clock. */
export interface CostUnits {
  /** Of reading one row of a table in order. */
  readonly row: number;
  /** Of going down an index and fetching a first row. */
  readonly descent: number;
  /** Of a further row through an index: the usual, and the most. */
  readonly indexedRow: number;
  readonly randomRow: number;
  /** From this figure up, a cost holds the penalty for a switched-off operator, and says nothing of work. */
  readonly penalty: number;
}

export interface PlanConventions {
  /** Each role, with the names of its operators between commas. */
  readonly operators: readonly (readonly [Role, names: string])[];
  readonly costs?: CostUnits;
  /** The share of its rows that the engine takes a filter to keep when it knows nothing of it. */
  readonly blindSelectivity?: number;
  /** A scan's `columns` are what it returns, and not what it reads. */
  readonly scansListOutput?: boolean;
  /** Matches the `subplan` of one that runs once, and of one whose cost is no part of its parent's. */
  readonly subplans?: { readonly once: RegExp; readonly hidden: RegExp };
}
