import { SEVERITIES } from '../model/drift.js';
import type { FailOn } from '../model/finding.js';
import type { CaseResult } from '../model/report.js';
import type { Session } from '../session/session.js';
import type { Task } from '../session/task.js';

export const failOnOf = ({ config }: Session, task: Task): FailOn | undefined =>
  task.command === 'check' ? (task.failOn ?? config.failOn) : undefined;

const hasGoldens = new WeakMap<Session['goldens'], boolean>();

/** With no golden at all, nothing was compared: the folder is wrong, or `update` never ran. */
function hasAnyGolden({ goldens }: Session): boolean {
  if (!hasGoldens.has(goldens)) hasGoldens.set(goldens, goldens.list().length > 0);
  return hasGoldens.get(goldens) === true;
}

/** Whether a result is reported without failing the gate. */
export function isTolerated(
  session: Session,
  task: Task,
  result: Pick<CaseResult, 'status' | 'drift' | 'findings'>,
): boolean {
  const { status, drift, findings = [] } = result;
  const failOn = failOnOf(session, task);
  if (failOn === undefined || (failOn === 'harm' && findings.length > 0)) return false;
  if (status === 'missing') return failOn === 'harm' && hasAnyGolden(session);
  if (status !== 'drift' || !drift || drift.inconclusive) return false;
  return SEVERITIES.indexOf(drift.severity) < SEVERITIES.indexOf(failOn === 'harm' ? 'regressed' : failOn);
}
