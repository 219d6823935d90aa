import type { Expr, With } from '../../plan/expressions.js';
import type { Id } from '../../plan/ids.js';

/** Names the columns and variables that are taken to be NULL. */
type Nulls = (id: Id) => boolean;

/** Whether the condition cannot be TRUE when all of the given columns are NULL. */
export function rejectsNulls(condition: Expr, nulls: Nulls): boolean {
  switch (condition.kind) {
    case 'and':
      return condition.args.some((arg) => rejectsNulls(arg, nulls));
    case 'or':
      return condition.args.every((arg) => rejectsNulls(arg, nulls));
    case 'is-null':
      return condition.negated && yieldsNull(condition.operand, nulls);
    case 'not': {
      const { operand } = condition;
      return yieldsNull(operand.kind === 'is-null' && !operand.negated ? operand.operand : operand, nulls);
    }
    case 'subquery':
      // FALSE rather than NULL over no rows, which is why it does not count under NOT.
      return condition.operands.some((operand) => yieldsNull(operand, nulls));
    case 'with':
      return rejectsNulls(condition.body, nullsInside(condition, nulls));
    default:
      return yieldsNull(condition, nulls);
  }
}

function nullsInside(expr: With, nulls: Nulls): Nulls {
  return yieldsNull(expr.definition, nulls) ? (id) => id === expr.id || nulls(id) : nulls;
}

function yieldsNull(expr: Expr, nulls: Nulls): boolean {
  const isNull = (child: Expr): boolean => yieldsNull(child, nulls);
  switch (expr.kind) {
    case 'column':
    case 'variable':
      return nulls(expr.id);
    case 'call':
      return (expr.fn.nulls === 'propagates' || expr.fn.nulls === 'strict') && expr.args.some(isNull);
    case 'cast':
    case 'not':
    case 'in-list':
      return isNull(expr.operand);
    case 'compare':
      if (expr.op === 'is distinct from' || expr.op === 'is not distinct from') return false;
      return isNull(expr.left) || isNull(expr.right);
    case 'and':
    case 'or':
    case 'coalesce':
      return expr.args.every(isNull);
    case 'with':
      return yieldsNull(expr.body, nullsInside(expr, nulls));
    case 'literal':
    case 'outer':
    case 'is-null':
    case 'case':
    case 'subquery':
    case 'lambda':
    case 'aggregate-call':
    case 'window-call':
    case 'generator-call':
      return false;
  }
}
