import { at, groupBy } from '../../src/plan/collections.js';
import type { CaseResult } from '../gate/report.js';
import { SEVERITIES, type Drift } from './drift.js';

export type Drifted = CaseResult & { readonly drift: Drift };

/** Cases that changed in the same way. */
export interface Group {
  readonly number: number;
  /** The one that changed most, which stands for all. */
  readonly example: Drifted;
  /** In the order of the report. */
  readonly cases: readonly Drifted[];
}

const hasDrift = (result: CaseResult): result is Drifted => result.drift !== undefined;

const worstOf = (cases: readonly Drifted[]): Drifted =>
  cases.reduce((worst, result) => (result.drift.magnitude > worst.drift.magnitude ? result : worst), at(cases, 0));

/** Worst first: by severity, then by the largest change. */
export function groupsOf(cases: readonly CaseResult[]): Group[] {
  return [...groupBy(cases.filter(hasDrift), ({ drift }) => drift.signature).values()]
    .map((members) => ({ example: worstOf(members), cases: members }))
    .sort(
      ({ example: { drift: a } }, { example: { drift: b } }) =>
        SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) || b.magnitude - a.magnitude,
    )
    .map((group, index) => ({ ...group, number: index + 1 }));
}

/** The same results, each drift with the number of its group. */
export function numberGroups(cases: readonly CaseResult[]): CaseResult[] {
  const numbers = new Map(groupsOf(cases).map(({ example, number }) => [example.drift.signature, number]));
  return cases.map((result) =>
    result.drift ? { ...result, drift: { ...result.drift, group: numbers.get(result.drift.signature) } } : result,
  );
}
