import type { Expr } from '../plan/expressions.js';
import type { Plan } from '../plan/operators.js';
import { subplansOf } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type Problem } from './check.js';

const HOMES = {
  'aggregate-call': { kind: 'aggregate', what: 'aggregate', where: 'an Aggregate' },
  'window-call': { kind: 'window', what: 'window function', where: 'a Window' },
  'generator-call': { kind: 'generate', what: 'generator', where: 'a Generate' },
};

function misplaced(expr: Expr, plan: Plan, nodes: readonly Expr[]): Problem | undefined {
  switch (expr.kind) {
    case 'aggregate-call':
    case 'window-call':
    case 'generator-call': {
      const { kind, what, where } = HOMES[expr.kind];
      if (plan.kind === kind && 'calls' in plan && plan.calls.some((call) => call.expr === expr)) return undefined;
      return { message: `${what} ${expr.fn.name} may only be one of the calls of ${where}` };
    }
    case 'lambda':
      if (nodes.some((node) => node.kind === 'call' && node.args.includes(expr))) return undefined;
      return { message: 'a lambda may only be the argument of a function' };
    default:
      return undefined;
  }
}

function foreignCall(plan: Plan): Problem | undefined {
  if (!('calls' in plan)) return undefined;
  const call = plan.calls.find(({ expr }) => HOMES[expr.kind]?.kind !== plan.kind);
  return call && { column: call.id, message: `is a ${call.expr.kind}, which this operator cannot compute` };
}

/** Aggregates, window functions, generators, lambdas and the result stand only where they belong. */
export const placement: IntegrityCheck = {
  name: 'placement',
  operator(plan, nodes) {
    if (subplansOf(plan).some((below) => below.kind === 'result')) return { message: 'a Result may only be the root' };
    return firstProblem(nodes, (expr) => misplaced(expr, plan, nodes)) ?? foreignCall(plan);
  },
};
