import { groupBy, partition } from '../../src/base/collections.js';
import { SEVERITIES } from '../model/drift.js';
import { STATUSES, type CaseResult, type Report, type Status } from '../model/report.js';
import { formatNumber, plural } from '../model/wording.js';
import { isTolerating } from './accept.js';
import { countFindings, flaggedIn, hasFindings } from './findings.js';
import { idsOf, sizeOf, TOLERATED } from './names.js';

type Words = Record<Status | 'orphan' | 'success' | 'failure', string>;

const WORDS: Words = {
  error: 'could not be checked',
  invalid: 'invalid',
  failed: 'failed',
  drift: 'drifted',
  missing: 'missing',
  written: 'written',
  pass: 'passed',
  skipped: 'skipped',
  orphan: 'orphaned',
  success: 'Passed',
  failure: 'Failed',
};

const WORDS_BY_COMMAND: Partial<Record<Report['command'], Partial<Words>>> = {
  update: { pass: 'unchanged', success: 'Updated' },
  impact: { drift: 'moved', missing: 'added', pass: 'unchanged', orphan: 'removed', success: 'Compared' },
  diff: {
    error: 'could not be read',
    drift: 'differing',
    missing: 'added',
    pass: 'unchanged',
    orphan: 'removed',
    failure: 'Plans differ',
  },
};

/** What each status is called after a number. */
export const wordsFor = (command: Report['command']): Words => ({ ...WORDS, ...WORDS_BY_COMMAND[command] });

const counted = ({ length }: readonly unknown[] = [], word: string): string[] =>
  length > 0 ? [`${formatNumber(length)} ${word}`] : [];

function severityTally(drifted: readonly CaseResult[], marksTolerated: boolean): string {
  const bySeverity = groupBy(drifted, ({ drift }) => drift?.severity);
  const counts = SEVERITIES.toReversed().flatMap((severity) => counted(bySeverity.get(severity), severity));
  const tolerated = drifted.filter((result) => marksTolerated && result.tolerated);
  const inconclusive = drifted.filter(({ drift }) => drift?.inconclusive);
  return [counts.join(', '), ...counted(tolerated, TOLERATED), ...counted(inconclusive, 'inconclusive')].join('; ');
}

export const checkedNothing = ({ cases, exitCode }: Report): boolean =>
  exitCode === 2 && cases.every(({ status }) => status === 'skipped');

export type Tone = 'good' | 'mixed' | 'bad';

/** A run that succeeds is not good news if plans moved for the worse, or in a way that nobody has judged. */
export function toneOf({ cases, exitCode }: Pick<Report, 'cases' | 'exitCode'>): Tone {
  if (exitCode !== 0) return 'bad';
  if (cases.some(hasFindings)) return 'mixed';
  const drifts = cases.flatMap(({ drift }) => drift ?? []);
  const isGood = drifts.every(
    ({ severity, inconclusive }) => ['cosmetic', 'improved'].includes(severity) && !inconclusive,
  );
  return isGood ? 'good' : 'mixed';
}

/** A plan that was removed from a file with several is named with its line. */
const filesIn = ({ cases, orphans }: Report): Set<string> =>
  new Set([...idsOf(cases), ...orphans.map((name) => name.replace(/ \(line \d.*\)$/, ''))]);

function findingsTally({ command, cases }: Report): string[] {
  const count = countFindings(flaggedIn(cases));
  if (count === 0) return [];
  return [command === 'update' ? `${plural(count, 'finding')} accepted` : plural(count, 'new finding')];
}

/** The whole run in one line. */
export function verdictOf(report: Report): string {
  const { command, cases, orphans, pruned, exitCode } = report;
  if (checkedNothing(report))
    return `Incomplete: nothing was checked, as every case is skipped; ${sizeOf(cases)} in all.`;
  const words = wordsFor(command);
  const outcome = [words.success, words.failure, 'Incomplete'][exitCode];
  const byStatus = groupBy(cases, ({ status }) => status);
  const tolerates = isTolerating(report);
  if (outcome === WORDS.success && !tolerates && byStatus.get('pass')?.length === cases.length)
    return command === 'diff' ? `No plan differs: ${sizeOf(cases)} compared.` : `${outcome}: ${sizeOf(cases)}.`;
  const { size: files } = filesIn(report);
  // A file with several plans counts once if none differs, and else once for each that does.
  const mixesUnits = command === 'diff' && files !== cases.length + orphans.length;
  const count = (found: readonly unknown[] = [], status: Status | 'orphan'): string[] => {
    const unit = ['drift', 'missing', 'orphan'].includes(status) ? ' plan' : ' file';
    return counted(
      found,
      words[status] + (mixesUnits && status !== 'error' ? unit + (found.length > 1 ? 's' : '') : ''),
    );
  };
  const countOf = (status: Status): string[] => {
    const found = byStatus.get(status) ?? [];
    const below = counted(
      found.filter(({ tolerated }) => tolerated && !tolerates),
      TOLERATED,
    ).join();
    const remark = status === 'drift' ? severityTally(found, !tolerates) : below;
    return count(found, status).map((text) => (remark ? `${text} (${remark})` : text));
  };
  const [stale, others] = partition(STATUSES, (status) => status === 'drift' || status === 'missing');
  const tallies = tolerates
    ? [`tolerated ${[...stale.flatMap(countOf), ...count(orphans, 'orphan')].join(', ')}`, ...others.flatMap(countOf)]
    : [[...STATUSES.flatMap(countOf), ...count(orphans, 'orphan'), ...counted(pruned, 'deleted')].join(', ')];
  const size = command === 'diff' ? plural(files, 'file') : sizeOf(cases);
  return `${outcome}: ${[...tallies, ...findingsTally(report)].join('; ') || 'nothing to do'}; ${size} in all.`;
}
