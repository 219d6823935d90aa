import { at, memoize, sum } from '../../../../src/base/collections.js';
import type { PlanNode } from '../../../../src/base/tree.js';
import { PlanAnalysis } from '../../../analysis/plan-analysis.js';
import { readPlan } from '../../../analysis/read-plan.js';
import { nodesOf } from '../../../model/plan-tree/nodes.js';
import { formatNumber } from '../../../model/wording.js';
import type { PlannedSide } from '../page-data.js';

/** An operator with this share of its plan's work is marked, and is never folded away. */
const NOTABLE_SHARE = 0.1;

export interface Work {
  /** In rows read. Absent for a plan without estimates, of which nothing is known. */
  readonly total?: number;
  /** The operators that have a notable share, each with that share. */
  readonly shares: ReadonlyMap<PlanNode, number>;
}

/** Where a plan's work is, by the model that judges drift. */
export const workIn = memoize(({ plan, sizes }: PlannedSide): Work => {
  const nodes = nodesOf(plan);
  if (nodes.every(({ estimates }) => estimates?.rows === undefined)) return { shares: new Map() };
  const analysis = new PlanAnalysis(readPlan(plan), { sizes: sizes && new Map(sizes) });
  const amounts = analysis.operators.map((operator) => analysis.workOf(operator));
  const total = sum(amounts);
  if (!(total >= 1 && Number.isFinite(total))) return { shares: new Map() };
  const shares = amounts.map((amount, index) => [at(nodes, index), amount / total] as const);
  return { total, shares: new Map(shares.filter(([, share]) => share >= NOTABLE_SHARE)) };
});

export const percentOf = (share: number): string => `${Math.round(100 * share)}%`;

/** Shares alone would hide that one plan does a thousand times the work of the other. */
export function workLegend(sides: readonly PlannedSide[]): string | undefined {
  const totals = sides.flatMap((side) => workIn(side).total ?? []).map((total) => formatNumber(Math.round(total)));
  if (totals.length === 0) return undefined;
  const amount = totals.length === sides.length ? `, which is like reading ${totals.join(' → ')} rows` : '';
  return `share of the estimated work${amount}`;
}
