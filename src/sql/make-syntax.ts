import type { Ordering } from '../plan/expressions.js';
import type { SnippetPass } from './snippet-pass.js';
import type { CallSyntax, QuerySyntax, Syntax } from './syntax.js';

const ORDERINGS: ReadonlySet<string> = new Set<Ordering>(['=', '<>', '<', '<=', '>', '>=']);

export const isOrdering = (op: string): op is Ordering => ORDERINGS.has(op);

export const callSyntax = (name: string, args: readonly Syntax[], at: number): CallSyntax => ({
  kind: 'call',
  at,
  name,
  args,
});

export const negatedIf = (negated: boolean, operand: Syntax): Syntax =>
  negated ? { kind: 'not', at: operand.at, operand } : operand;

export function infix(op: string, left: Syntax, right: Syntax, at: number): Syntax {
  return isOrdering(op) ? { kind: 'compare', at, op, left, right } : { kind: 'operator', at, op, args: [left, right] };
}

export function castSyntax(operand: Syntax, name: string, at: number): Syntax {
  return { kind: 'cast', at, operand, type: { at, name, modifiers: [], isArray: false } };
}

export const bareQuery = (body: QuerySyntax['body']): QuerySyntax => ({
  kind: 'query',
  at: body.at,
  ctes: [],
  body,
  order: [],
});

/** How many arguments each takes before WITHIN GROUP. */
const ORDERED_SET_AGGREGATES: ReadonlyMap<string, number> = new Map([
  ['percentile_cont', 1],
  ['percentile_disc', 1],
  ['mode', 0],
]);

/** The catalog's ordered-set aggregates take the sort key first, and TRUE last if it descends. */
export function withinGroup({ order = [], ...call }: CallSyntax, reading: SnippetPass): CallSyntax {
  const { name, args, at } = call;
  const [key, extra] = order;
  if (!key || extra || ORDERED_SET_AGGREGATES.get(name) !== args.length) {
    throw reading.unsupported(`WITHIN GROUP on this call of ${name}`, at);
  }
  const direction = key.descending ? [{ kind: 'boolean', at, value: true } as const] : [];
  return { ...call, args: [key.expr, ...args, ...direction] };
}
