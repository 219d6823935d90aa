import type { FuncCall, Node, WindowDef } from 'libpg-query';
import type { BoundSyntax, CallSyntax, FrameSyntax, SortSyntax, WindowSyntax } from '../syntax.js';
import type { PostgresReading } from './grammar.js';
import { lowerExpression, lowerExpressions } from './lower-expression.js';
import { searchPathName } from './lower-type.js';
import { refuseRest, unsupportedNode } from './refuse.js';

export function lowerCall(call: FuncCall, reading: PostgresReading): CallSyntax {
  const { funcname, args, agg_star, agg_distinct, agg_filter, agg_order, agg_within_group, over, location, ...rest } =
    call;
  const at = reading.offsetOf(location);
  // Only says whether the call was spelled in SQL's own syntax, as `TRIM(x FROM y)` is.
  delete rest.funcformat;
  refuseRest(rest, at, reading);
  const lowered: CallSyntax = {
    kind: 'call',
    at,
    name: searchPathName(funcname),
    args: lowerExpressions(args, reading),
    star: agg_star,
    distinct: agg_distinct,
    filter: agg_filter && lowerExpression(agg_filter, reading),
    order: agg_order && lowerOrder(agg_order, reading),
    over: over && lowerWindow(over, over.name ?? over.refname, reading),
  };
  return agg_within_group ? withinGroup(lowered, reading) : lowered;
}

/** How many arguments each takes before WITHIN GROUP. */
const ORDERED_SET_AGGREGATES: ReadonlyMap<string, number> = new Map([
  ['percentile_cont', 1],
  ['percentile_disc', 1],
  ['mode', 0],
]);

/** The catalog's ordered-set aggregates take the sort key first, and TRUE last if it descends. */
function withinGroup({ order = [], ...call }: CallSyntax, reading: PostgresReading): CallSyntax {
  const { name, args, at } = call;
  const [key, extra] = order;
  if (!key || extra || ORDERED_SET_AGGREGATES.get(name) !== args.length) {
    throw reading.unsupported(`WITHIN GROUP on this call of ${name}`, at);
  }
  const direction = key.descending ? [{ kind: 'boolean', at, value: true } as const] : [];
  return { ...call, args: [key.expr, ...args, ...direction] };
}

export function lowerOrder(nodes: readonly Node[] | undefined, reading: PostgresReading): SortSyntax[] {
  return (nodes ?? []).map((item) => {
    if (!('SortBy' in item)) throw unsupportedNode(item, reading);
    const { node, sortby_dir, sortby_nulls, useOp } = item.SortBy;
    const expr = lowerExpression(node, reading);
    if (useOp) refuseRest({ useOp }, expr.at, reading);
    const nullsFirst = sortby_nulls === 'SORTBY_NULLS_DEFAULT' ? undefined : sortby_nulls === 'SORTBY_NULLS_FIRST';
    return { expr, descending: sortby_dir === 'SORTBY_DESC', nullsFirst };
  });
}

export function lowerWindow(window: WindowDef, base: string | undefined, reading: PostgresReading): WindowSyntax {
  return {
    at: reading.offsetOf(window.location),
    base,
    partition: lowerExpressions(window.partitionClause, reading),
    order: lowerOrder(window.orderClause, reading),
    frame: lowerFrame(window, reading),
  };
}

/** The bits of `frameOptions`. The bit for a frame's end is the one after that for its start. */
const FRAME = {
  given: 0x1,
  rows: 0x4,
  groups: 0x8,
  startsAtCurrent: 0x200,
  startsPreceding: 0x800,
  startsFollowing: 0x2000,
  excludes: 0x38000,
} as const;

function lowerFrame(window: WindowDef, reading: PostgresReading): FrameSyntax | undefined {
  const { frameOptions: options = 0, startOffset, endOffset, location } = window;
  if (!(options & FRAME.given)) return undefined;
  if (options & FRAME.excludes) throw reading.unsupported('EXCLUDE in a window frame', reading.offsetOf(location));
  const bound = (bits: number, offset: Node | undefined): BoundSyntax => {
    if (bits & FRAME.startsPreceding) return { kind: 'preceding', offset: lowerExpression(offset, reading) };
    if (bits & FRAME.startsFollowing) return { kind: 'following', offset: lowerExpression(offset, reading) };
    return { kind: bits & FRAME.startsAtCurrent ? 'current' : 'unbounded' };
  };
  const unit = options & FRAME.rows ? 'rows' : options & FRAME.groups ? 'groups' : 'range';
  return { unit, start: bound(options, startOffset), end: bound(options >> 1, endOffset) };
}
