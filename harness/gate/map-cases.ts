import type { Case } from '../suite/case.js';
import type { Session } from './session.js';
import { heedSignals } from './signals.js';
import type { Progress } from './task.js';
import type { WorkerPool } from './worker-pool.js';
import type { Batch } from './worker.js';

/** What a command does with each case. The result is plain data, and the same in any thread. */
export interface CaseWork<Result> {
  readonly jobs: number;
  here(testCase: Case): Promise<Result>;
  /** Gives `undefined` for a case that the worker did not find. */
  inWorker(pool: WorkerPool, batch: Batch): Promise<(Result | undefined)[]>;
  /** For a case whose worker failed. */
  failed(id: string, error: unknown): Result;
}

/** A result for each of the session's cases, in their order. */
export async function mapCases<Result>(
  session: Session,
  work: CaseWork<Result>,
  progress?: Progress,
): Promise<Result[]> {
  const { cases } = session.corpus;
  const jobs = Math.min(work.jobs, cases.length);
  if (jobs > 1) return (await import('./run-in-workers.js')).runInWorkers(session, { ...work, jobs }, progress);
  const results: Result[] = [];
  for (const testCase of cases) {
    results.push(await work.here(testCase));
    await heedSignals();
    progress?.(results.length, cases.length);
  }
  return results;
}
