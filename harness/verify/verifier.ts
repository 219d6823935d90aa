import type { CaseResult } from '../gate/report.js';
import { failEveryVariant } from '../gate/run-case.js';
import type { Planner } from '../gate/session.js';
import type { Case } from '../suite/case.js';
import { PostgresOracle } from './postgres-oracle.js';
import { verifyCase } from './verify-case.js';

/** Verifies cases in one thread, with a PostgreSQL of its own. The caller closes it. */
export class Verifier {
  private readonly oracle: PostgresOracle | undefined;

  /** `detailed` keeps the traces of failures. */
  constructor(
    private readonly planner: Planner,
    private readonly detailed: boolean,
  ) {
    // Another engine is a real database already, with its own idea of what a query means.
    this.oracle = planner.config.engine.name === 'builtin' ? new PostgresOracle(planner.config) : undefined;
  }

  get asksPostgres(): boolean {
    return this.oracle !== undefined;
  }

  verify(testCase: Case): Promise<CaseResult[]> {
    return verifyCase(this.planner, testCase, this.oracle, this.detailed).catch((error: unknown) =>
      failEveryVariant(this.planner, testCase.id, error, testCase.span),
    );
  }

  async close(): Promise<void> {
    await this.oracle?.close();
  }
}
