import { exitCodeOf, sortedById, type CaseResult, type Report } from '../model/report.js';
import { mapCases, type CaseJob } from '../session/map-cases.js';
import { failEveryVariant, skippedResults, unlessAllSkipped } from '../session/results.js';
import { notesOnSelection } from '../session/selection.js';
import type { Session } from '../session/session.js';
import { shardTag } from '../session/shard-digest.js';
import type { Progress, Task } from '../session/task.js';
import { PostgresOracle } from './postgres-oracle.js';
import { EvaluatorReference } from './reference.js';
import { verifyCase } from './verify-case.js';

const NOTHING_COMPARED = 'Nothing was verified, because no case had anything to be compared with.';

export const verifyJob: CaseJob<Pick<Task, 'detailed'>, CaseResult[]> = {
  name: 'verify',
  start(session, { detailed = false }) {
    const { descriptor, config } = session;
    const reference = descriptor.ownOptimizer ? new PostgresOracle(config) : new EvaluatorReference(config);
    return {
      run: (testCase) =>
        verifyCase(session, testCase, reference, detailed).catch((error: unknown) =>
          failEveryVariant(session, testCase.id, error, testCase.span),
        ),
      close: () => reference.close(),
    };
  },
  failed: failEveryVariant,
};

/** Checks that the session's cases return the right rows. Goldens play no part. */
export async function verify(
  session: Session,
  { detailed, jobs = 1 }: Pick<Task, 'detailed' | 'jobs'>,
  progress: Progress,
): Promise<Report> {
  const { engine } = session;
  const verified = (await mapCases(session, verifyJob, { detailed }, { jobs, progress })).flat();
  const cases = sortedById([...verified, ...skippedResults(session)]);
  const isVacuous = verified.length > 0 && verified.every(({ status }) => status === 'skipped');
  return {
    command: 'verify',
    engine: { name: engine.name, version: engine.version },
    cases,
    orphans: [],
    notes: [...notesOnSelection(session.selection), ...(engine.notes ?? []), ...(isVacuous ? [NOTHING_COMPARED] : [])],
    ...shardTag(session),
    exitCode: isVacuous ? 2 : unlessAllSkipped(session, exitCodeOf(cases)),
  };
}
