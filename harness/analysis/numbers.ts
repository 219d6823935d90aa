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

/** The largest key, such as the largest customer, has this many times the rows of the average one… */
export const LARGE_KEY_FACTOR = 1000;
/** …but no more than this share of its table. */
export const LARGE_KEY_SHARE = 0.1;

/** The time that each step of a plan takes, roughly. */
export const PRICES = {
  descent: 12,
  indexedRow: 2,
  test: 0.4,
  probe: 1,
  pair: 1,
  hashed: 3,
  comparison: 0.35,
  result: 0.5,
} as const;
