import { FELT_WORK } from '../analysis/numbers.js';
import type { Operator } from '../analysis/operator.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { scansFeeding } from '../analysis/scans.js';

/** Where the engine tells no sizes, any table may be large. Where it does, the work must be felt at those sizes. */
export function isFelt(operator: Operator, work: number, { tables, sizing }: PlanAnalysis): boolean {
  const scans = scansFeeding(operator);
  if (tables.sizes === undefined) return scans.length > 0;
  return work >= FELT_WORK && scans.some((scan) => sizing.sizeOf(scan) !== undefined);
}
