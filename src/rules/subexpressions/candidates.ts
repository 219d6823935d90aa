import { expressionBits, expressionMask, isDeterministic } from '../../plan/contents.js';
import { isCheap } from '../../plan/cost.js';
import type { Expr } from '../../plan/expressions.js';
import { expressionKey } from '../../plan/fingerprint.js';
import { mapChildren } from '../../plan/walk-expr.js';

const OPERATOR_CALLS = ['aggregate-call', 'window-call', 'generator-call'] as const;
const NOT_REUSABLE = expressionMask(['variable', 'subquery', ...OPERATOR_CALLS]);

/** A call that its own operator computes, and so takes out of the expression that it is written in. */
export const isOperatorCall = (expr: Expr): boolean => OPERATOR_CALLS.some((kind) => expr.kind === kind);

/**
 * Whether one evaluation may serve several places. A variable has no value where the definition would sit, a subquery
 * is `share-subplans`' business, and a volatile call gives each place its own value. A stateful function is fine.
 */
export function isReusable(expr: Expr): boolean {
  return (
    !isCheap(expr) && expr.kind !== 'lambda' && (expressionBits(expr) & NOT_REUSABLE) === 0 && isDeterministic(expr)
  );
}

/** Replaces the outermost subexpressions that have one of the keys. */
export function replaceByKey(expr: Expr, replacements: ReadonlyMap<string, Expr>): Expr {
  if (isCheap(expr)) return expr;
  const replacement = isReusable(expr) ? replacements.get(expressionKey(expr)) : undefined;
  return replacement ?? mapChildren(expr, (child) => replaceByKey(child, replacements));
}
