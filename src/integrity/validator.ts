import type { ColumnRef, Expr } from '../plan/expressions.js';
import type { Id } from '../plan/ids.js';
import type { Column, Plan, Query } from '../plan/operators.js';
import { inputColumns } from '../plan/schema.js';
import { visitExpr } from '../plan/walk-expr.js';
import { expressionsOf } from '../plan/walk-plan.js';
import { subplansOf, treesOf } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type Problem, type Violation } from './check.js';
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

type Finding = Omit<Violation, 'operator'>;
type Hook<A, B, Found> = (a: A, b: B) => Found | undefined;

/** One hook of all the checks as one function, which gives the first problem and the check that found it. */
function combined<A, B, Found extends Problem>(
  checks: readonly IntegrityCheck[],
  hookOf: (check: IntegrityCheck) => Hook<A, B, Found> | undefined,
): Hook<A, B, Found & { check: string }> {
  return checks.reduceRight<Hook<A, B, Found & { check: string }>>(
    (askTheRest, check) => {
      const ask = hookOf(check);
      if (!ask) return askTheRest;
      return (a, b) => {
        const problem = ask(a, b);
        return problem ? { ...problem, check: check.name } : askTheRest(a, b);
      };
    },
    () => undefined,
  );
}

/** Remembers what has passed, so that a step costs only what it changed. */
export function validatorFor(checks: readonly IntegrityCheck[]): Validator {
  const judgeExpression = combined<Expr, undefined, Problem>(checks, (check) => check.expression);
  const judgeReference = combined(checks, (check) => check.reference);
  const judgeOperator = combined<Plan, undefined, Problem>(checks, (check) => check.operator);
  const judgeQuery = combined(checks, (check) => check.query);
  const soundPlans = new WeakSet<Plan>();
  /** With the references in each, which must be judged again wherever it moves. */
  const soundExpressions = new WeakMap<Expr, readonly ColumnRef[]>();

  const inExpression = (expr: Expr, produced: (id: Id) => Column | undefined): Finding | undefined => {
    if (expr.kind === 'column') return judgeReference(expr, produced(expr.id));
    let refs = soundExpressions.get(expr);
    if (!refs) {
      const columns: ColumnRef[] = [];
      const others: Expr[] = [];
      visitExpr(expr, (node) => (node.kind === 'column' ? columns.push(node) : others.push(node)));
      const finding = firstProblem(others, (node) => judgeExpression(node, undefined));
      if (finding) return finding;
      soundExpressions.set(expr, (refs = columns));
    }
    return firstProblem(refs, (ref) => judgeReference(ref, produced(ref.id)));
  };
  const inOperator = (operator: Plan): Violation | undefined => {
    const expressions = expressionsOf(operator);
    const produced = expressions.length > 0 ? inputColumns(operator) : undefined;
    const finding =
      (produced && firstProblem(expressions, (expr) => inExpression(expr, produced))) ??
      judgeOperator(operator, undefined);
    return finding && { ...finding, operator };
  };
  const inSubtree = (plan: Plan): Violation | undefined => {
    if (soundPlans.has(plan)) return undefined;
    const violation = firstProblem(subplansOf(plan), inSubtree) ?? inOperator(plan);
    if (!violation) soundPlans.add(plan);
    return violation;
  };
  return (query, input) => firstProblem(treesOf(query), inSubtree) ?? judgeQuery(query, input);
}
