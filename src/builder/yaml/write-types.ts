import { coerceForComparison, comparisonType, findCommonType } from '../../catalog/coercion.js';
import { formatValue } from '../../catalog/values/format.js';
import { numberLiteral } from '../../catalog/values/parse.js';
import { printExactLiteral, printLiteral } from '../../explain/print-literal.js';
import type { Expr, Literal } from '../../plan/expressions.js';
import { sameExpr } from '../../plan/fingerprint.js';
import type { ScalarFunction } from '../../plan/functions.js';
import { isNullLiteral, literal } from '../../plan/make-expr.js';
import { identicalType, isString, TEXT, typeName, UNKNOWN } from '../../plan/types.js';
import { transformExpr } from '../../plan/walk-expr.js';

// SQL leaves types to context: a quoted string takes that of what stands beside it, and a CASE that of its branches.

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

/** Only for printing: the reader takes `typed(…)` as a form, not as a call. */
const TYPED: ScalarFunction = {
  kind: 'scalar',
  name: 'typed',
  volatility: 'immutable',
  nulls: 'propagates',
  cost: 0,
  implement: () => (value) => value,
};

function keepingType(expr: Expr, results: readonly Expr[]): Expr {
  const implied = findCommonType(results.map(({ type }) => type));
  if (implied && identicalType(implied, expr.type)) return expr;
  return { kind: 'call', type: expr.type, fn: TYPED, args: [expr, literal(typeName(expr.type), TEXT)] };
}

/** The expression in the form that is shortest to print and still reads back with the same types. */
export function printable(expr: Expr): Expr {
  return transformExpr(expr, (node) => {
    switch (node.kind) {
      case 'compare':
        return { ...node, left: comparedWith(node.right, node.left), right: comparedWith(node.left, node.right) };
      case 'in-list':
        return { ...node, list: node.list.map((item) => comparedWith(node.operand, item)) };
      case 'cast':
        return { ...node, operand: withType(node.operand) };
      case 'case': {
        const otherwise = isNullLiteral(node.otherwise) ? literal(null, UNKNOWN) : node.otherwise;
        return keepingType(node, [...node.branches.map(({ then }) => then), otherwise]);
      }
      case 'coalesce':
        return keepingType(node, node.args);
      default:
        return node;
    }
  });
}
