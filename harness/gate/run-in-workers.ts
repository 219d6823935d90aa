import { InputError } from '../../src/plan/errors.js';
import type { CaseWork } from './map-cases.js';
import type { Session } from './session.js';
import { heedSignals } from './signals.js';
import type { Progress } from './task.js';
import { withWorkers } from './worker-pool.js';

/** Enough batches that no worker idles long at the end, but not a message for every case. */
const BATCHES_PER_JOB = 8;
const LARGEST_BATCH = 50;

function batchesOf(ids: readonly string[], jobs: number): string[][] {
  const size = Math.min(Math.ceil(ids.length / (jobs * BATCHES_PER_JOB)), LARGEST_BATCH);
  return Array.from({ length: Math.ceil(ids.length / size) }, (_, index) =>
    ids.slice(index * size, (index + 1) * size),
  );
}

/** The results that the session's cases would give in this thread, in the same order. */
export function runInWorkers<Result>(
  { options, surroundings, corpus }: Session,
  { jobs, inWorker, failed }: CaseWork<Result>,
  progress?: Progress,
): Promise<Result[]> {
  const allIds = corpus.cases.map(({ id }) => id);
  let done = 0;
  return withWorkers(jobs, async (pool) => {
    const runBatch = async (ids: readonly string[]): Promise<Result[]> => {
      const results = await inWorker(pool, { options, surroundings, ids }).catch((error: unknown) =>
        ids.map((id) => failed(id, error)),
      );
      await heedSignals();
      progress?.((done += ids.length), allIds.length);
      return ids.map((id, index) => results[index] ?? failed(id, new InputError('the case changed during the run')));
    };
    return (await Promise.all(batchesOf(allIds, jobs).map(runBatch))).flat();
  });
}
