import { uniqueBy } from '../../../src/base/collections.js';

/** Each kind of change, from the most telling down. One that has a direction has a name for worse, and one for better. */
const PATTERNS = {
  integrity: 'integrity failure changed',
  'cross product': ['new cross product', 'cross product removed'],
  'nested loop': ['a join tests every pair of rows', 'a join no longer tests every pair of rows'],
  'per-row subquery': ['a subquery reads a table for each row', 'a subquery no longer reads a table for each row'],
  lookup: ['index lookup lost', 'index lookup gained'],
  pruning: ['fewer partitions or files pruned', 'more partitions or files pruned'],
  'join key': ['join key lost', 'join key gained'],
  'build side': ['larger build side', 'smaller build side'],
  'per-row call': ['a function runs for each row', 'a function runs once'],
  'early stop': ['a scan no longer stops early', 'a scan stops early'],
  'top-n': ['top-N became a full sort', 'full sort became top-N'],
  exchanges: ['more exchanges', 'fewer exchanges'],
  sharing: ['sharing lost', 'sharing gained'],
  subqueries: ['more subqueries run for each row', 'fewer subqueries run for each row'],
  joins: 'joins added or removed',
  tables: 'other tables are read',
  'filter place': ['filter further from its scan', 'filter closer to its scan'],
  scans: ['more scans', 'fewer scans'],
  'limit place': ['limit further from its scan', 'limit closer to its scan'],
  'join order': 'join order changed',
  'join method': 'join method changed',
  'join type': 'join type changed',
  'scan method': 'scan method changed',
  subplans: 'subplans changed',
  conditions: 'conditions changed',
  aggregates: ['more aggregates', 'fewer aggregates'],
  unions: ['more set operations', 'fewer set operations'],
  operators: 'operators added or removed',
  columns: ['scans read more columns', 'scans read fewer columns'],
  evaluations: ['more evaluations', 'fewer evaluations'],
  details: 'operators changed',
  rows: ['more rows', 'fewer rows'],
  cost: ['estimated cost grew', 'estimated cost fell'],
  estimates: 'estimates moved',
  counting: 'counts added or dropped',
  labels: 'labels or order changed',
} as const;

export type Subject = keyof typeof PATTERNS;

export type Direction = 'worse' | 'better';

export interface Change {
  readonly subject: Subject;
  readonly direction?: Direction;
  readonly text: string;
  /** How many things of its subject moved that way. Absent means one. */
  readonly amount?: number;
}

export const directionOf = (before: number, after: number): Direction => (after > before ? 'worse' : 'better');

/** A change in words that fit any case. */
export function patternOf({ subject, direction }: Change): string {
  const pattern = PATTERNS[subject];
  return typeof pattern === 'string' ? pattern : pattern[direction === 'better' ? 1 : 0];
}

const RANKING: readonly string[] = Object.keys(PATTERNS);

const isCount = ({ subject }: Change): boolean => subject === 'evaluations' || subject === 'rows';

/**
 * A report may show only the first few changes. So the one that decided comes first, or else the most telling one that
 * does not speak against the verdict. Then come a count, one of each other kind, and the rest.
 */
export function inReadingOrder(changes: readonly Change[], verdict?: Direction, deciding?: Subject): Change[] {
  const ranked = changes.toSorted((a, b) => RANKING.indexOf(a.subject) - RANKING.indexOf(b.subject));
  const firsts = uniqueBy(ranked, patternOf);
  const agreeing = firsts.filter(({ direction }) => !verdict || !direction || direction === verdict);
  const lead = agreeing.find(({ subject }) => subject === deciding) ?? agreeing[0];
  const planned = firsts.filter((change) => !isCount(change));
  const order = [lead, agreeing.find(isCount), ...planned, ...firsts, ...ranked];
  return uniqueBy(
    order.flatMap((change) => change ?? []),
    ({ text }) => text,
  );
}
