import { memoize } from '../../src/plan/collections.js';
import type { CaseMeasures, ImpactTask } from '../impact/measure-case.js';
import type { Case } from '../suite/case.js';
import type { Verifier } from '../verify/verifier.js';
import { describeError } from './failure.js';
import type { CaseResult } from './report.js';
import { runCase } from './run-case.js';
import { openSession, type Session, type SessionOptions, type Surroundings } from './session.js';
import type { Task } from './task.js';
import { checkAffected, type Round, type RoundRequest } from './watch/round.js';

// Stdout is for the report, whatever a plugin logs.
console.log = console.error;

interface Request {
  readonly options: SessionOptions;
  readonly surroundings: Surroundings;
}

export interface Batch extends Request {
  readonly ids: readonly string[];
}

type BatchResults<Result> = Promise<(Result | undefined)[]>;

/** A worker serves one run, with one session and so one engine of its own. */
let opened: Promise<Session> | undefined;
let verifier: Verifier | undefined;

const sessionFor = ({ options, surroundings }: Request): Promise<Session> =>
  (opened ??= openSession(options, surroundings));

const casesById = memoize(({ corpus }: Session) => new Map(corpus.cases.map((testCase) => [testCase.id, testCase])));

async function eachCase<Result>(
  batch: Batch,
  work: (session: Session, testCase: Case) => Promise<Result>,
): BatchResults<Result> {
  const session = await sessionFor(batch);
  const results: (Result | undefined)[] = [];
  for (const id of batch.ids) {
    const testCase = casesById(session).get(id);
    results.push(testCase && (await work(session, testCase)));
  }
  return results;
}

export function runBatch(batch: Batch & { readonly task: Task }): BatchResults<CaseResult[]> {
  return eachCase(batch, (session, testCase) => runCase(session, testCase, batch.task));
}

export async function verifyBatch(batch: Batch & { readonly detailed: boolean }): BatchResults<CaseResult[]> {
  const { Verifier } = await import('../verify/verifier.js');
  return eachCase(batch, (session, testCase) => (verifier ??= new Verifier(session, batch.detailed)).verify(testCase));
}

export async function measureBatch(batch: Batch & { readonly task: ImpactTask }): BatchResults<CaseMeasures> {
  const { measureCase } = await import('../impact/measure-case.js');
  return eachCase(batch, (session, testCase) => measureCase(session, testCase, batch.task));
}

/** An error loses its class and its place in a file on the way between threads, so it goes as text. */
export async function runRound(
  request: Request & RoundRequest & { readonly task: Task },
): Promise<Round | { readonly error: string }> {
  try {
    return await checkAffected(await sessionFor(request), request.task, request);
  } catch (error) {
    return { error: describeError(error) };
  }
}

export async function closeSession(): Promise<void> {
  const session = await opened?.catch(() => undefined);
  await Promise.all([session?.close(), verifier?.close()]);
}
