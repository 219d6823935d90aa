import { defineRule } from '../optimizer/rule.js';
import { holdsOperator, isDeterministic, planHolds } from '../plan/contents.js';
import type { Expr } from '../plan/expressions.js';
import { and, conjuncts } from '../plan/make-expr.js';
import type { Join, Plan } from '../plan/operators.js';
import { columnsById } from '../plan/schema.js';
import { mapInputs } from '../plan/walk-plan.js';
import { mapSubplans, mapSubqueries, mapTrees, withPlan } from '../plan/walk-query.js';
import { newTerms } from './analysis/filters.js';
import { FILTERED_SIDES, INTACT_SIDES, type Side } from './analysis/join-sides.js';
import { factsIn, type Bound } from './infer-filters/facts.js';
import { filtersFromDisjunctions } from './infer-filters/from-disjunctions.js';
import { boundsThroughEqualities } from './infer-filters/through-equalities.js';

/**
 * Adds to a join's condition the single-table terms that it implies, for `push-filters` to move down: `u.a = 1` from
 * `t.a = u.a` and `t.a = 1`, and each table's share of an OR across tables. An implied term changes no match that
 * counts, and those added can neither fail nor call a user's function.
 *
 * Run it once, not to a fixed point: after other rules have moved and rewritten a term, it may not recognize it.
 */
export const inferFilters = defineRule({
  name: 'infer-filters',
  description: 'Derives filters for one table from equalities with another, and from an OR across tables.',
  on: 'query',
  rewrite: (query) => mapTrees(query, (tree) => infer(inferFromDisjunctions(tree), [])),
});

/** Goes first, as a table's share of an OR may be a bound that equalities carry further. */
function inferFromDisjunctions(original: Plan): Plan {
  if (!holdsOperator(original, 'join') || !planHolds(original, 'or')) return original;
  const plan = mapSubplans(original, inferFromDisjunctions);
  return plan.kind === 'join' && isDeterministic(plan.condition)
    ? withImplied(plan, filtersFromDisjunctions(plan))
    : plan;
}

const boundsIn = (condition: Expr): Bound[] => factsIn(condition).filter((fact) => fact.kind === 'bound');

/** `above` holds the bounds that the operators above will test the plan's rows against. */
function infer(original: Plan, above: readonly Bound[]): Plan {
  if (!holdsOperator(original, 'join')) return original;
  const plan = mapSubqueries(original, (subquery) => withPlan(subquery, infer(subquery.plan, [])));
  if ((plan.kind !== 'join' && plan.kind !== 'filter') || !isDeterministic(plan.condition)) {
    return mapInputs(plan, (input) => infer(input, []));
  }
  if (plan.kind === 'join') return inferAtJoin(plan, above);
  return mapInputs(plan, (input) => infer(input, [...above, ...boundsIn(plan.condition)]));
}

function inferAtJoin(original: Join, above: readonly Bound[]): Join {
  const on = (side: Side, bounds: readonly Bound[]): Bound[] =>
    bounds.filter((bound) => columnsById(original[side]).has(bound.column));
  const inherited = INTACT_SIDES[original.type].flatMap((side) => on(side, above));
  const join = withImplied(original, boundsThroughEqualities(original, inherited));
  const inferIn = (side: Side): Plan => {
    const own = FILTERED_SIDES[join.type].includes(side) ? boundsIn(join.condition) : [];
    return infer(join[side], on(side, [...inherited, ...own]));
  };
  const left = inferIn('left');
  const right = inferIn('right');
  return left === join.left && right === join.right ? join : { ...join, left, right };
}

function withImplied(join: Join, implied: readonly Expr[]): Join {
  const added = implied.length === 0 ? implied : newTerms(implied, conjuncts(join.condition));
  return added.length === 0 ? join : { ...join, condition: and([join.condition, ...added]) };
}
