// The entry point of a worker thread. It serves one run, with one session and so one engine of its own.
import { memoize } from '../../src/base/collections.js';
import type { OpenSearch } from '../fuzz/fuzz-suite.js';
import type { FuzzRoundRequest } from '../fuzz/parallel-rounds.js';
import type { Tally } from '../fuzz/tally.js';
import { gateJob } from '../gate/gate-job.js';
import { checkAffected, type RoundReply, type RoundRequest } from '../gate/watch/round.js';
import { describeError } from '../model/failure.js';
import { closeAll } from '../model/signals.js';
import type { Batch, CaseJob, CaseRunner } from '../session/map-cases.js';
import { configFor, openSession, withCasesReread, type Session } from '../session/session.js';

// Stdout is for the report, whatever a plugin logs.
console.log = console.error;

/** `--watch` starts workers often, and must not wait for what only other commands need. */
const JOBS: Record<Batch['job'], () => Promise<CaseJob<unknown, unknown>>> = {
  gate: async () => gateJob,
  verify: async () => (await import('../verify/verify.js')).verifyJob,
  impact: async () => (await import('../impact/measure-impact.js')).impactJob,
};

let opened: Promise<Session> | undefined;
let searching: Promise<OpenSearch> | undefined;
let runner: CaseRunner<unknown> | undefined;

const casesById = memoize(({ corpus }: Session) => new Map(corpus.cases.map((testCase) => [testCase.id, testCase])));

/** Gives `undefined` for a case that it does not find. */
export async function runBatch({ options, surroundings, job, orders, ids }: Batch): Promise<unknown[]> {
  // The main thread has opened the same session, and has given the warnings that come of that.
  const warn = (message: string): unknown => runner && console.error(`warning: ${message}`);
  const session = await (opened ??= openSession(options, { ...surroundings, warn }));
  runner ??= (await JOBS[job]()).start(session, orders);
  const results: unknown[] = [];
  for (const id of ids) {
    const testCase = casesById(session).get(id);
    results.push(testCase && (await runner.run(testCase)));
  }
  return results;
}

export async function runRound(request: RoundRequest): Promise<RoundReply> {
  try {
    const earlier = await opened;
    const session = earlier
      ? await withCasesReread(earlier)
      : await (opened = openSession(request.options, request.surroundings));
    return await checkAffected(session, request);
  } catch (error) {
    return { error: describeError(error) };
  }
}

export async function fuzzRound(request: FuzzRoundRequest): Promise<Tally | undefined> {
  const { options, surroundings, search, round, convicted } = request;
  const { openSearch } = await import('../fuzz/fuzz-suite.js');
  searching ??= configFor(options, { ...surroundings, warn: () => undefined }).then((config) =>
    openSearch(config, search),
  );
  return (await searching).fuzzer.runRound(round, convicted);
}

export async function closeSession(): Promise<void> {
  await closeAll();
  const session = await opened?.catch(() => undefined);
  const search = await searching?.catch(() => undefined);
  await Promise.all([session?.close(), search?.close(), runner?.close?.()]);
}
