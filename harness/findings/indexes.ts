import type { Operator } from '../analysis/operator.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { wholeTableOf } from '../analysis/scans.js';

/** Whether an index on all of the scan's table has this column first. */
export function startsAnIndex(column: string, scan: Operator, { tables }: PlanAnalysis): boolean {
  const indexes = tables.facts?.get(wholeTableOf(scan))?.indexes ?? [];
  return indexes.some(({ keys: [first], predicate }) => !predicate && `${first} `.startsWith(`${column} `));
}
