import type { Waste } from '../analysis/waste.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { scanOf } from '../analysis/scans.js';
import { formatNumber } from '../model/wording.js';

export const rounded = (rows: number): string => formatNumber(Math.max(1, Math.round(rows)));

/** Such as `reads all 1,000,000 rows of parcels to find 10`. */
export function describeWaste({ scan, table, read, kept }: Waste, plan: PlanAnalysis): string {
  const verb = plan.demandOn(scan).stops ? 'may read' : 'reads';
  const all = scanOf(scan).access === 'full-scan' ? 'all' : 'about';
  return `${verb} ${all} ${rounded(read)} rows of ${table} to find ${rounded(kept)}`;
}

/** Any of the harms that come of reading too much of one table stands for the others, so an edit may turn one into another. */
export const READS_TOO_MUCH = 'reads too much';
