// Scans that read far more of a large table than the plan has use for.
import { groupBy, memoize, sum } from '../../src/base/collections.js';
import { joinOf } from './joins.js';
import { FELT_WORK, FEW_SHARE } from './numbers.js';
import type { Operator } from './operator.js';
import type { PlanAnalysis } from './plan-analysis.js';
import { scanOf, wholeTableOf } from './scans.js';
import { workOfScan } from './work.js';

export interface Waste {
  readonly scan: Operator;
  /** The whole table, where the scan is of a partition. The figures are then of all its partitions. */
  readonly table: string;
  /** Rows or index entries, in one whole run. */
  readonly read: number;
  readonly kept: number;
  /** The join that drops the rows, where the scan's own filter does not. */
  readonly join?: Operator;
}

const scansByTable = memoize((append: Operator) => groupBy(append.all('scan'), wholeTableOf));

/** The scans of all the partitions that are read along with this one, or else just itself. */
export function siblingsOf(scan: Operator): readonly Operator[] {
  const append = scan.has('part-of') ? scan.ancestors.find(({ role }) => role.appends) : undefined;
  return (append && scan.kind === 'scan' && scansByTable(append).get(wholeTableOf(scan))) || [scan];
}

/** The keyed join that a scan's rows go to, unchanged, and its other input. */
export function joinAbove(scan: Operator): { join: Operator; other: Operator } | undefined {
  let side = scan;
  for (const above of scan.ancestors) {
    if (!above.inputs.includes(side)) return undefined;
    const other = above.inputs.find((input) => input !== side);
    if (above.kind === 'join') return other && { join: above, other };
    if (above.kind !== 'other' && above.kind !== 'sort' && !above.role.appends) return undefined;
    side = above;
  }
  return undefined;
}

export const workWithSiblings = (scan: Operator, plan: PlanAnalysis): number =>
  sum(siblingsOf(scan).map((part) => plan.workOf(part)));

/** A scan that is to stop at its first rows reads everything when there are none, as for a key that does not exist. */
export const worstWorkOf = (scan: Operator, plan: PlanAnalysis): number =>
  sum(siblingsOf(scan).map((part) => plan.demandOn(part).runs * workOfScan(part, plan.sizing)));

function wasteOf(scan: Operator, plan: PlanAnalysis): Waste[] {
  const { sizing } = plan;
  const parts = siblingsOf(scan);
  if (parts[0] !== scan || parts.every((part) => sizing.sizeOf(part) === undefined)) return [];
  if (sum(parts.map((part) => workOfScan(part, sizing))) < FELT_WORK) return [];
  const read = sum(
    parts.map((part) => Math.min(sizing.sizeOf(part) ?? 0, sizing.surelyExaminedBy(part) + sizing.skippedBy(part))),
  );
  const kept = sum(parts.map((part) => plan.yieldOf(part).rows));
  const waste = { scan, table: wholeTableOf(scan), read, kept };
  // What a subquery keeps is a guess, and no index on this table could answer it.
  const { filter, lookup } = scanOf(scan);
  const isNarrowed = [...filter, ...lookup].some(({ subplans }) =>
    subplans.every((name) => scan.conventions.subplans?.once.test(name)),
  );
  if (kept <= FEW_SHARE * read && isNarrowed) return [waste];
  const { join, other } = joinAbove(scan) ?? {};
  if (!join || !other || plan.demandOn(scan).stops || joinOf(join).keys.length + joinOf(join).filter.length === 0)
    return [];
  const joined = plan.yieldOf(join).rows;
  return Math.max(joined, plan.yieldOf(other).rows) <= FEW_SHARE * read ? [{ ...waste, kept: joined, join }] : [];
}

/** None on an engine that is built to scan: only one that finds rows by indexes prices them. */
export const wastesIn = memoize((plan: PlanAnalysis): readonly Waste[] =>
  plan.root.conventions.costs ? plan.root.all('scan').flatMap((scan) => wasteOf(scan, plan)) : [],
);

/** A plan's work when its wasteful scans do not have the luck to stop early. */
export const worstWork = (plan: PlanAnalysis): number =>
  plan.work + sum(wastesIn(plan).map(({ scan }) => worstWorkOf(scan, plan) - workWithSiblings(scan, plan)));
