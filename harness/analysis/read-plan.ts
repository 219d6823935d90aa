import { memoize } from '../../src/base/collections.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { PlanConventions } from '../model/conventions/conventions.js';
import { KNOWN_CONVENTIONS, rolesByName } from '../model/conventions/roles.js';
import { nodesOf } from '../model/plan-tree/nodes.js';
import { Operator } from './operator.js';

const UNKNOWN: PlanConventions = { operators: [] };

/** Those of the known engine whose own names a plan has most of. */
export function likeliestConventions(...plans: readonly PlanNode[]): PlanConventions {
  const names = new Set(plans.flatMap(nodesOf).map(({ operator }) => operator));
  const fit = (conventions: PlanConventions): number =>
    [...names].filter((name) => rolesByName(conventions).has(name)).length;
  return KNOWN_CONVENTIONS.reduce((best, other) => (fit(other) > fit(best) ? other : best), UNKNOWN);
}

/** The root operator of a plan. */
export const readPlan = (plan: PlanNode, conventions = likeliestConventions(plan)): Operator =>
  new Operator(plan, conventions);

const definitionsUnder = memoize(
  (root: Operator) =>
    new Map(root.subtree.filter((one) => one.has('defines')).map((one) => [one.label('defines'), one])),
);

const rootOf = (operator: Operator): Operator => (operator.parent ? rootOf(operator.parent) : operator);

/** The root of the shared subplan that a reader reads. */
export const definitionOf = (reader: Operator): Operator | undefined =>
  reader.kind === 'reader' ? definitionsUnder(rootOf(reader)).get(reader.label('reads')) : undefined;

/** Derives a figure of each operator from those of what feeds it. A recursive subplan reads itself, and gets `seed`. */
export function derivedUpward<T extends NonNullable<unknown>>(
  seed: (operator: Operator) => T,
  derive: (operator: Operator, feeders: readonly Operator[]) => T,
): (operator: Operator) => T {
  const known = new WeakMap<Operator, T>();
  return (operator) => {
    let derived = known.get(operator);
    if (derived !== undefined) return derived;
    known.set(operator, seed(operator));
    const definition = definitionOf(operator);
    known.set(operator, (derived = derive(operator, definition ? [definition] : operator.inputs)));
    return derived;
  };
}
