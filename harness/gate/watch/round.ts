import { inspect } from 'node:util';
import type { Case } from '../../suite/case.js';
import { digestOf } from '../../suite/digest.js';
import { attemptCase } from '../attempt.js';
import { describeError } from '../failure.js';
import type { Report } from '../report.js';
import { runGate } from '../run-gate.js';
import type { Session } from '../session.js';
import type { Task } from '../task.js';

/** Digests of what a case's result depends on, but for the config and the plugins. */
interface Fingerprint {
  /** The case as written, and its goldens. */
  readonly files: string;
  /** The part of the schema and data that it reads. Finding that takes planning. */
  readonly inputs: string;
}

export interface RoundRequest {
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
  const { id, input, expect, parameters, policies, enable, disable } = testCase;
  const written = input.kind === 'plan' ? input.document.value : (input.kind === 'sql' ? input.sql : input.source).text;
  const stored = variants.map(({ name }) => goldens.readText({ id, variant: name }));
  return [written, expect, parameters, policies, enable, disable, stored];
}

async function inputsOf(session: Session, testCase: Case): Promise<unknown> {
  const inputs: unknown[] = [];
  for (const { planned, error } of await attemptCase(session, testCase, () => false)) {
    inputs.push(planned ? await planned.inputs() : describeError(error));
  }
  return inputs;
}

/** Checks the cases whose fingerprint is new. */
export async function checkAffected(session: Session, task: Task, request: RoundRequest): Promise<Round> {
  const known = new Map<string, Fingerprint>();
  const affected: Case[] = [];
  for (const testCase of session.corpus.cases) {
    const before = request.known.get(testCase.id);
    const files = await digestOfState(() => filesOf(session, testCase));
    const isUntouched = before?.files === files && !request.inputsChanged;
    const inputs = isUntouched ? before.inputs : await digestOfState(() => inputsOf(session, testCase));
    known.set(testCase.id, { files, inputs });
    if (before?.files !== files || before.inputs !== inputs) affected.push(testCase);
  }
  const report = await runGate({ ...session, corpus: { ...session.corpus, cases: affected } }, task);
  return { report, known };
}
