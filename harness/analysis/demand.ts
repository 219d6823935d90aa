import { limitOf, readsAllFirst, runsOnceARow } from './flow.js';
import { joinOf } from './joins.js';
import type { Operator } from './operator.js';
import type { Sizing } from './sizing.js';
import type { Yield } from './yields.js';

/** What the operators above ask of one. */
export interface Demand {
  /** How often it is started. */
  readonly runs: number;
  /** The share of its rows that a run takes. */
  readonly share: number;
  /** It is started for each row of something that grows with the tables. */
  readonly repeats: boolean;
  /** A run ends after the first few rows. */
  readonly stops: boolean;
  /** Some of its rows are dropped before they count toward those few. */
  readonly sifted: boolean;
}

export const WHOLE: Demand = { runs: 1, share: 1, repeats: false, stops: false, sifted: false };

interface RowCounts {
  readonly sizing: Sizing;
  yieldOf(operator: Operator): Yield;
  rowsThrough(operator: Operator): Yield;
}

function passedOn(parent: Operator, child: Operator, demand: Demand, counts: RowCounts): Demand {
  const [first] = parent.inputs;
  if (runsOnceARow(child)) {
    const { rows, few } = child.isSubquery || !first ? counts.rowsThrough(parent) : counts.yieldOf(first);
    const repeats = demand.repeats || !(few || (demand.stops && !demand.sifted));
    return { ...WHOLE, runs: demand.runs * Math.max(1, demand.share * rows), repeats };
  }
  if (child.isHidden) return { ...WHOLE, runs: demand.runs, repeats: demand.repeats };
  if (!parent.inputs.includes(child) || parent.role.caches) return WHOLE;
  if (parent.role.memoizes) return { ...demand, runs: Math.min(demand.runs, counts.sizing.sizeOf(child) ?? Infinity) };
  if (readsAllFirst(parent, child)) return { ...WHOLE, runs: demand.runs, repeats: demand.repeats };
  const limit = limitOf(parent);
  if (limit || (child === first && parent.kind === 'join' && joinOf(parent).fetchesByRowId)) {
    const taken = counts.yieldOf(parent).rows + (limit?.offset ?? 0);
    return {
      ...demand,
      share: demand.share * Math.min(1, taken / (counts.yieldOf(child).rows || 1)),
      stops: true,
      sifted: false,
    };
  }
  const sifts = parent.has('filter') || (parent.kind === 'join' && parent.label('type') !== 'left');
  return { ...demand, sifted: demand.sifted || sifts };
}

/** A plan may show no OFFSET, and no limit under EXISTS. How much of a child's cost its parent pays shows both. */
function withinCost(parent: Operator, child: Operator, above: Demand, demand: Demand): Demand {
  if (parent.cost === undefined || !child.cost || child.isHidden) return demand;
  const paid = parent.cost / child.cost;
  const limit = limitOf(parent);
  if (limit && limit.count === undefined && !child.isSubquery) {
    const isBlocked = child.inputs.some((input) => readsAllFirst(child, input));
    return isBlocked ? demand : { ...demand, share: above.share * Math.min(1, paid) };
  }
  if (!child.isSubquery && !runsOnceARow(child)) return { ...demand, share: Math.min(demand.share, paid) };
  return { ...demand, share: Math.min(1, (above.runs * paid) / demand.runs), stops: paid < 0.5 };
}

export function demandsUnder(root: Operator, counts: RowCounts): Map<Operator, Demand> {
  const demands = new Map([[root, WHOLE]]);
  for (const [parent, demand] of demands) {
    for (const child of parent.children) {
      demands.set(child, withinCost(parent, child, demand, passedOn(parent, child, demand, counts)));
    }
  }
  return demands;
}
