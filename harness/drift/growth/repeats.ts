import type { PlanNode } from '../../../src/base/tree.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { isScan, isSubquery, operatorsOfKind, scanFacts } from '../../model/plan-tree/operator-facts.js';
import { shorten } from '../../model/wording.js';
import { constantCallsIn } from '../expression-text.js';
import { pairUp } from '../pairing.js';
import type { PlanReading } from '../work/plan-reading.js';
import type { Contrast, Finding } from './finding.js';

/** The subqueries that run once and read no table, as `(select f())` does. */
const computedOnce = (plan: PlanReading): PlanNode[] =>
  nodesOf(plan.root).filter(
    (node) => isSubquery(node) && plan.demandOn(node).runs === 1 && operatorsOfKind(node, 'scan').length === 0,
  );

function callsForEachRow(plan: PlanReading): string[] {
  const seesFew = (node: PlanNode): boolean =>
    plan.rowsThrough(node).few &&
    !plan.demandOn(node).repeats &&
    !(isScan(node) && scanFacts(node).lookup.length === 0);
  const once = new Set(computedOnce(plan).flatMap(nodesOf));
  return nodesOf(plan.root)
    .filter((node) => !once.has(node) && !seesFew(node))
    .flatMap((node) => ['filter', 'join-filter', 'computes', 'columns'].flatMap((key) => valuesOf(node, key)))
    .flatMap(constantCallsIn);
}

/** Calls that were made once, in a subquery of their own, and are now made for each row. */
export function callsOnceARow({ light, heavy }: Contrast): Finding[] {
  const computing = (node: PlanNode): string =>
    nodesOf(node)
      .flatMap((below) => valuesOf(below, 'columns'))
      .join();
  const gone = pairUp(computedOnce(light), computedOnce(heavy), computing).removed.map(computing);
  if (gone.length === 0) return [];
  const { added } = pairUp(callsForEachRow(light), callsForEachRow(heavy), String);
  return [...new Set(added)]
    .filter((call) => gone.some((computed) => computed === '' || computed.includes(call)))
    .map((call) => ({
      subject: 'per-row call',
      worse: `${shorten(call, 60)} is called for each row instead of once`,
      better: `${shorten(call, 60)} is called once instead of for each row`,
    }));
}
