import { isCheap } from '../../plan/cost.js';
import type { Expr } from '../../plan/expressions.js';
import { expressionKey } from '../../plan/fingerprint.js';
import { childrenOf } from '../../plan/walk-expr.js';
import { isReusable } from './candidates.js';

/**
 * The reusable subexpressions that are written more than once, by key, in the order of their first appearance. The parts
 * of a repeat are counted once, so `g(x)` is no repeat merely because `f(g(x))` is.
 */
export function repeatsIn(exprs: readonly Expr[]): Map<string, Expr> {
  const seen = new Map<string, { readonly expr: Expr; isRepeat: boolean }>();
  const visit = (expr: Expr): void => {
    if (isCheap(expr)) return;
    if (isReusable(expr)) {
      const earlier = seen.get(expressionKey(expr));
      if (earlier) return void (earlier.isRepeat = true);
      seen.set(expressionKey(expr), { expr, isRepeat: false });
    }
    childrenOf(expr).forEach(visit);
  };
  exprs.forEach(visit);
  return new Map([...seen].flatMap(([key, { expr, isRepeat }]) => (isRepeat ? [[key, expr]] : [])));
}
