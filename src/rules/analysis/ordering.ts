import type { AggregateCall, WindowCall } from '../../plan/expressions.js';
import type { Plan } from '../../plan/operators.js';
import { isFloat } from '../../plan/types.js';

/** Whether the plan's rows come in an order that a sort gave them. */
export function isOrdered(plan: Plan): boolean {
  if (plan.kind === 'project' || plan.kind === 'filter' || plan.kind === 'limit') return isOrdered(plan.input);
  return plan.kind === 'sort';
}

/** Whether the call can give another result when its rows come in another order. Floats round as they are added up. */
export function dependsOnOrder(call: AggregateCall | WindowCall): boolean {
  if (call.fn.orderSensitive || (call.fn.kind === 'aggregate' && isFloat(call.type))) return true;
  return call.kind === 'window-call' && call.frame.unit === 'rows';
}
