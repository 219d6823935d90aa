import { groupBy, partition } from '../../../src/plan/collections.js';
import type { Severity } from '../drift.js';

/**
 * Each kind of change, from the most telling down, with what it says of the plan: above 0 it is a sign of a worse
 * plan, below 0 of a better one, and further from 0 a stronger sign.
 */
export const PATTERNS = {
  'new cross product': 100,
  'cross product removed': -100,
  'index no longer used': 40,
  'index now used': -40,
  'sharing lost': 30,
  'sharing gained': -30,
  'more subqueries': 30,
  'fewer subqueries': -30,
  'filter further from its scan': 10,
  'filter closer to its scan': -10,
  'more scans': 10,
  'fewer scans': -10,
  'limit further from its scan': 10,
  'limit closer to its scan': -10,
  'join order changed': 0,
  'join method changed': 0,
  'join type changed': 0,
  'scan method changed': 0,
  'scans read more columns': 2,
  'scans read fewer columns': -2,
  'sharing changed': 0,
  'other tables are read': 0,
  'conditions changed': 0,
  'operators added or removed': 0,
  'operators changed': 0,
  'estimated cost grew': 50,
  'estimated cost fell': -50,
  'estimates moved': 0,
  'integrity failure changed': 0,
  'same plan, other counts': 0,
  'labels or order changed': 0,
} as const;

export type Pattern = keyof typeof PATTERNS;

export interface Change {
  readonly pattern: Pattern;
  readonly text: string;
}

const DIRECTIONS: Record<Severity, number> = { regressed: 1, improved: -1, changed: 0, cosmetic: 0 };

/**
 * A report may show only the first few changes. So the most telling one that does not speak against the severity
 * comes first, then a count, then one of each other kind, then the rest.
 */
export function inReadingOrder(changes: readonly Change[], severity: Severity): Change[] {
  const kinds = [...groupBy(changes, ({ pattern }) => pattern).values()];
  const firsts = kinds.flatMap((kind) => kind.slice(0, 1));
  const [counts, others] = partition(firsts, ({ pattern }) => pattern === 'same plan, other counts');
  const leading = others.find(({ pattern }) => PATTERNS[pattern] * DIRECTIONS[severity] >= 0) ?? others[0];
  return [...new Set([...(leading ? [leading] : []), ...counts, ...others, ...changes])];
}
