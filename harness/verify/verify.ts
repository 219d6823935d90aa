import { mapCases, type CaseWork } from '../gate/map-cases.js';
import { exitCodeOf, sortedById, type CaseResult, type Report } from '../gate/report.js';
import { failEveryVariant } from '../gate/run-case.js';
import { shardTag } from '../gate/run-gate.js';
import type { Session } from '../gate/session.js';
import type { Progress, Task } from '../gate/task.js';
import { POSTGRES } from './postgres-oracle.js';
import { Verifier } from './verifier.js';

const NO_ORACLE = `Variants were compared with each other. Only the builtin engine is compared with ${POSTGRES}.`;

/** Checks that the session's cases return the right rows. Goldens play no part. */
export async function verify(
  session: Session,
  { detailed = false, jobs = 1 }: Pick<Task, 'detailed' | 'jobs'>,
  progress: Progress,
): Promise<Report> {
  const { engine, corpus } = session;
  const verifier = new Verifier(session, detailed);
  const work: CaseWork<CaseResult[]> = {
    jobs,
    here: (testCase) => verifier.verify(testCase),
    inWorker: (pool, batch) => pool.run('verifyBatch', { ...batch, detailed }),
    failed: (id, error) => failEveryVariant(session, id, error),
  };
  const verified = await mapCases(session, work, progress).finally(() => verifier.close());
  const cases = sortedById([...corpus.failures.map(({ id, error }) => work.failed(id, error)), ...verified].flat());
  return {
    command: 'verify',
    engine: { name: engine.name, version: engine.version },
    cases,
    orphans: [],
    notes: [...(engine.notes ?? []), ...(verifier.asksPostgres ? [] : [NO_ORACLE])],
    ...shardTag(session),
    exitCode: exitCodeOf(cases),
  };
}
