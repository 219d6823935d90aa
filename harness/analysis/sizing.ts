import { sum } from '../../src/base/collections.js';
import type { TableFacts } from '../model/advisor.js';
import { runsOnceARow } from './flow.js';
import { LARGE_KEY_SHARE } from './numbers.js';
import type { Operator } from './operator.js';
import { isJoinLookup, scanOf } from './scans.js';

/** The rows of each table that has a real or assumed size. */
export type Sizes = ReadonlyMap<string, number>;

/** What is known of the tables, apart from the plan. */
export interface TableKnowledge {
  /** Absent when the engine does not tell them. */
  readonly sizes?: Sizes;
  /** The sizes were assumed, so every value is as common as any other. */
  readonly isAssumed?: boolean;
  /** By the name of the whole table. Absent when the engine does not tell. */
  readonly facts?: ReadonlyMap<string, TableFacts>;
  /** Other plans on the same tables. One may show how many rows a lookup finds, where this plan filters them at once. */
  readonly neighbours?: readonly Operator[];
}

const lookupKey = (scan: Operator): string =>
  [
    scan.label('table'),
    ...scanOf(scan)
      .lookup.map(({ bare }) => bare)
      .sort(),
  ].join('\n');

/** The rows that a lookup finds, where the plan shows them: a scan's own estimate is of the rows that pass its filter. */
const rowsShown = (scan: Operator): number | undefined =>
  scan.inputs[0]?.estimatedRows ?? (scanOf(scan).filter.length === 0 ? scan.estimatedRows : undefined);

/** A scan's cost without that of its subqueries. It is 0 where a filter runs one, for rows that the plan does not count. */
export function ownCostOf(scan: Operator): number {
  const subqueries = scan.children.filter(({ isSubquery, isHidden }) => isSubquery && !isHidden);
  if (subqueries.length > 0 && scanOf(scan).filter.some(({ subplans }) => subplans.length > 0)) return 0;
  const paid = subqueries.map((one) => (one.cost ?? 0) * (runsOnceARow(one) ? (scan.estimatedRows ?? 1) : 1));
  return Math.max(0, (scan.cost ?? 0) - sum(paid));
}

/** How much each scan of a plan reads. */
export class Sizing {
  private readonly found = new Map<string, number>();

  constructor(
    root: Operator,
    private readonly tables: TableKnowledge,
  ) {
    for (const scan of [root, ...(tables.neighbours ?? [])].flatMap((plan) => plan.all('scan'))) {
      const rows = rowsShown(scan);
      if (rows !== undefined && scanOf(scan).lookup.length > 0) this.found.set(lookupKey(scan), rows);
    }
  }

  /** Absent for a table that is empty, or of unknown size. */
  sizeOf(scan: Operator): number | undefined {
    return this.tables.sizes?.get(scan.label('table'));
  }

  /** Whether a scan's estimates are mere defaults, as they are for an empty table. */
  isGuessed(scan: Operator): boolean {
    return this.tables.sizes !== undefined && scan.has('table') && this.sizeOf(scan) === undefined;
  }

  /** The rows that one whole run of a scan looks at. */
  examinedBy(scan: Operator): number {
    const { access } = scanOf(scan);
    const {
      cost = 0,
      estimatedRows: rows = 0,
      conventions: { costs },
    } = scan;
    const size = this.sizeOf(scan);
    if (access === 'full-scan') return Math.max(rows, size ?? (costs ? cost / costs.row : 0));
    const found = rowsShown(scan) ?? this.found.get(lookupKey(scan));
    if (found !== undefined || !costs) return found ?? rows;
    const perRow = access === 'index-walk' ? costs.row : costs.indexedRow;
    return Math.max(rows, Math.min(size ?? Infinity, (cost - costs.descent) / perRow));
  }

  /** The same, but no more than is sure. Under a filter only the cost tells, which is far higher where one key's rows lie apart. */
  surelyExaminedBy(scan: Operator): number {
    const { costs } = scan.conventions;
    const isShown = rowsShown(scan) !== undefined || scanOf(scan).access !== 'equality-lookup';
    const least = costs && !isShown ? Math.max(scan.estimatedRows ?? 0, (scan.cost ?? 0) / costs.randomRow) : Infinity;
    return Math.min(least, this.examinedBy(scan));
  }

  /** The entries of its index that a run passes over. One whose first column is not looked up is read whole. */
  skippedBy(scan: Operator): number {
    const [helper] = scan.inputs;
    const { costs } = scan.conventions;
    // Only the cost shows that, and only where it holds nothing else.
    if (!costs || scanOf(scan).lookup.length === 0) return 0;
    const fetching = (helper ? costs.indexedRow : costs.randomRow) * this.examinedBy(scan);
    return Math.max(0, ownCostOf(helper ?? scan) - 2 * costs.descent - fetching) / costs.row;
  }

  /** Whether the rows that an index finds lie apart, each on a page of its own. */
  isScattered(scan: Operator): boolean {
    const { costs } = scan.conventions;
    return (
      costs !== undefined && ownCostOf(scan) > Math.sqrt(costs.indexedRow * costs.randomRow) * this.examinedBy(scan)
    );
  }

  /** The rows that a scan looks at for its largest key. An estimate is for the average key, unless it rests on a real value. */
  examinedForLargestKey(scan: Operator): number {
    const { lookup, access } = scanOf(scan);
    const examined = this.examinedBy(scan);
    const isAverage = lookup.some((term) => term.isEquality && (this.tables.isAssumed || term.hasParameter));
    const isUnique = access === 'equality-lookup' && examined <= 1;
    if (!isAverage || isUnique || isJoinLookup(scan)) return examined;
    return Math.max(examined, LARGE_KEY_SHARE * (this.sizeOf(scan) ?? 0));
  }
}
