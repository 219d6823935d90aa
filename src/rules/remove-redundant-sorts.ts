import { defineRule } from '../optimizer/rule.js';
import { isDeterministicOperator } from '../plan/contents.js';
import type { Plan } from '../plan/operators.js';
import { mapInputs } from '../plan/walk-plan.js';
import { dependsOnOrder, isOrdered } from './analysis/ordering.js';

/**
 * A join, a set operation, another sort and most aggregates keep nothing of their input's order. A sort below one is
 * wasted, unless a limit between the two picks its rows by it, or a volatile call meets the rows in that order.
 */
export const removeRedundantSorts = defineRule({
  name: 'remove-redundant-sorts',
  description: 'Drops a sort whose order nothing can observe.',
  on: ['join', 'set', 'sort', 'aggregate'],
  rewrite: (plan) => {
    if (plan.kind === 'aggregate' && plan.calls.some((call) => dependsOnOrder(call.expr))) return plan;
    return withUnsortedInputs(plan);
  },
});

function withUnsortedInputs(plan: Plan): Plan {
  const rewritten = mapInputs(plan, unsorted);
  return rewritten === plan || isDeterministicOperator(plan) ? rewritten : plan;
}

function unsorted(plan: Plan): Plan {
  if (!isOrdered(plan) || plan.kind === 'limit') return plan;
  if (plan.kind !== 'sort') return withUnsortedInputs(plan);
  return isDeterministicOperator(plan) ? plan.input : plan;
}
