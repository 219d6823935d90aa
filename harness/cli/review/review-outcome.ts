import { printable } from '../../model/printable.js';
import { exitCodeOf, type ExitCode, type Report } from '../../model/report.js';
import { plural, someOf } from '../../model/wording.js';
import { richestFitting, type Detail } from '../../report/detail.js';
import { findingsTitle, flaggedIn } from '../../report/findings.js';
import { idsOf } from '../../report/names.js';
import { problemsOf } from '../../report/outline.js';
import { joinBlocks, TextWriter } from '../../report/text.js';
import type { Decided, Decision } from './review.js';

const MOST_PROBLEM_LINES = 40;

function undecidedLine(decided: readonly Decided[], decision: Decision, label: string): string[] {
  const items = decided.filter((item) => item.decision === decision);
  const ids = idsOf(items.flatMap(({ cases }) => cases));
  return items.length === 0
    ? []
    : [
        `${label}: ${someOf(
          items.map(({ name }) => name),
          6,
        )} (${someOf(ids)})`,
      ];
}

/** What a review leaves behind. The exit code is the one that `check` would now give. */
export function reviewOutcome(
  report: Report,
  decided: readonly Decided[],
  color: boolean,
): { lines: string[]; exitCode: ExitCode } {
  const unasked = report.cases.filter(({ status }) => status !== 'drift' && status !== 'missing');
  const results = [...unasked, ...decided.flatMap(({ cases }) => cases)];
  const exitCode = exitCodeOf(results, report.failOn === 'harm' ? [] : report.orphans);
  const written = results.filter(({ status }) => status === 'written');
  const problems = (detail: Detail): string[] => {
    const writer = new TextWriter(detail, color);
    const accepted = writer.findings(findingsTitle('update'), flaggedIn(written));
    return joinBlocks([...writer.problems(problemsOf(results)), accepted]);
  };
  const done = decided.length === 0 ? 'There is no drift to review.' : `Wrote ${plural(written.length, 'golden')}.`;
  const summary = [
    ...undecidedLine(decided, 'reject', 'Rejected, to be fixed'),
    ...undecidedLine(decided, 'skip', 'Skipped'),
    ...(report.orphans.length > 0
      ? [`"planlock update --prune" deletes ${plural(report.orphans.length, 'orphaned golden')}.`]
      : []),
    `${done} The gate ${exitCode === 0 ? 'passes' : 'still fails'}.`,
  ];
  return {
    lines: joinBlocks([richestFitting(problems, ({ length }) => length <= MOST_PROBLEM_LINES), summary.map(printable)]),
    exitCode,
  };
}
