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

/** The terms of nested ANDs, or ORs, without those that decide nothing. The same list when it is flat already. */
function flattened(terms: readonly Expr[], kind: 'and' | 'or'): readonly Expr[] {
  const isNeutral = kind === 'and' ? isTrue : isFalse;
  if (!terms.some((term) => term.kind === kind || isNeutral(term))) return terms;
  const flat: Expr[] = [];
  const add = (term: Expr): void => {
    if (term.kind === kind) term.args.forEach(add);
    else if (!isNeutral(term)) flat.push(term);
  };
  terms.forEach(add);
  return flat;
}

export const conjuncts = (expr: Expr): readonly Expr[] => flattened(expr.kind === 'and' ? expr.args : [expr], 'and');
export const disjuncts = (expr: Expr): readonly Expr[] => flattened(expr.kind === 'or' ? expr.args : [expr], 'or');

/** A flat conjunction in the given order: TRUE for none, the term itself for one. */
export function and(terms: readonly Expr[]): Expr {
  const args = flattened(terms, 'and');
  return args.length > 1 ? { kind: 'and', type: BOOLEAN, args: args.slice() } : (args[0] ?? TRUE);
}

export function or(terms: readonly Expr[]): Expr {
  const args = flattened(terms, 'or');
  return args.length > 1 ? { kind: 'or', type: BOOLEAN, args: args.slice() } : (args[0] ?? FALSE);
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
