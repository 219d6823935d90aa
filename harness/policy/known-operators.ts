import { distance } from 'fastest-levenshtein';
import { operatorKey } from './plan-facts.js';

const KNOWN_OPERATORS = [
  'sequential-scan, cross-product, cross-join',
  // Built in
  'Scan, Filter, Project, Join, Aggregate, Window, Generate, Sort, Limit, Union, Intersect, Except, Values, Subquery',
  // PostgreSQL
  'Seq Scan, Index Scan, Index Only Scan, Bitmap Heap Scan, Bitmap Index Scan, Nested Loop, Hash Join, Merge Join',
  'Materialize, Memoize, HashAggregate, GroupAggregate, MixedAggregate, Incremental Sort, Subquery Scan, Foreign Scan',
  // DuckDB
  'NESTED_LOOP_JOIN, BLOCKWISE_NL_JOIN, PIECEWISE_MERGE_JOIN, HASH_GROUP_BY, ORDER_BY, EMPTY_RESULT, PROJECTION',
  // Spark
  'CartesianProduct, BroadcastNestedLoopJoin, BroadcastHashJoin, ShuffledHashJoin, SortMergeJoin, Exchange, FileScan',
].flatMap((names) => names.split(', '));

/** Short names are a slip away from each other, and from those that an engine of the user's may have. */
const LEAST_LENGTH = 6;

/** The operator that a name is a slip of the finger away from. Forbidding the misspelling would forbid nothing. */
export function misspelledOperator(name: string): string | undefined {
  const key = operatorKey(name);
  if (key.length < LEAST_LENGTH || KNOWN_OPERATORS.some((known) => operatorKey(known) === key)) return undefined;
  const slips = key.length < 2 * LEAST_LENGTH ? 1 : 2;
  return KNOWN_OPERATORS.find((known) => distance(operatorKey(known), key) <= slips);
}
