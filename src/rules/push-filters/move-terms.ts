import { holds, isDeterministic } from '../../plan/contents.js';
import type { Expr } from '../../plan/expressions.js';
import { and, conjuncts } from '../../plan/make-expr.js';
import { filter } from '../../plan/make-plan.js';
import type { Plan } from '../../plan/operators.js';
import { newTerms } from '../analysis/filters.js';
import { needsItsGuards } from '../analysis/terms.js';

/** An operator that has taken some terms in, and the terms that must still be tested above it. */
export interface Pushed {
  readonly plan: Plan;
  readonly kept: readonly Expr[];
}

/** Whether the place that terms move to has values that never reach the place they come from. */
export type Exposure = 'same-rows' | 'more-rows';

/** It runs its plan again for each row, so it is best left where the joins have thinned the rows out. */
const holdsCorrelatedSubquery = (term: Expr): boolean => holds(term, 'subquery') && holds(term, 'outer');

/**
 * Picks the terms to move, out of those that `fits` accepts. Nothing moves from the first volatile term on.
 * A term that may fail moves only where it meets the same rows, and only along with all the terms that guard it.
 */
export function splitTerms(
  terms: readonly Expr[],
  exposure: Exposure,
  fits: (term: Expr) => boolean,
): [moved: Expr[], kept: Expr[]] {
  const moved: Expr[] = [];
  const kept: Expr[] = [];
  let pastVolatile = false;
  for (const term of terms) {
    pastVolatile ||= !isDeterministic(term);
    const unguarded = needsItsGuards(term) && (exposure === 'more-rows' || kept.length > 0);
    (pastVolatile || unguarded || holdsCorrelatedSubquery(term) || !fits(term) ? kept : moved).push(term);
  }
  return [moved, kept];
}

/** Tests the terms on the plan's rows, after any filter that it already ends in. */
export function withTerms(plan: Plan, terms: readonly Expr[]): Plan {
  if (terms.length === 0) return plan;
  if (plan.kind !== 'filter' || !isDeterministic(plan.condition)) return filter(plan, and(terms));
  return filter(plan.input, and([plan.condition, ...newTerms(terms, conjuncts(plan.condition))]));
}
