import type {
  Branch,
  Case,
  Coalesce,
  ColumnRef,
  Comparator,
  Compare,
  Expr,
  Frame,
  IsNull,
  Literal,
  Not,
  Variable,
  With,
} from './expressions.js';
import type { Id } from './ids.js';
import { isNullable } from './nullability.js';
import type { Column } from './operators.js';
import { BOOLEAN, type SqlType } from './types.js';
import type { Value } from './values.js';

export const literal = (value: Value, type: SqlType): Literal => ({ kind: 'literal', value, type });

export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);

export const isTrue = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === true;
export const isFalse = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === false;
export const isNullLiteral = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === null;

/** The one way to make a reference: from a column of the child's schema, so that it declares what the child produces. */
export const refTo = ({ id, type, nullable }: Column): ColumnRef => ({ kind: 'column', type, id, nullable });

export function compare(op: Comparator, left: Expr, right: Expr): Compare {
  return { kind: 'compare', type: BOOLEAN, op, left, right };
}

export const not = (operand: Expr): Not => ({ kind: 'not', type: BOOLEAN, operand });
export const isNull = (operand: Expr): IsNull => ({ kind: 'is-null', type: BOOLEAN, operand, negated: false });
export const isNotNull = (operand: Expr): IsNull => ({ kind: 'is-null', type: BOOLEAN, operand, negated: true });

export function conjuncts(expr: Expr): readonly Expr[] {
  if (expr.kind === 'and') return expr.args.flatMap(conjuncts);
  return isTrue(expr) ? [] : [expr];
}

export function disjuncts(expr: Expr): readonly Expr[] {
  if (expr.kind === 'or') return expr.args.flatMap(disjuncts);
  return isFalse(expr) ? [] : [expr];
}

/** A flat conjunction in the given order: TRUE for none, the term itself for one. */
export function and(terms: readonly Expr[]): Expr {
  const args = terms.flatMap(conjuncts);
  return args.length > 1 ? { kind: 'and', type: BOOLEAN, args } : (args[0] ?? TRUE);
}

export function or(terms: readonly Expr[]): Expr {
  const args = terms.flatMap(disjuncts);
  return args.length > 1 ? { kind: 'or', type: BOOLEAN, args } : (args[0] ?? FALSE);
}

export function caseWhen(branches: readonly Branch[], otherwise: Expr, type: SqlType): Case {
  return { kind: 'case', type, branches, otherwise };
}

export const coalesce = (args: readonly Expr[], type: SqlType): Coalesce => ({ kind: 'coalesce', type, args });

/** Evaluates `definition` at most once, however often the body reads it. */
export function withValue(id: Id, definition: Expr, makeBody: (value: Variable) => Expr): With {
  const body = makeBody({ kind: 'variable', type: definition.type, id, nullable: isNullable(definition) });
  return { kind: 'with', type: body.type, id, definition, body };
}

export const DEFAULT_FRAME: Frame = { unit: 'range', start: { kind: 'unbounded' }, end: { kind: 'current' } };

/** `a op b` is `b COMMUTED[op] a`. */
export const COMMUTED = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  'is distinct from': 'is distinct from',
  'is not distinct from': 'is not distinct from',
} as const;

/** `NOT (a op b)` is `a NEGATED[op] b`. */
export const NEGATED = {
  '=': '<>',
  '<>': '=',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  'is distinct from': 'is not distinct from',
  'is not distinct from': 'is distinct from',
} as const;
