import { sum } from '../../src/base/collections.js';
import type { Work } from '../model/engine.js';

/** What one of each count costs, where looking at a row costs 1. A row that is only handed on costs least. */
const PRICES: Readonly<Record<keyof Work, number>> = {
  evaluations: 1,
  callCost: 1,
  rowsScanned: 1,
  rowsExamined: 1,
  pairsCompared: 1,
  rowsBuffered: 2,
  rowsProduced: 0.25,
};

/** The counts that make up the work of these runs. A fuller count takes the place of the one that it includes. */
export function measuresOf(...runs: readonly Work[]): (keyof Work)[] {
  const inAll = (key: keyof Work): boolean => runs.every((work) => work[key] !== undefined);
  // An engine that counts only the user's functions gives neither count when none ran.
  const weighsCalls = runs.every((work) => work.callCost !== undefined || work.evaluations === undefined);
  return [
    weighsCalls ? 'callCost' : 'evaluations',
    inAll('rowsExamined') ? 'rowsExamined' : 'rowsScanned',
    ...(['pairsCompared', 'rowsBuffered'] as const).filter(inAll),
    'rowsProduced',
  ];
}

export const pricedCount = (work: Work, key: keyof Work): number => PRICES[key] * (work[key] ?? 0);

/** One figure, in rows looked at. */
export const totalWork = (work: Work, measures = measuresOf(work)): number =>
  sum(measures.map((key) => pricedCount(work, key)));

/** Rows alone miss what a join compares, and so can fall while the work soars. */
export const measuresWhatIsCostly = (work: Work): boolean =>
  work.pairsCompared !== undefined || work.evaluations !== undefined;
