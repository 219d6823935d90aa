import { memoize } from '../../src/plan/collections.js';
import { InputError } from '../../src/plan/errors.js';
import { describeError } from './failure.js';
import type { CaseResult } from './report.js';
import { failEveryVariant, runCase } from './run-case.js';
import { openSession, type Session, type SessionOptions, type Surroundings } from './session.js';
import type { Task } from './task.js';
import { checkAffected, type Round, type RoundRequest } from './watch/round.js';

// Stdout is for the report, whatever a plugin logs.
console.log = console.error;

interface Request {
  readonly options: SessionOptions;
  readonly surroundings: Surroundings;
  readonly task: Task;
}

/** A worker serves one run, with one session and so one engine of its own. */
let opened: Promise<Session> | undefined;

const sessionFor = ({ options, surroundings }: Request): Promise<Session> =>
  (opened ??= openSession(options, surroundings));

const casesById = memoize(({ corpus }: Session) => new Map(corpus.cases.map((testCase) => [testCase.id, testCase])));

export async function runBatch(request: Request & { readonly ids: readonly string[] }): Promise<CaseResult[]> {
  const session = await sessionFor(request);
  const results: CaseResult[] = [];
  for (const id of request.ids) {
    const testCase = casesById(session).get(id);
    if (testCase) results.push(...(await runCase(session, testCase, request.task)));
    else results.push(...failEveryVariant(session, id, new InputError('the case changed during the run')));
  }
  return results;
}

/** An error loses its class and its place in a file on the way between threads, so it goes as text. */
export async function runRound(request: Request & RoundRequest): Promise<Round | { readonly error: string }> {
  try {
    return await checkAffected(await sessionFor(request), request.task, request);
  } catch (error) {
    return { error: describeError(error) };
  }
}

export async function closeSession(): Promise<void> {
  const session = await opened?.catch(() => undefined);
  await session?.close();
}
