import type { Expr } from '../plan/expressions.js';
import type { Plan, Query } from '../plan/operators.js';
import { visitExpr } from '../plan/walk-expr.js';
import { expressionsOf } from '../plan/walk-plan.js';
import { subplansOf, treesOf } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type Violation } from './check.js';
import { danglingReference } from './dangling-reference.js';
import { nullability } from './nullability.js';
import { placement } from './placement.js';
import { resolved } from './resolved.js';
import { resultSchema } from './result-schema.js';
import { uniqueIds } from './unique-ids.js';
import { variableScope } from './variable-scope.js';

const ALWAYS = [danglingReference, resolved, placement, variableScope, uniqueIds, resultSchema];

export function builtinChecks(options: { readonly nullability: boolean }): IntegrityCheck[] {
  return options.nullability ? [...ALWAYS, nullability] : ALWAYS;
}

/** The first violation in a query. `input` is the query before any rule ran. */
export type Validator = (query: Query, input: Query) => Violation | undefined;

/** Remembers the subtrees that passed, so that a step costs only what it changed. */
export function validatorFor(checks: readonly IntegrityCheck[]): Validator {
  const passed = new WeakSet<Plan>();

  const inOperator = (operator: Plan): Violation | undefined => {
    const nodes: Expr[] = [];
    const collect = (node: Expr): number => nodes.push(node);
    for (const expr of expressionsOf(operator)) visitExpr(expr, collect);
    return firstProblem(checks, (check) => {
      const problem = check.operator?.(operator, nodes);
      return problem && { ...problem, operator, check: check.name };
    });
  };
  const inSubtree = (plan: Plan): Violation | undefined => {
    if (passed.has(plan)) return undefined;
    const violation = firstProblem(subplansOf(plan), inSubtree) ?? inOperator(plan);
    if (!violation) passed.add(plan);
    return violation;
  };

  return (query, input) =>
    firstProblem(treesOf(query), inSubtree) ??
    firstProblem(checks, (check) => {
      const problem = check.query?.(query, input);
      return problem && { ...problem, check: check.name };
    });
}
