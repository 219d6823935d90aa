import { defineRule } from '../optimizer/rule.js';
import { isDeterministic } from '../plan/contents.js';
import type { IdSource } from '../plan/ids.js';
import { and, conjuncts } from '../plan/make-expr.js';
import { filter } from '../plan/make-plan.js';
import type { Filter, Plan } from '../plan/operators.js';
import { pushCondition } from './push-filters/through-join.js';
import { throughOperator } from './push-filters/through-operator.js';

/**
 * Moves each term of a filter or join condition as far down as it can go. One step leaves filters on an operator's
 * inputs, which the top-down pass meets next. `splitTerms` holds the guards that every step shares.
 */
export const pushFilters = defineRule({
  name: 'push-filters',
  description: 'Moves each condition as close to the tables as it can safely go.',
  on: ['filter', 'join'],
  order: 'top-down',
  rewrite: (plan, { ids }) => (plan.kind === 'join' ? pushCondition(plan) : pushFilter(plan, ids)),
});

function pushFilter(top: Filter, ids: IdSource): Plan {
  let terms = conjuncts(top.condition);
  let input = top.input;
  while (input.kind === 'filter' && isDeterministic(input.condition)) {
    terms = [...conjuncts(input.condition), ...terms];
    input = input.input;
  }
  const { plan, kept } = throughOperator(input, terms, ids);
  return kept.length === terms.length ? top : filter(plan, and(kept));
}
