// Operators whose work grows with the product of two sizes.
import { joinOf } from './joins.js';
import type { Operator } from './operator.js';
import type { PlanAnalysis } from './plan-analysis.js';
import { scanOf } from './scans.js';

export const pairsGrowingInputs = (join: Operator, plan: PlanAnalysis): boolean =>
  join.kind === 'join' &&
  joinOf(join).testsEveryPair &&
  join.inputs.length === 2 &&
  join.inputs.every((input) => !plan.yieldOf(input).few);

/** The leaves that a subquery reads whole, again for each row. */
export function rereadBy(subquery: Operator, plan: PlanAnalysis): Operator[] {
  if (!subquery.isSubquery || !plan.demandOn(subquery).repeats) return [];
  const readsAll = (node: Operator): boolean =>
    node.kind === 'scan' ? scanOf(node).lookup.length === 0 : node.kind === 'reader' && !plan.yieldOf(node).few;
  const isRepeated = (node: Operator): boolean => plan.demandOn(node).repeats || subquery.role.caches === true;
  return subquery.subtree.filter((node) => readsAll(node) && isRepeated(node));
}
