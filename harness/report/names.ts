import { at, groupBy, sum, uniqueBy } from '../../src/base/collections.js';
import type { Drifted, Group } from '../drift/groups.js';
import type { Drift } from '../model/drift.js';
import type { CaseResult } from '../model/report.js';
import { formatNumber, plural } from '../model/wording.js';

type Named = Pick<CaseResult, 'id' | 'variant'>;

/** `diff` compares another tool's files. In place of a variant it has a plan's line, if the file holds several. */
export const isFile = ({ variant }: Named): boolean => /^(?:line \d|$)/.test(variant);

export const titleOf = ({ id, variant }: Named): string => (variant === '' ? id : `${id} (${variant})`);

/** One title a case, such as `q07 (on, off)`. */
export function titlesOf(cases: readonly Named[]): string[] {
  return [...groupBy(cases, ({ id }) => id)].map(([id, results]) =>
    titleOf({ id, variant: results.map(({ variant }) => variant).join(results.some(isFile) ? '; ' : ', ') }),
  );
}

export const idsOf = (cases: readonly Named[]): string[] => [...new Set(cases.map(({ id }) => id))];

/** `3 cases`, or `6 plans of 3 cases` where variants make those differ. */
export function sizeOf(cases: readonly Named[]): string {
  const { length } = idsOf(cases);
  const owners = plural(length, cases.some(isFile) ? 'file' : 'case');
  return length === cases.length ? owners : `${plural(cases.length, 'plan')} of ${owners}`;
}

export const TOLERATED = 'below --fail-on';

/** What weighs on these results besides their severity, such as `1,200 calls` for cases that were captured. */
export function remarksOn(cases: readonly CaseResult[]): string[] {
  const calls = uniqueBy(cases, ({ id }) => id).flatMap((result) => result.calls ?? []);
  const share = (word: string, test: (result: CaseResult) => boolean | undefined): string[] => {
    const { length } = cases.filter(test);
    return length === 0 ? [] : [length === cases.length ? word : `${formatNumber(length)} ${word}`];
  };
  return [
    ...(calls.length > 0 ? [plural(sum(calls), 'call')] : []),
    ...share(TOLERATED, ({ tolerated }) => tolerated),
    ...share('inconclusive', ({ drift }) => drift?.inconclusive),
  ];
}

/** `3 cases, 1,200 calls, below --fail-on`. */
export const weightOf = (cases: readonly CaseResult[]): string => [sizeOf(cases), ...remarksOn(cases)].join(', ');

/** One case with findings, and how it stands to its golden: `q07 (on), no golden, 1,200 calls`. */
export function flaggedTitle(cases: readonly CaseResult[]): string {
  const { status, drift } = at(cases, 0);
  const standing = status === 'missing' ? ['no golden'] : drift ? [drift.severity] : [];
  return [...titlesOf(cases), ...standing, ...remarksOn(cases)].join(', ');
}

/** What the remarks on one result mean for the gate. */
export const caveatsOn = ({ tolerated, drift, calls }: CaseResult): string[] => [
  ...(tolerated ? [`This is ${TOLERATED}, so it does not fail the gate.`] : []),
  ...(drift?.inconclusive ? ['This is inconclusive: the evidence that would decide could not be compared.'] : []),
  ...(calls === undefined ? [] : [`The application ran it ${plural(calls, 'time')}.`]),
];

/** The member of a group that is worst or best, unless the example already shows it. */
export function extremeOf({ worst, example }: Group): [label: string, text: string][] {
  const label = { regressed: 'Worst', improved: 'Best', changed: '', cosmetic: '' }[worst.drift.severity];
  return label && worst.id !== example.id ? [[label, `${titleOf(worst)}: ${worst.drift.reason}`]] : [];
}

type Explained = Named & Pick<Drifted, 'drift'>;

/** The likeliest cause. Empty for a file, where an unknown cause is no news. */
export const explanationOf = (result: Explained): string =>
  isFile(result) && result.drift.causes[0] === 'unknown' ? '' : result.drift.explanation;

/** `push-filters was switched off (other suspects: data)`. */
export function causeOf(result: Explained): string {
  const others = result.drift.causes.slice(1);
  return explanationOf(result) + (others.length > 0 ? ` (other suspects: ${others.join(', ')})` : '');
}

/** The first `most` changes, and how many are left. The list may end in a line that stands for several. */
export function firstChanges({ changes }: Pick<Drift, 'changes'>, most: number): [shown: string[], left: number] {
  if (changes.length <= most + 1) return [[...changes], 0];
  const unlisted = /^and ([\d,]+) more changes?$/.exec(changes.at(-1) ?? '')?.[1]?.replaceAll(',', '') ?? 1;
  return [changes.slice(0, most), changes.length - most - 1 + Number(unlisted)];
}

export const andMore = (count: number): string => `… and ${formatNumber(count)} more`;
