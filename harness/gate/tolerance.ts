import { memoize } from '../../src/base/collections.js';
import { isMilderThan } from '../model/drift.js';
import type { FailOn } from '../model/finding.js';
import type { CaseResult } from '../model/report.js';
import type { Session } from '../session/session.js';
import type { Task } from '../session/task.js';

export const failOnOf = ({ config }: Session, task: Task): FailOn | undefined =>
  task.command === 'check' ? (task.failOn ?? config.failOn) : undefined;

/** With no golden at all, nothing was compared: the folder is wrong, or `update` never ran. */
const hasAnyGolden = memoize(({ goldens }: Session) => goldens.list().length > 0);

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
  if (status !== 'drift' || !drift) return false;
  return isMilderThan(drift, failOn === 'harm' ? 'regressed' : failOn);
}
