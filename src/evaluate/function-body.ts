import type { Expr } from '../plan/expressions.js';
import type { Environment, Implementation } from '../plan/functions.js';
import type { Column } from '../plan/operators.js';
import { once } from './context.js';
import { createContext } from './create-context.js';
import { Meter } from './meter.js';

const COMPILING_WORK = 1000;

/** A body's own operators and calls are not counted, but the work of running it is charged to its caller. */
class BodyMeter extends Meter {
  constructor(private readonly caller: Environment) {
    super(Infinity);
  }

  override spend(work: number): void {
    this.caller.spend(work);
  }
}

/** A SQL function, whose body reads its parameters as columns. */
export function compileFunctionBody(
  parameters: readonly Column[],
  body: Expr,
  environment: Environment,
): Implementation {
  // Compiled at the first call, and for a price: functions that each call the last twice double at every level.
  const compiled = once(() => {
    environment.spend(COMPILING_WORK);
    const context = createContext({ meter: new BodyMeter(environment), environment });
    return { cells: parameters.map(({ id }) => context.cell(id)), evaluate: context.expression(body) };
  });
  return (...args) => {
    const { cells, evaluate } = compiled();
    environment.spend(1);
    cells.forEach((cell, index) => (cell.value = args[index] ?? null));
    return evaluate();
  };
}
