import { positionOf, type Source } from '../../src/base/source.js';
import { explainDrift } from '../drift/explain-drift.js';
import { goldensMatch, warningsOnFormats } from '../golden/compare-goldens.js';
import { failureOf } from '../model/failure.js';
import type { Golden } from '../model/golden.js';
import type { CaseResult } from '../model/report.js';
import { DEFAULT_TOLERANCE as tolerance } from '../suite/config.js';
import { digestOf } from '../suite/digest.js';
import { isRenumberedFromOne } from './formats/column-ids.js';
import { pairPlans } from './pair-plans.js';
import { plansIn, type StoredPlan } from './read-plans.js';

type Outcome = Omit<CaseResult, 'id' | 'variant'>;

const labelOf = ({ title, span }: StoredPlan): string => `line ${positionOf(span).line}${title && `, ${title}`}`;

/** So that an edited statement is named as the cause. */
const withStatement = (golden: Golden, { statement }: StoredPlan): Golden => ({
  ...golden,
  provenance: { query: digestOf(statement) },
});

/** Compares files, and collects what a report says of all of them. */
export class FileComparison {
  readonly results: CaseResult[] = [];
  readonly removed: string[] = [];
  readonly engines = new Set<string>();

  /** With `detailed`, a plan that passes is kept too. */
  constructor(private readonly detailed: boolean) {}

  /** A file with one plan gives one result. One with several gives one for each that does not pass, or else one pass. */
  async add(id: string, readBefore?: () => Source, readAfter?: () => Source): Promise<void> {
    const report = (outcome: Outcome, variant = ''): void => void this.results.push({ id, variant, ...outcome });
    try {
      const [before = [], after = []] = [readBefore, readAfter].map((read) => read && plansIn(read()));
      if (before.length + after.length === 0) return report({ status: 'skipped', message: 'the file holds no plan' });
      if (!readAfter) return void this.removed.push(id);
      const { pairs, removed } = pairPlans(before, after);
      this.removed.push(...removed.map((plan) => `${id} (${labelOf(plan)})`));
      const reported = this.results.length;
      for (const [old, plan] of pairs) {
        if (pairs.length === 1) return report(await this.outcomeOf(old, plan));
        const outcome = old?.text === plan.text ? undefined : await this.outcomeOf(old, plan);
        if (outcome && outcome.status !== 'pass') report(outcome, labelOf(plan));
      }
      if (pairs.length > 0 && this.results.length === reported) report({ status: 'pass' });
    } catch (error) {
      report(failureOf(error));
    }
  }

  private async outcomeOf(before: StoredPlan | undefined, after: StoredPlan): Promise<Outcome> {
    const position = positionOf(after.span);
    try {
      const allAreIds = [before ?? after, after].every(({ text }) => isRenumberedFromOne(text));
      const { engine, golden: now } = after.read(allAreIds);
      this.engines.add(engine);
      if (!before) return { status: 'missing', message: 'the plan is new', position, actual: now };
      const then = before.text === after.text ? now : before.read(allAreIds).golden;
      let [expected, actual] = [then, now];
      if (goldensMatch(expected, actual, tolerance)) return { status: 'pass', ...(this.detailed && { actual }) };
      if (before.statement !== after.statement) {
        [expected, actual] = [withStatement(expected, before), withStatement(actual, after)];
      }
      const drift = await explainDrift(expected, actual, { tolerance });
      const warnings = warningsOnFormats(expected, actual);
      const message = `${drift.severity}: ${drift.reason}`;
      return { status: 'drift', message, position, drift, expected, actual, ...(warnings.length > 0 && { warnings }) };
    } catch (error) {
      return failureOf(error, after.span);
    }
  }
}
