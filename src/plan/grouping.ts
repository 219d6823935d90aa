import type { Id } from './ids.js';

/** What GROUPING(keys) gives for the rows of a grouping set. */
export const groupingBits = (keys: readonly Id[], set: readonly Id[]): number =>
  keys.reduce((bits, key) => bits * 2 + Number(!set.includes(key)), 0);
