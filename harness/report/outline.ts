import { isDeepStrictEqual } from 'node:util';
import { at, groupBy } from '../../src/base/collections.js';
import { groupsOf, type Group } from '../drift/groups.js';
import type { CaseResult, Report, Status } from '../model/report.js';
import { someOf } from '../model/wording.js';
import { acceptAll, acceptLabel, isTolerating } from './accept.js';
import { failingFirst, flaggedIn, type Flagged } from './findings.js';
import { idsOf, titleOf, titlesOf, TOLERATED } from './names.js';
import { toneOf, verdictOf, type Tone } from './verdict.js';
import { condensed, warningLine, warningsIn } from './warnings.js';

/** Results that went wrong with the same message, but for the names of variants, and after the same drift if any. */
export interface Problem {
  readonly example: CaseResult;
  readonly cases: readonly CaseResult[];
}

export interface Listing {
  readonly kind?: Status | 'orphan';
  readonly title: string;
  readonly items: readonly string[];
  /** Every item, where `items` tells like ones as one. */
  readonly whole?: readonly string[];
}

/** What every format says of a report, in the order in which it says it. */
export interface Outline {
  readonly problems: readonly Problem[];
  /** They stand apart from the groups, where an example speaks for the other cases. */
  readonly flagged: readonly Flagged[];
  readonly groups: readonly Group[];
  /** Missing and orphaned goldens, warnings and the like. None is empty. */
  readonly listings: readonly Listing[];
  readonly notes: readonly string[];
  /** The command that accepts what drifted. */
  readonly accept?: string;
  readonly acceptLabel: string;
  /** The run passed under `--fail-on harm`, with goldens that are out of date. */
  readonly isTolerating: boolean;
  readonly verdict: string;
  readonly tone: Tone;
}

const PROBLEMS: readonly Status[] = ['error', 'invalid', 'failed'];

function skipsOf(cases: readonly CaseResult[]): string[] {
  const skipped = cases.filter(({ status }) => status === 'skipped');
  return [...groupBy(skipped, ({ message }) => message)].map(
    ([reason, found]) => someOf(idsOf(found)) + (reason ? `: ${reason}` : ''),
  );
}

/** What a command calls the goldens that only one side has. */
export function oneSidedTitles(command: Report['command']): Record<'missing' | 'orphan', string> {
  if (command === 'diff') return { missing: 'Added plans', orphan: 'Removed plans' };
  if (command === 'impact') return { missing: 'Added goldens', orphan: 'Removed goldens' };
  return { missing: 'Missing goldens', orphan: 'Orphaned goldens, which no case owns' };
}

function listingsOf({ command, cases, orphans, pruned = [], failOn }: Report): Listing[] {
  const titles = (wanted: Status, isTolerated = false): string[] =>
    titlesOf(cases.filter(({ status, tolerated = false }) => status === wanted && tolerated === isTolerated));
  const { missing, orphan } = oneSidedTitles(command);
  const warnings = warningsIn(cases);
  const listings: Listing[] = [
    { kind: 'missing', title: missing, items: titles('missing') },
    { kind: 'missing', title: `${missing}, ${TOLERATED}`, items: titles('missing', true) },
    { kind: 'orphan', title: failOn === 'harm' ? `${orphan}, ${TOLERATED}` : orphan, items: orphans },
    { kind: 'written', title: 'Written', items: titles('written') },
    { title: 'Deleted', items: pruned },
    { kind: 'skipped', title: 'Skipped', items: skipsOf(cases) },
    { title: 'Warnings', items: condensed(warnings).map(warningLine), whole: warnings.map(warningLine) },
  ];
  return listings.filter(({ items }) => items.length > 0);
}

export function problemsOf(results: readonly CaseResult[]): Problem[] {
  const variants = new Set(results.map(({ variant }) => `"${variant}"`));
  const gistOf = ({ message = '', drift }: CaseResult): string =>
    `${drift?.signature}\n${message.replace(/"[^"]*"/g, (quoted) => (variants.has(quoted) ? '' : quoted))}`;
  const byStatus = groupBy(results, ({ status }) => status);
  const alike = PROBLEMS.flatMap((status) => [...groupBy(byStatus.get(status) ?? [], gistOf).values()]);
  return alike.map((cases) => ({ example: at(cases, 0), cases }));
}

/** Says whose diff a problem shows, where its cases have several. */
export function diffCaptionOf({ example, cases }: Problem): string[] {
  const differs = cases.some(
    ({ id, integrity, drift }) => !isDeepStrictEqual(integrity, example.integrity) || (drift && id !== example.id),
  );
  return differs ? [`For example, ${titleOf(example)}`] : [];
}

/** A case whose run broke off after its plan had drifted is told among the problems, with that drift. */
export const driftGroupsOf = (results: readonly CaseResult[]): Group[] =>
  failingFirst(groupsOf(results.filter(({ status }) => !PROBLEMS.includes(status))), ({ cases }) => cases);

/** Often it is all that is read of a run that passes, so it then holds the command too. */
export const lastLineOf = ({ verdict, accept, acceptLabel, isTolerating }: Outline): string =>
  isTolerating && accept ? `${verdict} ${acceptLabel}: ${accept}` : verdict;

export function outlineOf(report: Report): Outline {
  return {
    problems: problemsOf(report.cases),
    flagged: flaggedIn(report.cases),
    groups: driftGroupsOf(report.cases),
    listings: listingsOf(report),
    notes: report.notes,
    accept: acceptAll(report),
    acceptLabel: acceptLabel(report),
    isTolerating: isTolerating(report),
    verdict: verdictOf(report),
    tone: toneOf(report),
  };
}
