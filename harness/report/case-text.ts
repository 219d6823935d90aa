import type { CaseResult, Report } from '../model/report.js';
import { acceptCommand } from './accept.js';
import { diffOf } from './case-diff.js';
import { findingLine, remediesOf } from './findings.js';
import { andMore, causeOf, caveatsOn, explanationOf, firstChanges } from './names.js';
import type { DiffOptions } from './tree-diff.js';

/** One line that says what is the matter with a result. */
export function summaryOf(result: CaseResult): string {
  const { drift, message, status, findings: [finding] = [] } = result;
  if (finding && ['missing', 'drift', 'written'].includes(status)) return findingLine(finding);
  if (!drift || status !== 'drift') return message?.split('\n', 1)[0] ?? status;
  const cause = explanationOf({ ...result, drift });
  return `${drift.severity}: ${drift.changes[0] ?? drift.pattern}${cause && `; ${cause}`}`;
}

interface Limits extends Omit<DiffOptions, 'color'> {
  readonly mostChanges?: number;
}

function driftLines(result: CaseResult, { mostChanges = Infinity }: Limits): string[] {
  const { drift } = result;
  if (!drift) return [];
  const cause = causeOf({ ...result, drift });
  const [changes, left] = firstChanges(drift, mostChanges);
  return [
    `${drift.severity}: ${drift.reason}`,
    ...(cause ? [`Cause: ${cause}`] : []),
    ...changes.map((change) => `• ${change}`),
    ...(left > 0 ? [andMore(left)] : []),
  ];
}

/** All that there is to say of one result, as plain lines. */
export function detailsOf(result: CaseResult, limits: Limits): string[] {
  const { drift, status, message, findings = [] } = result;
  return [
    ...(message !== undefined && !(drift && status === 'drift') ? [message] : []),
    ...findings.flatMap((finding) => [
      `${status === 'written' ? 'Accepted finding' : 'Finding'}, ${findingLine(finding)}`,
      ...remediesOf(finding).map(([label, text]) => `  ${label}: ${text}`),
    ]),
    ...driftLines(result, limits),
    ...caveatsOn(result),
    ...diffOf(result, { color: false, ...limits }),
  ];
}

export function acceptLine({ id, status }: CaseResult, report: Report): string[] {
  const command = status === 'drift' || status === 'missing' ? acceptCommand(report, [id]) : undefined;
  return command ? [`To accept: ${command}`] : [];
}
