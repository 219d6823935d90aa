import { inspect } from 'node:util';
import type { Case } from '../../model/case.js';
import { describeError } from '../../model/failure.js';
import type { Report } from '../../model/report.js';
import { attemptCase } from '../../session/attempt.js';
import type { WorkerRequest } from '../../session/map-cases.js';
import type { Session } from '../../session/session.js';
import type { Task } from '../../session/task.js';
import { digestOf } from '../../suite/digest.js';
import { runGate } from '../run-gate.js';

/** Digests of what a case's result depends on, but for the config and the plugins. */
interface Fingerprint {
  /** The case as written, and its goldens. */
  readonly files: string;
  /** Its plans and counts, and the part of the schema and data that it reads. Finding those takes planning. */
  readonly inputs: string;
}

export interface RoundRequest extends WorkerRequest {
  readonly task: Task;
  /** By case id, from the round before. */
  readonly known: ReadonlyMap<string, Fingerprint>;
  /** Whether a schema or data file has changed since. */
  readonly inputsChanged: boolean;
}

export interface Round {
  /** On the affected cases only, and on all orphans and unreadable files. */
  readonly report: Report;
  readonly known: ReadonlyMap<string, Fingerprint>;
}

/** An error loses its class and its place in a file on the way between threads, so it goes as text. */
export type RoundReply = Round | { readonly error: string };

/** A failure is a state like any other, and the gate will report it. */
async function digestOfState(state: () => unknown): Promise<string> {
  const everything = { depth: null, maxArrayLength: null, maxStringLength: null };
  try {
    return digestOf(inspect(await state(), everything));
  } catch (error) {
    return digestOf(describeError(error));
  }
}

function filesOf({ goldens, variants }: Session, testCase: Case): unknown {
  const { input, expect, parameters, policies, enable, disable } = testCase;
  const written = input.kind === 'plan' ? input.document.value : (input.kind === 'sql' ? input.sql : input.source).text;
  const stored = variants.map(({ name }) => goldens.readText({ id: testCase.id, variant: name }));
  return [written, input.kind === 'sql' && input.shapes, expect, parameters, policies, enable, disable, stored];
}

async function inputsOf(session: Session, testCase: Case, { noEval }: Task): Promise<unknown> {
  const inputs: unknown[] = [];
  for (const { planned, evaluation, error } of await attemptCase(
    session,
    testCase,
    ({ counted }) => counted && !noEval,
  )) {
    inputs.push(planned?.tree, await planned?.inputs(), evaluation?.counts, error && describeError(error));
  }
  return inputs;
}

/** Checks the cases whose fingerprint is new. */
export async function checkAffected(session: Session, request: RoundRequest): Promise<Round> {
  const known = new Map<string, Fingerprint>();
  const affected: Case[] = [];
  for (const testCase of session.corpus.cases) {
    const before = request.known.get(testCase.id);
    const files = await digestOfState(() => filesOf(session, testCase));
    const isUntouched = before?.files === files && !request.inputsChanged;
    const inputs = isUntouched ? before.inputs : await digestOfState(() => inputsOf(session, testCase, request.task));
    known.set(testCase.id, { files, inputs });
    if (before?.files !== files || before.inputs !== inputs) affected.push(testCase);
  }
  const report = await runGate({ ...session, corpus: { ...session.corpus, cases: affected } }, request.task);
  return { report, known };
}
