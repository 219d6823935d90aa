import { beforeAll, describe, test, type TestContext } from 'vitest';
import { performTask } from '../gate/gate-job.js';
import { reportOn, settleOrphans } from '../gate/run-gate.js';
import type { FailOn } from '../model/finding.js';
import type { Report } from '../model/report.js';
import { renderReport } from '../report/render.js';
import { selectCases } from '../session/selection.js';
import { configFor, openSession, type Session, type SessionOptions } from '../session/session.js';
import type { Task } from '../session/task.js';

/** Each means what the flag of that name does. Paths are relative to the folder in which vitest runs. */
export interface SuiteTestOptions extends Omit<SessionOptions, 'shard'> {
  readonly noEval?: boolean;
  readonly failOn?: FailOn;
}

/** Engines have limits of their own, and a JVM takes longer to start than vitest waits. */
const NO_TIMEOUT = 0;

/** Whether this is `vitest -u`. It has no public way to say so, and version 4 renamed the private one. */
function isUpdating({ expect }: TestContext): boolean {
  const state: object = expect.getState().snapshotState;
  return (Reflect.get(state, 'snapshotUpdateState') ?? Reflect.get(state, '_updateSnapshot')) === 'all';
}

const isCi = (): boolean => !['', '0', 'false'].includes(process.env.CI ?? '');

function taskFor({ noEval, failOn }: SuiteTestOptions, context: TestContext): Task {
  return isUpdating(context) && !isCi()
    ? { command: 'update', noEval, prune: true }
    : { command: 'check', noEval, failOn };
}

async function assertHolds(report: Report): Promise<void> {
  if (report.exitCode !== 0) throw new Error(await renderReport(report, 'text', { color: false, verbose: true }));
}

/**
 * Declares a test for each case of a suite, and one that no golden is orphaned.
 * `vitest -u` updates the goldens and prunes the orphans, except under CI.
 */
export function testSuite(options: SuiteTestOptions = {}): void {
  describe('planlock', { concurrent: false, timeout: NO_TIMEOUT }, async () => {
    const surroundings = { cwd: process.cwd(), env: process.env };
    const { cases, failures } = await selectCases(await configFor(options, surroundings), options.patterns ?? []);

    // The engine starts only if a test is going to run.
    let session: Session;
    beforeAll(async () => {
      session = await openSession(options, surroundings);
      return session.close;
    }, NO_TIMEOUT);

    for (const { id, error } of failures) test(id, () => Promise.reject(new Error(error.describe())));
    for (const testCase of cases) {
      test(testCase.id, async (context) => {
        const task = taskFor(options, context);
        const report = reportOn(session, task, await performTask(session, testCase, task), { orphans: [] });
        await assertHolds({ ...report, patterns: [testCase.id] });
      });
    }
    test('no golden is orphaned', async (context) => {
      const task = taskFor(options, context);
      await assertHolds(reportOn(session, task, [], settleOrphans(session, task)));
    });
  });
}
