import { at, memoize, sum } from '../../../../src/base/collections.js';
import type { PlanNode } from '../../../../src/base/tree.js';
import { PlanAnalysis } from '../../../analysis/plan-analysis.js';
import { readPlan } from '../../../analysis/read-plan.js';
import { nodesOf } from '../../../model/plan-tree/nodes.js';
import { formatNumber, plural } from '../../../model/wording.js';
import { actualRowsIn } from '../../actual-rows.js';
import type { PlannedSide } from '../page-data.js';

/** An operator with this share of its plan's work is marked, and is never folded away. */
const NOTABLE_SHARE = 0.1;

interface Work {
  /** How much it is, in words. Absent when nothing is known of it. */
  readonly total?: string;
  /** The operators that have a notable share, each with that share. */
  readonly shares: ReadonlyMap<PlanNode, number>;
}

function workFrom(amounts: readonly (readonly [PlanNode, number])[], describe: (total: number) => string): Work {
  const total = sum(amounts.map(([, amount]) => amount));
  if (!(total >= 1 && Number.isFinite(total))) return { shares: new Map() };
  const shares = amounts.map(([node, amount]) => [node, amount / total] as const);
  return {
    total: describe(Math.round(total)),
    shares: new Map(shares.filter(([, share]) => share >= NOTABLE_SHARE)),
  };
}

/** Where a plan's work is, by the model that judges drift. For a plan without estimates, counted rows say more. */
export const workIn = memoize(({ plan, counts, sizes = [] }: PlannedSide): Work => {
  const nodes = nodesOf(plan);
  if (nodes.every(({ estimates }) => estimates?.rows === undefined)) {
    const counted = [...actualRowsIn(plan, counts?.operatorRows)];
    if (counted.length > 0 || sizes.length === 0) return workFrom(counted, (rows) => `${plural(rows, 'row')} produced`);
  }
  const analysis = new PlanAnalysis(readPlan(plan), { sizes: sizes.length > 0 ? new Map(sizes) : undefined });
  const amounts = analysis.operators.map((operator, index) => [at(nodes, index), analysis.workOf(operator)] as const);
  return workFrom(amounts, (total) => `estimated at ${formatNumber(total)}`);
});

export const percentOf = (share: number): string => `${Math.round(100 * share)}%`;

/** Shares alone would hide that one plan does a thousand times the work of the other. */
export function workLegend(sides: readonly PlannedSide[]): string | undefined {
  const totals = sides.flatMap((side) => {
    const { total } = workIn(side);
    return total === undefined ? [] : [`${side.title}: ${total}`];
  });
  return totals.length > 0 ? `share of the work (${totals.join('; ')})` : undefined;
}
