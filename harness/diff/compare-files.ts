import { InputError, PlanlockError } from '../../src/base/errors.js';
import type { Position } from '../../src/base/source.js';
import { failureOf } from '../model/failure.js';
import type { CaseResult } from '../model/report.js';
import { comparePlans, type Sameness } from './compare-plans.js';
import { compareTexts } from './compare-texts.js';
import { plainDrift, type Difference } from './difference.js';
import { joined, type Line } from './formats/outline.js';
import { pairPlans } from './pair-plans.js';
import { planFileOf, readPlan, type PlanFile, type StoredPlan } from './read-plans.js';
import type { StoredFile } from './sides.js';

type Outcome = Omit<CaseResult, 'id' | 'variant'>;

/** A difference, and where it is. */
export interface Located extends Difference, Pick<CaseResult, 'id' | 'variant' | 'position'> {}

const NO_FILE: PlanFile = { lines: [], plans: [] };
const NO_PLAN: Outcome = { status: 'skipped', message: 'the file holds no plan' };

const labelOf = ({ title, heading }: StoredPlan): string => `line ${heading.number}${title && `, ${title}`}`;
const positionOf = ({ span, number }: Line): Position => ({ file: span.source.path, line: number, column: 1 });
const leadOf = ({ lead }: StoredPlan): string =>
  joined(lead)
    .replace(/\s*\n\s*/g, '\n')
    .trim();

/** The lines that no plan accounts for. The leads of `unexplained` plans are among them. */
function restOf({ lines, plans }: PlanFile, unexplained: ReadonlySet<StoredPlan>): Line[] {
  const isTaken = new Uint8Array(lines.length + 1);
  for (const { frame, lead } of plans)
    for (const part of [frame, lead]) for (const { number } of part) isTaken[number] = 1;
  for (const plan of plans) if (unexplained.has(plan)) for (const { number } of plan.lead) isTaken[number] = 0;
  return lines.filter(({ number, text }) => !isTaken[number] && text !== '');
}

/** Whether there is more in it than plans. */
const isTestFile = (file: PlanFile): boolean => restOf(file, new Set(file.plans)).length > 0;

/** For a plan in a test file that its reader refuses. */
function asText(before: StoredPlan, after: StoredPlan, error: InputError): Difference | Sameness {
  const texts = compareTexts(before.lines, after.lines);
  if (!texts) return 'remeasured';
  const drift = plainDrift(
    'changed',
    'a plan that could not be read changed',
    `it was compared as text: ${error.message}`,
    texts.changes,
  );
  return { drift: { ...drift, inconclusive: true }, expected: texts.expected, actual: texts.actual, edits: [] };
}

/** Compares files, and collects what a report says of all of them. */
export class FileComparison {
  /** All but the drifts, which are grouped once all are in. */
  readonly results: CaseResult[] = [];
  readonly differences: Located[] = [];
  readonly removed: string[] = [];
  readonly engines = new Set<string>();
  /** For each file that differs and passes, why. */
  readonly samenesses: Sameness[] = [];
  foundPlans = false;

  /** With `detailed`, a plan that passes is kept too. */
  constructor(private readonly detailed: boolean) {}

  /** A file gives a result for each plan that does not pass and one for its other text, or else one pass. */
  async add(id: string, readBefore?: () => StoredFile, readAfter?: () => StoredFile): Promise<void> {
    try {
      const [old, now] = [readBefore?.(), readAfter?.()];
      if (old && now?.bytes.equals(old.bytes)) return this.report(id, this.unchanged(now));
      const [before = NO_FILE, after = NO_FILE] = [old, now].map((file) => file && planFileOf(file.decode()));
      this.foundPlans ||= before.plans.length + after.plans.length > 0;
      if (!now && before.plans.length > 0) this.removed.push(id);
      else await this.compare(id, before, after);
    } catch (error) {
      this.report(id, failureOf(error));
    }
  }

  private report(id: string, outcome: Outcome, variant = ''): void {
    this.results.push({ id, variant, ...outcome });
  }

  /** A file that did not change cannot fail, whatever it holds. */
  private unchanged(file: StoredFile): Outcome {
    let plans: readonly StoredPlan[] = [];
    try {
      plans = planFileOf(file.decode()).plans;
      this.foundPlans ||= plans.length > 0;
      return this.passed(plans);
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      return plans.length > 0 ? { status: 'pass' } : NO_PLAN;
    }
  }

  private passed([plan, another]: readonly StoredPlan[]): Outcome {
    if (!plan) return NO_PLAN;
    // The first plan is read in any case, for the name of its engine.
    if (!(this.detailed && !another) && this.engines.size > 0) return { status: 'pass' };
    const { engine, golden } = readPlan(plan);
    this.engines.add(engine);
    return { status: 'pass', ...(this.detailed && !another && { actual: golden }) };
  }

  private async compare(id: string, before: PlanFile, after: PlanFile): Promise<void> {
    const count = (): number => this.results.length + this.differences.length;
    const reported = count();
    const { pairs, removed } = pairPlans(before.plans, after.plans);
    for (const plan of removed) this.removed.push(`${id} (${labelOf(plan)})`);
    const isLenient = isTestFile(before) || isTestFile(after);
    const unexplained = new Set<StoredPlan>();
    const samenesses = new Set<Sameness>();
    for (const [old, plan] of pairs) {
      const [variant, position] = [pairs.length === 1 ? '' : labelOf(plan), positionOf(plan.heading)];
      try {
        if (!old) {
          this.report(
            id,
            { status: 'missing', message: 'the plan is new', position, ...this.shown(plan, isLenient) },
            variant,
          );
          continue;
        }
        const found = old.text === plan.text ? undefined : await this.comparePair(old, plan, isLenient);
        if (typeof found === 'string') samenesses.add(found);
        else if (found) this.differences.push({ id, variant, position, ...found });
        const namesEdit = typeof found === 'object' && found.drift.causes[0] === 'query';
        if (!namesEdit && leadOf(old) !== leadOf(plan)) unexplained.add(old).add(plan);
      } catch (error) {
        this.report(id, failureOf(error, plan.heading.span), variant);
      }
    }
    this.compareRest(id, restOf(before, unexplained), restOf(after, unexplained), after);
    if (count() > reported || (pairs.length === 0 && removed.length > 0)) return;
    if (removed.length === 0 && samenesses.size > 0)
      this.samenesses.push(samenesses.has('remeasured') ? 'remeasured' : 'renumbered');
    this.report(id, this.detailed || pairs.length === 0 ? this.passed(after.plans) : { status: 'pass' });
  }

  private shown(plan: StoredPlan, isLenient: boolean): Pick<Outcome, 'actual'> {
    try {
      const { engine, golden } = readPlan(plan);
      this.engines.add(engine);
      return { actual: golden };
    } catch (error) {
      if (isLenient && error instanceof InputError) return {};
      throw error;
    }
  }

  private async comparePair(old: StoredPlan, plan: StoredPlan, isLenient: boolean): Promise<Difference | Sameness> {
    try {
      const [before, after] = [readPlan(old, plan), readPlan(plan, old)];
      this.engines.add(after.engine);
      return await comparePlans(before, after, [old.statement, plan.statement]);
    } catch (error) {
      if (isLenient && error instanceof InputError) return asText(old, plan, error);
      throw error;
    }
  }

  private compareRest(id: string, before: readonly Line[], after: readonly Line[], { lines, plans }: PlanFile): void {
    const texts = compareTexts(before, after);
    if (!texts) return;
    const { expected, actual, changes, first } = texts;
    const line = lines[(first?.number ?? 1) - 1];
    const reason =
      plans.length > 0
        ? 'text outside the plans differs'
        : 'the file holds no plan that diff reads, and its text differs';
    this.differences.push({
      id,
      variant: plans.length > 0 ? `line ${line?.number}, other text` : '',
      position: line && positionOf(line),
      drift: plainDrift('changed', 'text that is no plan changed', reason, changes),
      expected,
      actual,
      edits: [],
    });
  }
}
