import { callSyntax, castSyntax } from '../make-syntax.js';
import type { SnippetPass } from '../snippet-pass.js';
import type { CallSyntax, Syntax } from '../syntax.js';

/** The types that a function of their name casts to. */
const CAST_FUNCTIONS = /^(bigint|boolean|decimal|double|float|int|smallint|string|timestamp)$/;

function castTo(name: string, operand: Syntax, at: number): Syntax {
  if (name !== 'decimal') return castSyntax(operand, name === 'float' ? 'real' : name, at);
  return { kind: 'cast', at, operand, type: { at, name, modifiers: [10, 0], isArray: false } };
}

/** With three arguments, the first of these is a unit of time. */
const BY_UNIT = /^(?:date_?|timestamp)(add|diff)$/;
const UNITS = /^(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)$/;

function byUnit(action: string, { at, args: [first, ...rest] }: CallSyntax, reading: SnippetPass): Syntax {
  const unit = first?.kind === 'name' ? first.parts.join('.') : '';
  if (!UNITS.test(unit)) throw reading.error('expected a unit of time here, such as DAY or MONTH', first?.at ?? at);
  const moments = rest.map((arg, index) => (action === 'add' && index === 0 ? arg : castSyntax(arg, 'timestamp', at)));
  return callSyntax(`timestamp_${action}`, [{ kind: 'string', at, value: unit }, ...moments], at);
}

/** Spells out the calls of Spark that only abbreviate a cast or another function. */
export function withoutShorthand(call: CallSyntax, reading: SnippetPass): Syntax {
  const { name, at, args } = call;
  const [arg] = args;
  const action = args.length === 3 ? BY_UNIT.exec(name)?.[1] : undefined;
  if (action) return byUnit(action, call, reading);
  if (name === 'grouping_id') return castSyntax({ ...call, name: 'grouping', star: !arg }, 'bigint', at);
  // The second argument asks for the lowest of the values that tie, which is what the catalog's gives.
  if (name === 'mode' && args[1]?.kind === 'boolean') return { ...call, args: args.slice(0, 1) };
  // Spark promises only a count near this one.
  if (name === 'approx_count_distinct' && arg) return { ...call, name: 'count', distinct: true, args: [arg] };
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
  return CAST_FUNCTIONS.test(name) && !call.over && !call.filter && !call.order ? castTo(name, arg, at) : call;
}
