import type { Surroundings } from '../model/surroundings.js';
import type { SessionOptions } from '../session/session.js';
import type { WorkerPool } from '../session/worker-pool.js';
import type { Search } from './fuzz-suite.js';
import type { RoundRunner } from './fuzz.js';
import { roundsFor } from './round.js';
import type { Tally } from './tally.js';

/** What a worker needs to run one round of the same search. */
export interface FuzzRoundRequest {
  readonly options: SessionOptions;
  readonly surroundings: Surroundings;
  readonly search: Search;
  readonly round: number;
  readonly convicted: readonly string[];
}

/** Keeps the workers busy with the rounds ahead. A finding voids those, as they ran with the guilty rule. */
export function roundsIn(pool: WorkerPool, request: Omit<FuzzRoundRequest, 'round' | 'convicted'>): RoundRunner {
  const { jobs, count } = request.search;
  const started = new Map<string, Promise<Tally | undefined>>();
  return (wanted, convicted) => {
    const keyOf = (round: number): string => `${round} ${convicted.length}`;
    for (let round = wanted; round < Math.min(wanted + 2 * jobs, roundsFor(count)); round++) {
      if (started.has(keyOf(round))) continue;
      // A round that fails in a worker is run again in this thread, which reports the error.
      const tally = pool
        .run<FuzzRoundRequest, Tally>('fuzzRound', { ...request, round, convicted })
        .catch(() => undefined);
      started.set(keyOf(round), tally);
    }
    const tally = started.get(keyOf(wanted));
    started.delete(keyOf(wanted));
    return Promise.resolve(tally);
  };
}
