import { resolveCall } from '../../src/catalog/resolve.js';
import type { RuleContext } from '../../src/optimizer/rule.js';
import { InputError } from '../../src/plan/errors.js';
import type { Call, Expr } from '../../src/plan/expressions.js';

/** A call of a scalar function, or of an operator by its symbol, with its arguments cast as SQL would cast them. */
export function callFunction({ functions }: RuleContext, name: string, args: readonly Expr[]): Call {
  const { fn, ...call } = resolveCall(functions, name, args);
  if (fn.kind !== 'scalar') throw new InputError(`${name} is not a scalar function`);
  return { kind: 'call', fn, ...call };
}
