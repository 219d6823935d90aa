import { LARGE_KEY_FACTOR, LARGE_KEY_SHARE } from './numbers.js';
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
    if (!costs) return found ?? rows;
    // An index whose first column is not looked up is read whole, and only the cost shows that.
    if (found !== undefined) return found + Math.max(0, cost - 2 * costs.descent - costs.randomRow * found) / costs.row;
    const perRow = access === 'index-walk' ? costs.row : costs.indexedRow;
    return Math.max(rows, Math.min(size ?? Infinity, (cost - costs.descent) / perRow));
  }

  /** The same, for the key with the most rows. An estimate is for the average key, unless it rests on a real value. */
  examinedForLargestKey(scan: Operator): number {
    const { lookup } = scanOf(scan);
    const examined = this.examinedBy(scan);
    const isAverage = lookup.some((term) => term.isEquality && (this.tables.isAssumed || term.hasParameter));
    if (!isAverage || isJoinLookup(scan) || examined <= 1) return examined;
    return Math.max(examined, Math.min(LARGE_KEY_FACTOR * examined, LARGE_KEY_SHARE * (this.sizeOf(scan) ?? Infinity)));
  }
}
