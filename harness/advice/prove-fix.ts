import { uniqueBy } from '../../src/base/collections.js';
import type { PlanNode } from '../../src/base/tree.js';
import { OVERHEAD, REAL_FACTOR } from '../analysis/numbers.js';
import type { Operator } from '../analysis/operator.js';
import { PlanAnalysis } from '../analysis/plan-analysis.js';
import { readPlan } from '../analysis/read-plan.js';
import { wastesIn, workWithSiblings, worstWork, worstWorkOf } from '../analysis/waste.js';
import type { Advisor, Index } from '../model/advisor.js';
import { wishesOf } from './wishes.js';

/** Each costs a planning. */
const MOST_CANDIDATES = 6;
/** A less likely candidate wins only if it is this much better. */
const CLEARLY_BETTER = 1.5;

export interface Proof {
  readonly index: Index;
  readonly work: { readonly before: number; readonly after: number };
}

export async function candidatesFor(
  scan: Operator,
  plan: PlanAnalysis,
  advisor: Advisor,
  hasValues: boolean,
): Promise<Index[]> {
  const candidates: Index[] = [];
  for (const wish of wishesOf(scan, plan, hasValues)) candidates.push(...(await advisor.candidatesFor(wish)));
  return uniqueBy(candidates, ({ name }) => name).slice(0, MOST_CANDIDATES);
}

/** The best candidate with which most of the scan's work goes. The rest of the plan may have other harms. */
export async function bestOf(
  candidates: readonly Index[],
  scan: Operator,
  plan: PlanAnalysis,
  planWith: (index: Index) => Promise<PlanNode | undefined>,
): Promise<Proof | undefined> {
  const before = worstWork(plan);
  const isWasteful = wastesIn(plan).some((waste) => waste.scan === scan);
  const own = isWasteful ? worstWorkOf(scan, plan) : workWithSiblings(scan, plan);
  let best: Proof | undefined;
  for (const index of candidates) {
    const tree = await planWith(index);
    if (!tree) continue;
    const tried = new PlanAnalysis(readPlan(tree, plan.root.conventions), { ...plan.tables, neighbours: [plan.root] });
    const after = worstWork(tried);
    if (before - after < own * (1 - 1 / REAL_FACTOR) || before - after < OVERHEAD) continue;
    if (!best || (after + OVERHEAD) * CLEARLY_BETTER < best.work.after + OVERHEAD) {
      best = { index, work: { before: Math.round(before), after: Math.round(after) } };
    }
    if (best.work.after < OVERHEAD / 2) break;
  }
  return best;
}
