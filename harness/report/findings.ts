import { at, groupBy, partition, sum } from '../../src/base/collections.js';
import type { Finding } from '../model/finding.js';
import { exitCodeOfResult, type CaseResult, type Report } from '../model/report.js';
import { fromTo } from '../model/wording.js';

/** One case, in the variants that have the same findings. */
export interface Flagged {
  readonly cases: readonly CaseResult[];
  readonly findings: readonly Finding[];
}

export const hasFindings = ({ findings = [] }: CaseResult): boolean => findings.length > 0;

/** The same items in the same order, but that those which fail the run come first. */
export const failingFirst = <Item>(items: readonly Item[], casesOf: (item: Item) => readonly CaseResult[]): Item[] =>
  partition(items, (item) => casesOf(item).some((result) => exitCodeOfResult(result) > 0)).flat();

export function flaggedIn(results: readonly CaseResult[]): Flagged[] {
  const alike = groupBy(results.filter(hasFindings), ({ id, status, findings }) =>
    JSON.stringify([id, status, findings]),
  );
  const flagged = [...alike.values()].map((cases) => ({ cases, findings: at(cases, 0).findings ?? [] }));
  return failingFirst(flagged, ({ cases }) => cases);
}

export const countFindings = (flagged: readonly Flagged[]): number =>
  sum(flagged.map(({ findings }) => findings.length));

/** The first `most` findings, and the others. A case may be in both. */
export function firstFindings(flagged: readonly Flagged[], most: number): [shown: Flagged[], left: Flagged[]] {
  let room = most;
  const parts = flagged.map(({ cases, findings }) => {
    const cut = Math.max(0, room);
    room -= findings.length;
    return { shown: { cases, findings: findings.slice(0, cut) }, left: { cases, findings: findings.slice(cut) } };
  });
  const side = (key: 'shown' | 'left'): Flagged[] =>
    parts.map((part) => part[key]).filter(({ findings }) => findings.length > 0);
  return [side('shown'), side('left')];
}

export const findingsTitle = (command: Report['command']): string =>
  command === 'update' ? 'Findings accepted with these goldens' : 'New findings';

export const findingLine = ({ kind, message }: Finding): string => `${kind}: ${message}`;

export type Remedy = readonly [label: 'Fix' | 'Work' | 'Hint', text: string];

/** What to do about a finding, and what that gains. */
export function remediesOf({ fix, work, hint }: Finding): Remedy[] {
  const all = [
    ['Fix', fix],
    ['Work', work && fromTo(Math.round(work.before), Math.round(work.after))],
    ['Hint', hint],
  ] as const;
  return all.flatMap(([label, text]) => (text ? [[label, text] as const] : []));
}
