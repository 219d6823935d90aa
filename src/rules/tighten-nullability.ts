import { defineRule } from '../optimizer/rule.js';
import type { Expr } from '../plan/expressions.js';
import { refTo } from '../plan/make-expr.js';
import { inputColumn } from '../plan/schema.js';
import { mapChildren } from '../plan/walk-expr.js';
import { mapExpressions } from '../plan/walk-plan.js';

/**
 * Once an outer join has become an inner one, the references above it still claim that they may be NULL, which keeps
 * null checks alive. This takes the claim back. It never widens one: that would hide what the nullability check looks for.
 */
export const tightenNullability = defineRule({
  name: 'tighten-nullability',
  description: 'Declares a reference NOT NULL once its input can no longer return NULL.',
  on: ['filter', 'project', 'join', 'aggregate', 'window', 'generate', 'sort', 'result'],
  rewrite: (plan) => {
    const tighten = (expr: Expr): Expr => {
      if (expr.kind !== 'column') return mapChildren(expr, tighten);
      const column = expr.nullable ? inputColumn(plan, expr.id) : undefined;
      return column?.nullable === false ? refTo({ ...column, type: expr.type }) : expr;
    };
    return mapExpressions(plan, tighten);
  },
});
