import { contentsOf, expressionBits, expressionMask, operatorMask, type Contents } from '../plan/contents.js';
import type { ExprKind } from '../plan/expressions.js';
import type { Plan, PlanKind, Query } from '../plan/operators.js';
import { mapChildren, type ExprMapper } from '../plan/walk-expr.js';
import { mapExpressions, type PlanMapper } from '../plan/walk-plan.js';
import { mapSubplans, mapTrees } from '../plan/walk-query.js';

type Pass = (query: Query) => Query;

type Step = (plan: Plan, descend: PlanMapper, contents: Contents) => Plan;

/** A pass that skips subtrees which hold nothing it matches, or which it has already left alone. */
function skippingPass(mayMatch: (contents: Contents) => boolean, step: Step): Pass {
  const settled = new Set<Plan>();
  const descend: PlanMapper = (plan) => {
    const contents = contentsOf(plan);
    if (!mayMatch(contents) || settled.has(plan)) return plan;
    const rewritten = step(plan, descend, contents);
    if (rewritten === plan) settled.add(plan);
    return rewritten;
  };
  return (query) => mapTrees(query, descend);
}

function returned<Node extends Plan | ReturnType<ExprMapper>>(node: Node | undefined): Node {
  // A plugin written in JavaScript can forget its `return`.
  if (node?.kind === undefined) throw new Error('rewrite must return a node: the same one, to change nothing');
  return node;
}

export function rewriteOperators(kinds: readonly PlanKind[], topDown: boolean, rewrite: PlanMapper): Pass {
  const mask = operatorMask(kinds);
  const apply: PlanMapper = (plan) => (kinds.includes(plan.kind) ? returned(rewrite(plan)) : plan);
  return skippingPass(
    ({ operators }) => (operators & mask) !== 0,
    (plan, descend) => (topDown ? mapSubplans(apply(plan), descend) : apply(mapSubplans(plan, descend))),
  );
}

export function rewriteExpressions(kinds: readonly ExprKind[], topDown: boolean, rewrite: ExprMapper): Pass {
  const mask = expressionMask(kinds);
  const apply: ExprMapper = (expr) => (kinds.includes(expr.kind) ? returned(rewrite(expr)) : expr);
  const inExpr: ExprMapper = (expr) => {
    if ((expressionBits(expr) & mask) === 0) return expr;
    return topDown ? mapChildren(apply(expr), inExpr) : apply(mapChildren(expr, inExpr));
  };
  return skippingPass(
    ({ expressions }) => (expressions & mask) !== 0,
    (plan, descend, { ownExpressions }) => {
      const below = mapSubplans(plan, descend);
      return (ownExpressions & mask) === 0 ? below : mapExpressions(below, inExpr);
    },
  );
}
