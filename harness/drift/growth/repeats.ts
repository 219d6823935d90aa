import type { Call } from '../../analysis/expression.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { scanOf } from '../../analysis/scans.js';
import type { Contrast, Loss } from './rule.js';
import { shorten } from '../../model/wording.js';
import { pairUp } from '../pairing.js';

/** The subqueries that run once and read no table, as `(select f())` does. */
const computedOnce = (plan: PlanAnalysis): Operator[] =>
  plan.root.subtree.filter(
    (node) => node.isSubquery && plan.demandOn(node).runs === 1 && node.all('scan').length === 0,
  );

/** Its arguments hold no column, so it could be made once. */
const isConstant = ({ whole }: Call): boolean =>
  whole.columns.length + whole.subplans.length === 0 && !whole.hasParameter;

function callsForEachRow(plan: PlanAnalysis): string[] {
  const seesFew = (node: Operator): boolean =>
    plan.rowsThrough(node).few &&
    !plan.demandOn(node).repeats &&
    !(node.kind === 'scan' && scanOf(node).lookup.length === 0);
  const once = new Set(computedOnce(plan).flatMap(({ subtree }) => subtree));
  return plan.root.subtree
    .filter((node) => !once.has(node) && !seesFew(node))
    .flatMap((node) => node.expressions('filter', 'join-filter', 'computes', 'columns'))
    .flatMap(({ calls }) => calls.filter(isConstant).map(({ whole }) => whole.text));
}

/** Calls that were made once, in a subquery of their own, and are now made for each row. */
export function callsOnceARow({ light, heavy }: Contrast): Loss[] {
  const computing = (node: Operator): string => node.subtree.flatMap((below) => below.labels('columns')).join();
  const gone = pairUp(computedOnce(light), computedOnce(heavy), computing).removed.map(computing);
  if (gone.length === 0) return [];
  const { added } = pairUp(callsForEachRow(light), callsForEachRow(heavy), String);
  return [...new Set(added)]
    .filter((call) => !added.some((outer) => outer !== call && outer.includes(call) && gone.join().includes(outer)))
    .filter((call) => gone.some((computed) => computed.includes(call)))
    .map((call) => ({
      subject: 'per-row call',
      worse: `${shorten(call, 60)} is called for each row instead of once`,
      better: `${shorten(call, 60)} is called once instead of for each row`,
    }));
}
