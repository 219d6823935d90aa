import { defineRule } from '../optimizer/rule.js';
import { isCheap } from '../plan/cost.js';
import type { Expr } from '../plan/expressions.js';
import type { Id } from '../plan/ids.js';
import { childrenOf, transformExpr } from '../plan/walk-expr.js';

/** A lambda's body may run any number of times. */
function mostReads(expr: Expr, id: Id): number {
  if (expr.kind === 'variable') return expr.id === id ? 1 : 0;
  const reads = childrenOf(expr).reduce((sum, child) => sum + mostReads(child, id), 0);
  return expr.kind === 'lambda' && reads > 0 ? Infinity : reads;
}

/** A `With` is lazy, so its definition runs just where its first read stands. With one read, it may as well stand there. */
export const inlineCheapValues = defineRule({
  name: 'inline-cheap-values',
  description: 'Removes a With whose value is cheap or is read at most once.',
  onExpression: 'with',
  rewrite(expr) {
    const { id, definition, body } = expr;
    if (!isCheap(definition) && mostReads(body, id) > 1) return expr;
    return transformExpr(body, (node) => (node.kind === 'variable' && node.id === id ? definition : node));
  },
});
