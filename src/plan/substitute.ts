import { holds, planHolds } from './contents.js';
import type { Expr, Variable } from './expressions.js';
import type { Id } from './ids.js';
import { refTo } from './make-expr.js';
import { isNullable } from './nullability.js';
import type { Plan } from './operators.js';
import { columnsById } from './schema.js';
import { childrenOf, mapChildren, transformExpr } from './walk-expr.js';
import { mapExpressions, mapInputs } from './walk-plan.js';
import { withPlan } from './walk-query.js';

/** What to put in place of a column, or nothing to keep it. */
export type Substitution = (id: Id) => Expr | undefined;

/** The expression as a subquery of its operator would write it. */
export function asOuter(expr: Expr): Expr {
  return transformExpr(expr, (node) => (node.kind === 'column' ? { ...node, kind: 'outer' } : node));
}

/** A `With` whose definition has come to be nullable must not go on declaring its value not null. */
function redeclared(expr: Expr): Expr {
  if (expr.kind !== 'with' || !isNullable(expr.definition)) return expr;
  const claimsNotNull = (node: Expr): node is Variable =>
    node.kind === 'variable' && node.id === expr.id && !node.nullable;
  const holdsClaim = (node: Expr): boolean => claimsNotNull(node) || childrenOf(node).some(holdsClaim);
  if (!holdsClaim(expr.body)) return expr;
  const body = transformExpr(expr.body, (node) =>
    claimsNotNull(node) ? { ...node, nullable: true } : redeclared(node),
  );
  return { ...expr, body };
}

/**
 * Replaces references to columns, also where a subquery reads them as outer references. A replacement that defines
 * ids of its own must be copied with fresh ones if it can land in more than one place.
 */
export function substitute(expr: Expr, replacement: Substitution): Expr {
  const descend = (node: Expr): Expr => {
    if (node.kind === 'column' || node.kind === 'outer') return replacement(node.id) ?? node;
    const mapped = mapChildren(node, descend);
    if (mapped.kind === 'subquery') return withPlan(mapped, substituteOuter(mapped.plan, replacement));
    return mapped === node ? node : redeclared(mapped);
  };
  return descend(expr);
}

/** Replaces the outer references in a subquery's plan. The replacements are written as the outer operator sees them. */
function substituteOuter(plan: Plan, replacement: Substitution): Plan {
  const inExpr = (expr: Expr): Expr => {
    if (!holds(expr, 'outer')) return expr;
    if (expr.kind === 'outer') {
      const replaced = replacement(expr.id);
      return replaced ? asOuter(replaced) : expr;
    }
    const mapped = mapChildren(expr, inExpr);
    return mapped.kind === 'subquery' ? withPlan(mapped, inPlan(mapped.plan)) : redeclared(mapped);
  };
  const inPlan = (node: Plan): Plan =>
    planHolds(node, 'outer') ? mapExpressions(mapInputs(node, inPlan), inExpr) : node;
  return inPlan(plan);
}

/**
 * The expression as it must read on top of these inputs: each reference to one of their columns is made anew from
 * their schemas. Use it when moving an expression, above an outer join or out of a subquery for instance.
 */
export function rebind(expr: Expr, ...inputs: readonly Plan[]): Expr {
  return substitute(expr, (id) => {
    for (const input of inputs) {
      const column = columnsById(input).get(id);
      if (column) return refTo(column);
    }
    return undefined;
  });
}
