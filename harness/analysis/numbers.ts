// Every number that a judgement rests on. Work is counted in rows read from a table in order.

/** What any query costs to parse, plan and answer. Work far below it is not felt. */
export const OVERHEAD = 1500;

/** Between the doubling that a harmless edit can bring, and the tripling that people call a regression. */
export const REAL_FACTOR = 2.4;

/** On the same query and data, counts that move by this factor outweigh any small sign. */
export const CLEAR_FACTOR = 1.1;

/** This many rows are few, and a LIMIT whose number is not known is taken for a page of half as many. */
export const FEW_ROWS = 100;
export const PAGE_ROWS = FEW_ROWS / 2;

/** The largest key, such as the largest customer, has this share of its table. */
export const LARGE_KEY_SHARE = 0.1;

/** A query that keeps no more than this share of a table has no need to read it all. */
export const FEW_SHARE = 1 / 30;

/** About a millisecond. Less work than this is no finding. */
export const FELT_WORK = 10_000;

/** A walk under a LIMIT soon meets a row of a filter that keeps this share. A range's rows may all lie at the far end. */
export const LOOSE_SHARE = { equality: 0.01, range: 0.5 } as const;

/** A planner prices each row that an index fetches as a read from disk, so a small cost can triple for nothing. */
export const COST_THRESHOLD = { factor: 3, overhead: 150 } as const;

/** The time that each step of a plan takes, roughly. */
export const PRICES = {
  descent: 12,
  /** A row through an index: from the index alone, next to the last one, and anywhere in its table. */
  coveredRow: 0.7,
  nearRow: 2,
  farRow: 8,
  /** An entry of an index that is passed over. */
  skippedEntry: 0.25,
  test: 0.4,
  probe: 1,
  pair: 1,
  hashed: 3,
  comparison: 0.35,
  result: 0.5,
} as const;
