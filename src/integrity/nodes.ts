import { operatorHolds } from '../plan/contents.js';
import type { ExprKind, ExprOf } from '../plan/expressions.js';
import type { Plan } from '../plan/operators.js';
import { visitExpr } from '../plan/walk-expr.js';
import { expressionsOf } from '../plan/walk-plan.js';

/** The nodes of one kind in an operator's own expressions. */
export function nodesIn<Kind extends ExprKind>(plan: Plan, kind: Kind): ExprOf<Kind>[] {
  const nodes: ExprOf<Kind>[] = [];
  if (!operatorHolds(plan, kind)) return nodes;
  for (const expr of expressionsOf(plan))
    visitExpr(expr, (node) => node.kind === kind && nodes.push(node as ExprOf<Kind>));
  return nodes;
}
