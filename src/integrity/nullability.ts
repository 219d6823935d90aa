import type { ColumnRef, Expr, OuterRef, With } from '../plan/expressions.js';
import { isNullable } from '../plan/nullability.js';
import type { Plan } from '../plan/operators.js';
import { outerColumns } from '../plan/references.js';
import { inputColumn } from '../plan/schema.js';
import { visitExpr } from '../plan/walk-expr.js';
import { expressionsOf } from '../plan/walk-plan.js';
import { visitPlan } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type Problem } from './check.js';
import { judgeSharedColumns } from './shared-columns.js';

const narrowed = (producer: string): string => `is declared not nullable, but ${producer} can produce NULL`;

/** A reference to an id that no input produces is not this check's to judge. */
function narrowedReference(ref: ColumnRef | OuterRef, plan: Plan): Problem | undefined {
  return !ref.nullable && inputColumn(plan, ref.id)?.nullable
    ? { column: ref.id, message: narrowed('its input') }
    : undefined;
}

function outerReferencesIn(subplan: Plan): OuterRef[] {
  const refs: OuterRef[] = [];
  if (outerColumns(subplan).size === 0) return refs;
  visitPlan(subplan, (operator) => {
    for (const expr of expressionsOf(operator)) visitExpr(expr, (node) => node.kind === 'outer' && refs.push(node));
  });
  return refs;
}

function narrowedValue({ id, definition }: With, plan: Plan, nodes: readonly Expr[]): Problem | undefined {
  const claimsNotNull = nodes.some((node) => node.kind === 'variable' && node.id === id && !node.nullable);
  return claimsNotNull && isNullable(definition, (ref) => inputColumn(plan, ref.id)?.nullable ?? ref.nullable)
    ? { message: `a With value ${narrowed('its definition')}` }
    : undefined;
}

function inExpression(expr: Expr, plan: Plan, nodes: readonly Expr[]): Problem | undefined {
  switch (expr.kind) {
    case 'column':
      return narrowedReference(expr, plan);
    case 'subquery':
      return firstProblem(outerReferencesIn(expr.plan), (ref) => narrowedReference(ref, plan));
    case 'with':
      return narrowedValue(expr, plan, nodes);
    default:
      return undefined;
  }
}

function narrowedValuesColumn(plan: Plan): Problem | undefined {
  if (plan.kind !== 'values') return undefined;
  const column = plan.columns.find(
    ({ nullable }, index) => !nullable && plan.rows.some((row) => row[index] && isNullable(row[index])),
  );
  return column && { column: column.id, message: narrowed('a row') };
}

/**
 * Nothing declares a value not nullable when its producer can return NULL. Such a plan returns the right rows until a
 * later rule trusts the declaration. Declaring wider is safe. An array's elements have no declared nullability.
 */
export const nullability: IntegrityCheck = {
  name: 'nullability',
  operator: (plan, nodes) =>
    firstProblem(nodes, (expr) => inExpression(expr, plan, nodes)) ?? narrowedValuesColumn(plan),
  query: (query) =>
    judgeSharedColumns(query, (read, produced) =>
      !read.nullable && produced?.nullable ? narrowed('the shared subplan') : undefined,
    ),
};
