import { at, groupBy, memoize, sum } from '../../src/base/collections.js';
import { SEVERITIES, type Drift } from '../model/drift.js';
import { nodesOf } from '../model/plan-tree/nodes.js';
import type { CaseResult } from '../model/report.js';

export type Drifted = CaseResult & { readonly drift: Drift };

/** Cases that changed in the same way. */
export interface Group {
  readonly number: number;
  /** The one that changed most. */
  readonly worst: Drifted;
  /** The one that is quickest to read, which stands for all. */
  readonly example: Drifted;
  /** The most called first, and then the one that changed most. */
  readonly cases: readonly Drifted[];
}

/** A case whose run failed after its plan drifted is shown among the problems. */
const hasDrift = (result: CaseResult): result is Drifted => result.drift !== undefined && result.status !== 'error';

const rankOf = ({ drift }: Drifted): number => SEVERITIES.indexOf(drift.severity);
const callsOf = (cases: readonly Drifted[]): number => sum(cases.map(({ calls = 0 }) => calls));
const largestFirst = (a: Drifted, b: Drifted): number => b.drift.magnitude - a.drift.magnitude;

const readingCost = memoize(
  ({ drift, actual }: Drifted) => drift.changes.length + (actual ? nodesOf(actual.plan).length / 4 : 0),
);

/** Worst first: by severity, then by how often the application runs them, then by the largest change. */
export function groupsOf(results: readonly CaseResult[]): Group[] {
  const alike = [...groupBy(results.filter(hasDrift).sort(largestFirst), ({ drift }) => drift.signature).values()];
  alike.sort((a, b) => rankOf(at(b, 0)) - rankOf(at(a, 0)) || callsOf(b) - callsOf(a));
  return alike.map((cases, index) => ({
    number: index + 1,
    worst: at(cases, 0),
    example: cases.reduce((best, result) => (readingCost(result) < readingCost(best) ? result : best)),
    cases: cases.toSorted((a, b) => callsOf([b]) - callsOf([a])),
  }));
}

/** The same results, each drift with the number of its group. */
export function numberGroups(cases: readonly CaseResult[]): CaseResult[] {
  const numbers = new Map(groupsOf(cases).map(({ example, number }) => [example.drift.signature, number]));
  return cases.map((result) =>
    result.drift ? { ...result, drift: { ...result.drift, group: numbers.get(result.drift.signature) } } : result,
  );
}
