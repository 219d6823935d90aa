import { exitCodeOf, sortedById, type CaseResult, type Report } from '../gate/report.js';
import { failEveryVariant } from '../gate/run-case.js';
import { shardTag } from '../gate/run-gate.js';
import type { Session } from '../gate/session.js';
import { heedSignals } from '../gate/signals.js';
import type { Progress } from '../gate/task.js';
import { POSTGRES, PostgresOracle } from './postgres-oracle.js';
import { verifyCase } from './verify-case.js';

async function verifyCases(
  session: Session,
  oracle: PostgresOracle | undefined,
  detailed: boolean,
  progress: Progress,
): Promise<CaseResult[]> {
  const { cases, failures } = session.corpus;
  const results = failures.flatMap(({ id, error }) => failEveryVariant(session, id, error));
  for (const [done, testCase] of cases.entries()) {
    progress(done, cases.length);
    const failed = (error: unknown): CaseResult[] => failEveryVariant(session, testCase.id, error, testCase.span);
    results.push(...(await verifyCase(session, testCase, oracle, detailed).catch(failed)));
    await heedSignals();
  }
  return sortedById(results);
}

/** Checks that the session's cases return the right rows. Goldens play no part. `detailed` keeps failures' traces. */
export async function verify(session: Session, detailed: boolean, progress: Progress): Promise<Report> {
  const { config, engine } = session;
  // Another engine is a real database already, with its own idea of what a query means.
  const oracle = config.engine.name === 'builtin' ? new PostgresOracle(config) : undefined;
  const cases = await verifyCases(session, oracle, detailed, progress).finally(() => oracle?.close());
  return {
    command: 'verify',
    engine: { name: engine.name, version: engine.version },
    cases,
    orphans: [],
    notes: oracle
      ? []
      : [`Variants were compared with each other. Only the builtin engine is compared with ${POSTGRES}.`],
    ...shardTag(session),
    exitCode: exitCodeOf(cases),
  };
}
