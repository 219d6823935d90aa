import { coerceForComparison, comparisonType } from '../../catalog/coercion.js';
import { formatValue } from '../../catalog/values/format.js';
import { numberLiteral } from '../../catalog/values/parse.js';
import { printExactLiteral, printLiteral } from '../../explain/print-literal.js';
import type { Expr, Literal } from '../../plan/expressions.js';
import { sameExpr } from '../../plan/fingerprint.js';
import { literal } from '../../plan/make-expr.js';
import { identicalType, isString, TEXT, UNKNOWN } from '../../plan/types.js';
import { transformExpr } from '../../plan/walk-expr.js';

// A quoted string takes its type from what stands beside it. So a literal needs a cast in some places and not in others.

export function writeLiteral(expr: Literal): string {
  return expr.type.kind === 'unknown' ? printLiteral({ ...expr, type: TEXT }) : printExactLiteral(expr);
}

const withType = (expr: Expr): Expr =>
  expr.kind === 'literal' && expr.value !== null && identicalType(expr.type, TEXT)
    ? { kind: 'cast', type: TEXT, operand: expr }
    : expr;

/** The literal as people write it, if comparing that with the operand gives the literal back. */
function comparedWith(operand: Expr, expr: Expr): Expr {
  if (expr.kind !== 'literal' || expr.value === null) return expr;
  const text = formatValue(expr.value, expr.type) ?? '';
  const isNumber = expr.type.kind === 'decimal' && /^-?\d+$/.test(text);
  if (!isNumber && !isString(expr.type)) return expr;
  const plain = isNumber ? numberLiteral(text) : literal(text, UNKNOWN);
  const readsBack = sameExpr(coerceForComparison(plain, comparisonType([operand.type, plain.type])), expr);
  return readsBack && operand.kind !== 'literal' ? plain : withType(expr);
}

/** The expression with its literals in the form that is shortest to print and still reads back the same. */
export function withReadableLiterals(expr: Expr): Expr {
  return transformExpr(expr, (node) => {
    switch (node.kind) {
      case 'compare':
        return { ...node, left: comparedWith(node.right, node.left), right: comparedWith(node.left, node.right) };
      case 'in-list':
        return { ...node, list: node.list.map((item) => comparedWith(node.operand, item)) };
      case 'cast':
        return { ...node, operand: withType(node.operand) };
      default:
        return node;
    }
  });
}
