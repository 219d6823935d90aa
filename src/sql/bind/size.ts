import { memoize } from '../../plan/collections.js';
import { LIMITS } from '../../plan/limits.js';
import type { Plan } from '../../plan/operators.js';
import { inputsOf } from '../../plan/walk-plan.js';
import { subqueriesOf } from '../../plan/walk-query.js';
import type { Located } from '../syntax.js';
import { limitError, type Scope } from './scope.js';

interface Size {
  readonly operators: number;
  readonly depth: number;
}

export const sizeOf = memoize((plan: Plan): Size => {
  let operators = 1;
  let below = 0;
  for (const child of [...inputsOf(plan), ...subqueriesOf(plan).map((subquery) => subquery.plan)]) {
    const size = sizeOf(child);
    operators += size.operators;
    below = Math.max(below, size.depth);
  }
  return { operators, depth: below + 1 };
});

/** Counts operators before they are made, so that views and CTEs that double at each link are stopped early. */
export function spend(operators: number, node: Located, scope: Scope): void {
  if ((scope.binding.operators += operators) <= LIMITS.planOperators) return;
  const message = `the plan, with its views, CTEs and aliases expanded, has more than the limit of ${LIMITS.planOperators} operators`;
  throw limitError(message, node, scope);
}

export function checkDepth(plan: Plan, node: Located, scope: Scope): void {
  if (sizeOf(plan).depth > LIMITS.nesting) throw scope.reading.tooDeep(node.at);
}
