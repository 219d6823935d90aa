import type { Expr } from '../plan/expressions.js';
import type { Value } from '../plan/values.js';
import { createContext, environmentOf } from './create-context.js';
import { Meter } from './meter.js';
import { seededRandom } from './random.js';

/** A value that takes more than this is too big to belong in a plan. */
const WORK_LIMIT = 100_000;

/** The value of an expression that reads no column. It raises an `EvaluationError` or `LimitError` if it has none. */
export function evaluateConstant(expr: Expr): Value {
  const meter = new Meter(WORK_LIMIT);
  return createContext({ meter, environment: environmentOf(meter, seededRandom('')) }).expression(expr)();
}
