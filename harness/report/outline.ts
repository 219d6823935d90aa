import { at, groupBy } from '../../src/plan/collections.js';
import { SEVERITIES } from '../drift/drift.js';
import { groupsOf, type Group } from '../drift/groups.js';
import { formatNumber, plural, someOf } from '../drift/wording.js';
import type { CaseResult, Report, Status } from '../gate/report.js';
import { printGoldenBody } from '../golden/print-golden.js';
import { printTree } from '../golden/tree-text.js';
import { commandLine } from './shell-words.js';
import { unifiedDiff, type DiffOptions } from './tree-diff.js';

/** Results that went wrong with one and the same message. */
export interface Problem {
  readonly example: CaseResult;
  readonly cases: readonly CaseResult[];
}

export interface Listing {
  readonly title: string;
  readonly items: readonly string[];
}

/** What every format says of a report, in the order in which it says it. */
export interface Outline {
  readonly problems: readonly Problem[];
  readonly groups: readonly Group[];
  /** Missing and orphaned goldens, warnings and the like. None is empty. */
  readonly listings: readonly Listing[];
  readonly notes: readonly string[];
  /** The command that accepts what drifted. */
  readonly accept?: string;
  readonly verdict: string;
}

const PROBLEMS: readonly Status[] = ['error', 'invalid', 'failed'];
const MOST_NAMED_CASES = 6;

export const titleOf = ({ id, variant }: CaseResult): string => (variant ? `${id} (${variant})` : id);

/** One title a case, such as `q07 (on, off)`. */
export function titlesOf(cases: readonly CaseResult[]): string[] {
  return [...groupBy(cases, ({ id }) => id).values()].map((results) =>
    titleOf({ ...at(results, 0), variant: results.map(({ variant }) => variant).join(', ') }),
  );
}

export const idsOf = (cases: readonly CaseResult[]): string[] => [...new Set(cases.map(({ id }) => id))];

/** `3 cases`, or `6 plans of 3 cases` where variants make those differ. */
export function sizeOf(cases: readonly CaseResult[]): string {
  const ids = idsOf(cases).length;
  return (ids === cases.length ? '' : `${plural(cases.length, 'plan')} of `) + plural(ids, 'case');
}

/** The diff of a drift, or of the step that broke an integrity check. */
export function diffOf({ expected, actual, integrity }: CaseResult, options: DiffOptions): string[] {
  if (integrity)
    return unifiedDiff(integrity.before ? printTree(integrity.before) : [], printTree(integrity.after), options);
  return expected && actual ? unifiedDiff(printGoldenBody(expected), printGoldenBody(actual), options) : [];
}

/** Gathers the variants of a case that drifted from the same golden to the same new one. */
export function alikeVariants<Result extends CaseResult>(cases: readonly Result[]): Result[][] {
  const bodyOf = (golden: CaseResult['actual']): unknown => golden && printGoldenBody(golden);
  return [
    ...groupBy(cases, ({ id, expected, actual }) => JSON.stringify([id, bodyOf(expected), bodyOf(actual)])).values(),
  ];
}

/** The member of a group that is worst or best, unless the example already shows it. */
export function extremeOf({ worst, example }: Group): [label: string, text: string][] {
  const label = { regressed: 'Worst', improved: 'Best', changed: '', cosmetic: '' }[worst.drift.severity];
  return label && worst.id !== example.id ? [[label, `${titleOf(worst)}: ${worst.drift.reason}`]] : [];
}

/** `push-filters was switched off (other suspects: data)`. */
export function causeOf({ drift }: Group['example']): string {
  return drift.explanation + (drift.causes.length > 1 ? ` (other suspects: ${someOf(drift.causes.slice(1))})` : '');
}

export function acceptCommand({ accept }: Pick<Report, 'accept'>, ids: readonly string[]): string | undefined {
  return accept && commandLine([...accept, ...(ids.some((id) => id.startsWith('-')) ? ['--'] : []), ...ids]);
}

/** Names the cases when they are few. Otherwise it selects what the run did, and so accepts nothing unseen. */
function acceptAll(report: Report): string | undefined {
  const { accept, cases, orphans, patterns = [], shard } = report;
  const ids = idsOf(cases.filter(({ status }) => status === 'drift' || status === 'missing'));
  if (!accept || ids.length + orphans.length === 0) return undefined;
  if (orphans.length === 0 && ids.length <= MOST_NAMED_CASES) return acceptCommand(report, ids);
  const flags = [
    ...(orphans.length > 0 ? ['--prune'] : []),
    ...(shard ? ['--shard', `${shard.index}/${shard.count}`] : []),
  ];
  return acceptCommand({ accept: [...accept, ...flags] }, patterns);
}

function warningsOf(cases: readonly CaseResult[]): string[] {
  const all = cases.flatMap((result) => (result.warnings ?? []).map((warning) => ({ warning, result })));
  return [...groupBy(all, ({ warning }) => warning)].map(
    ([warning, found]) => `${someOf(idsOf(found.map(({ result }) => result)))}: ${warning}`,
  );
}

function listingsOf({ command, cases, orphans, pruned = [] }: Report): Listing[] {
  const titles = (wanted: Status): string[] => titlesOf(cases.filter(({ status }) => status === wanted));
  const sinceBase = command === 'impact';
  return [
    { title: sinceBase ? 'Added goldens' : 'Missing goldens', items: titles('missing') },
    { title: sinceBase ? 'Removed goldens' : 'Orphaned goldens, which no case owns', items: orphans },
    { title: 'Written', items: titles('written') },
    { title: 'Deleted', items: pruned },
    { title: 'Warnings', items: warningsOf(cases) },
  ].filter(({ items }) => items.length > 0);
}

function severityTally(cases: readonly CaseResult[]): string {
  const bySeverity = groupBy(cases, ({ drift }) => drift?.severity);
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const count = bySeverity.get(severity)?.length;
    return count ? [`${formatNumber(count)} ${severity}`] : [];
  });
  const tolerated = cases.filter((result) => result.tolerated).length;
  return counts.join(', ') + (tolerated > 0 ? `; ${formatNumber(tolerated)} below --fail-on` : '');
}

/** What a status is called after a number. */
export function statusWord(status: Status, command: Report['command']): string {
  const words = { error: 'could not be checked', invalid: 'invalid', failed: 'failed', written: 'written' };
  if (command === 'impact') return { ...words, drift: 'differ', missing: 'added', pass: 'unchanged' }[status];
  return { ...words, drift: 'drifted', missing: 'missing', pass: command === 'update' ? 'unchanged' : 'passed' }[
    status
  ];
}

export const STATUSES: readonly Status[] = [...PROBLEMS, 'drift', 'missing', 'written', 'pass'];

function verdictOf({ command, cases, orphans, pruned = [], exitCode }: Report): string {
  const byStatus = groupBy(cases, ({ status }) => status);
  const counts = STATUSES.flatMap((status) => {
    const found = byStatus.get(status);
    const detail = found && status === 'drift' ? ` (${severityTally(found)})` : '';
    return found ? [`${formatNumber(found.length)} ${statusWord(status, command)}${detail}`] : [];
  });
  if (orphans.length > 0)
    counts.push(`${formatNumber(orphans.length)} ${command === 'impact' ? 'removed' : 'orphaned'}`);
  if (pruned.length > 0) counts.push(`${formatNumber(pruned.length)} deleted`);
  const outcome = [{ update: 'Updated', impact: 'Compared' }[command as string] ?? 'Passed', 'Failed', 'Incomplete'][
    exitCode
  ];
  if (outcome === 'Passed' && cases.every(({ status }) => status === 'pass')) return `Passed: ${sizeOf(cases)}.`;
  return `${outcome}: ${counts.join(', ') || 'nothing to do'}; ${sizeOf(cases)} in all.`;
}

export function problemsOf(results: readonly CaseResult[]): Problem[] {
  const byStatus = groupBy(results, ({ status }) => status);
  const alike = PROBLEMS.flatMap((status) => [
    ...groupBy(byStatus.get(status) ?? [], ({ message }) => message).values(),
  ]);
  return alike.map((cases) => ({ example: at(cases, 0), cases }));
}

export function outlineOf(report: Report): Outline {
  return {
    problems: problemsOf(report.cases),
    groups: groupsOf(report.cases),
    listings: listingsOf(report),
    notes: report.notes,
    accept: acceptAll(report),
    verdict: verdictOf(report),
  };
}
