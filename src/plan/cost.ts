import { derived } from './derived.js';
import type { Expr } from './expressions.js';
import { areComparable, isInteger, typeName } from './types.js';
import { childrenOf } from './walk-expr.js';

/** Whether evaluating it again costs no more than reading a stored value back. */
export function isCheap(expr: Expr): boolean {
  switch (expr.kind) {
    case 'literal':
    case 'column':
    case 'outer':
    case 'variable':
      return true;
    case 'cast': {
      const keepsValue = isInteger(expr.type) || typeName(expr.type) === 'text';
      return keepsValue && areComparable(expr.operand.type, expr.type) && isCheap(expr.operand);
    }
    default:
      return false;
  }
}

/** A rough price of one evaluation, in additions. */
export function costOf(expr: Expr): number {
  if (isCheap(expr)) return 0;
  return childrenOf(expr).reduce((sum, child) => sum + costOf(child), expr.kind === 'call' ? expr.fn.cost : 1);
}

/** How many nodes it has, not counting those in the plans of its subqueries. */
export const sizeOf: (expr: Expr) => number = derived((expr: Expr) =>
  childrenOf(expr).reduce((sum, child) => sum + sizeOf(child), 1),
);
