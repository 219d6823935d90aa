import { PlanlockError } from '../../src/base/errors.js';
import { originOf, type PlanningRun } from '../drift/provenance.js';
import type { Golden } from '../model/golden.js';
import { sameShape } from '../model/plan-tree/nodes.js';
import type { Surroundings } from '../model/surroundings.js';
import { openSession, type Session, type SessionOptions } from '../session/session.js';

/**
 * Plans a case again as its golden was planned. Two goldens hold only digests of their traces, which leave a cause to
 * guesswork. With the engine, rules can be switched to try them. It starts when the first golden needs it.
 */
export class Replanner {
  private session: Promise<Session> | undefined;

  constructor(
    private readonly options: SessionOptions,
    private readonly surroundings: Surroundings,
  ) {}

  /** How the golden comes about, or why that cannot be told. */
  async runBehind(id: string, { plan, provenance }: Golden): Promise<PlanningRun | string> {
    try {
      const { config, golden, engine: name } = this.options;
      const session = await (this.session ??= openSession({ config, golden, engine: name }, this.surroundings));
      const { engine } = session;
      const testCase = session.corpus.cases.find((other) => other.id === id);
      if (!testCase) return 'its case is gone or skipped';
      const { off } = originOf(provenance);
      const rules = new Set(engine.rules.map((rule) => rule.name).filter((rule) => !off.has(rule)));
      const planned = await engine.plan(testCase, rules);
      if (!sameShape(planned.tree, plan)) return 'the golden on disk is not current';
      return { testCase, config: session.config, engine, rules, planned };
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      return `it could not be planned: ${error.message}`;
    }
  }

  async close(): Promise<void> {
    await (await this.session?.catch(() => undefined))?.close();
  }
}
