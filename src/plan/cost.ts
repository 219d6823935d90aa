import type { Expr } from './expressions.js';

/** Whether evaluating it again costs no more than reading a stored value back. */
export function isCheap(expr: Expr): boolean {
  switch (expr.kind) {
    case 'literal':
    case 'column':
    case 'outer':
    case 'variable':
      return true;
    default:
      return false;
  }
}
