import { castSyntax } from '../make-syntax.js';
import type { CallSyntax, Syntax } from '../syntax.js';

/** The types that a function of their name casts to. */
const CAST_FUNCTIONS = /^(bigint|boolean|double|int|smallint|string|timestamp)$/;

/** Spells out the calls of Spark that only abbreviate a cast or another aggregate. */
export function withoutShorthand(call: CallSyntax): Syntax {
  const { name, at, args } = call;
  const [arg] = args;
  if (name === 'percentile' && args.length === 2) return { ...call, name: 'percentile_cont' };
  if (!arg || args.length > 1 || call.distinct) return call;
  if (name === 'median') return { ...call, name: 'percentile_cont', args: [arg, { kind: 'number', at, text: '0.5' }] };
  if (name === 'count_if') {
    return {
      ...call,
      name: 'count',
      args: [{ kind: 'case', at, branches: [{ when: arg, then: { kind: 'boolean', at, value: true } }] }],
    };
  }
  return CAST_FUNCTIONS.test(name) && !call.over && !call.filter && !call.order ? castSyntax(arg, name, at) : call;
}
