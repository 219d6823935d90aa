import { defineRule } from '../optimizer/rule.js';
import { costOf, isCheap } from '../plan/cost.js';
import type { Expr } from '../plan/expressions.js';
import { expressionKey } from '../plan/fingerprint.js';
import type { IdSource } from '../plan/ids.js';
import { withValue } from '../plan/make-expr.js';
import { childrenOf, mapChildren } from '../plan/walk-expr.js';
import { isOperatorCall, replaceByKey } from './subexpressions/candidates.js';
import { repeatsIn } from './subexpressions/repeats.js';

/**
 * An operator's call is taken out of the body, and would leave its reference without a definition above it. A body that
 * has a `With` was either written so or has had its turn.
 */
const rulesOut = (expr: Expr): boolean =>
  expr.kind === 'with' || isOperatorCall(expr) || childrenOf(expr).some(rulesOut);

const heightOf = (expr: Expr): number =>
  isCheap(expr) ? 0 : 1 + childrenOf(expr).reduce((most, child) => Math.max(most, heightOf(child)), 0);

/** How often one row can evaluate it: only one result of a CASE is ever computed. */
function mostEvaluations(key: string, within: Expr): number {
  if (expressionKey(within) === key) return 1;
  const count = (expr: Expr): number => mostEvaluations(key, expr);
  if (within.kind !== 'case') return childrenOf(within).reduce((sum, child) => sum + count(child), 0);
  const inConditions = within.branches.reduce((sum, { when }) => sum + count(when), 0);
  return (
    inConditions + within.branches.reduce((most, { then }) => Math.max(most, count(then)), count(within.otherwise))
  );
}

/** Of equally tall repeats the costlier wins, and then the one written first. */
function tallestRepeat(body: Expr): [key: string, expr: Expr] | undefined {
  return [...repeatsIn([body])]
    .sort(([, a], [, b]) => heightOf(b) - heightOf(a) || costOf(b) - costOf(a))
    .find(([key]) => mostEvaluations(key, body) > 1);
}

function memoized(body: Expr, ids: IdSource): Expr {
  const repeat = isCheap(body) || rulesOut(body) ? undefined : tallestRepeat(body);
  if (!repeat) return body;
  const [key, definition] = repeat;
  return withValue(ids.next(), definition, (value) => replaceByKey(body, new Map([[key, value]])));
}

/**
 * Turns the tallest repeat in each conditionally evaluated child of a CASE or COALESCE into a `With` inside that child.
 * A row that takes another branch computes nothing, and as `With` is lazy, nor does one that skips an inner branch.
 */
export const memoizeBranchSubexpressions = defineRule({
  name: 'memoize-branch-subexpressions',
  description: 'Computes once a subexpression that is repeated inside one branch of a CASE or COALESCE.',
  state: 'opt-in',
  onExpression: ['case', 'coalesce'],
  order: 'top-down',
  rewrite(expr, { ids }) {
    // The first child is always evaluated, which makes it the business of eliminate-common-subexpressions.
    let position = 0;
    return mapChildren(expr, (child) => (position++ === 0 ? child : memoized(child, ids)));
  },
});
