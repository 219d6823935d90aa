import { sameShape } from '../drift/operators.js';
import type { Planned, RuleInfo, Work } from '../engines/engine.js';
import { expectedFailure } from '../gate/attempt.js';
import { failureOf } from '../gate/failure.js';
import { exitCodeOf, sortedById, type CaseResult } from '../gate/report.js';
import type { Session } from '../gate/session.js';
import { heedSignals } from '../gate/signals.js';
import type { Progress } from '../gate/task.js';
import { checkRuleNames, mainVariant, switched, type Variant } from '../gate/variants.js';
import type { Case } from '../suite/case.js';
import { biggestWinFirst, budgetBeside, caseImpact, measure, type Measured } from './case-impact.js';
import type { CaseImpact, ImpactReport, RuleImpact } from './impact-report.js';

interface ImpactTask {
  /** Without any, every rule. */
  readonly rules: readonly string[];
  readonly noEval: boolean;
}

/** What is known of one rule so far. */
interface Tally {
  readonly rule: RuleInfo;
  readonly cases: CaseImpact[];
  fired?: number;
  planningMs?: number;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const rounded = (ms: number | undefined): number | undefined => ms && Math.round(ms * 10) / 10;

function totalOf(works: readonly Work[]): Work | undefined {
  if (works.length === 0) return undefined;
  const total = (key: keyof Work): number => sum(works.map((work) => work[key] ?? 0));
  const evaluations = works.some((work) => work.evaluations !== undefined) ? total('evaluations') : undefined;
  return { evaluations, rowsScanned: total('rowsScanned'), rowsProduced: total('rowsProduced') };
}

class ImpactRun {
  private readonly tallies: readonly Tally[];
  private readonly variant: Variant;
  private readonly failures: CaseResult[];
  private caseCount = 0;
  private planningMs?: number;

  constructor(
    private readonly session: Session,
    private readonly task: ImpactTask,
  ) {
    const { engine, variants, corpus } = session;
    checkRuleNames(engine, task.rules, '--rule');
    const rules = engine.rules.filter(({ name }) => task.rules.length === 0 || task.rules.includes(name));
    this.tallies = rules.map((rule) => ({ rule, cases: [] }));
    this.variant = mainVariant(variants);
    this.failures = corpus.failures.map(({ id, error }) => ({ id, variant: this.variant.name, ...failureOf(error) }));
  }

  async add(testCase: Case): Promise<void> {
    await this.attempt(testCase, this.variant.name, async () => {
      const rules = this.session.rulesFor(testCase, this.variant);
      const planned = await this.session.engine.plan(testCase, rules);
      this.caseCount++;
      if (planned.ruleTimes) this.planningMs = (this.planningMs ?? 0) + sum(Object.values(planned.ruleTimes));
      let measured: Promise<Measured> | undefined;
      const own = (): Promise<Measured> => (measured ??= measure(planned, this.task.noEval));
      for (const tally of this.tallies) {
        const label = `${this.variant.name}, ${rules.has(tally.rule.name) ? 'without' : 'with'} ${tally.rule.name}`;
        await this.attempt(testCase, label, () => this.toggle(tally, testCase, rules, planned, own));
      }
    });
  }

  report(): ImpactReport {
    const { engine } = this.session;
    const rules = this.tallies.map((tally) => this.summary(tally)).sort((a, b) => b.cases.length - a.cases.length);
    const isIdle = ({ state, fired, cases }: RuleImpact): boolean =>
      cases.length === 0 && (fired === 0 || (fired === undefined && state !== 'required'));
    return {
      command: 'impact',
      engine: { name: engine.name, version: engine.version },
      variant: this.variant.name,
      caseCount: this.caseCount,
      planningMs: rounded(this.planningMs),
      rules,
      unexercised: this.caseCount === 0 ? [] : rules.filter(isIdle).map(({ name }) => name),
      failures: sortedById(this.failures),
      notes: notesOn(rules, this.task),
      exitCode: exitCodeOf(this.failures),
    };
  }

  private async attempt(testCase: Case, variant: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!expectedFailure(testCase, error))
        this.failures.push({ id: testCase.id, variant, ...failureOf(error, testCase.span) });
    }
  }

  private async toggle(
    tally: Tally,
    testCase: Case,
    rules: ReadonlySet<string>,
    planned: Planned,
    own: () => Promise<Measured>,
  ): Promise<void> {
    const { name, state } = tally.rule;
    const isOn = rules.has(name);
    const firedIn = ({ fired }: Planned): boolean | undefined => fired && Object.hasOwn(fired, name);
    const switches = isOn ? { enable: [], disable: [name] } : { enable: [name], disable: [] };
    const isMoot = isOn && (state === 'required' || firedIn(planned) === false);
    const other = isMoot ? planned : await this.session.engine.plan(testCase, switched(rules, switches));

    const withRule = isOn ? planned : other;
    if (withRule.fired) tally.fired = (tally.fired ?? 0) + Number(firedIn(withRule));
    if (withRule.ruleTimes) tally.planningMs = (tally.planningMs ?? 0) + (withRule.ruleTimes[name] ?? 0);
    if (isMoot || sameShape(planned.tree, other.tree)) return;

    const usual = await own();
    const toggled = await measure(other, this.task.noEval, budgetBeside(usual));
    const [before, after] = isOn ? [toggled, usual] : [usual, toggled];
    tally.cases.push(caseImpact(testCase.id, before, after, this.session.config.estimates.tolerance));
  }

  private summary({ rule: { name, state }, cases, fired, planningMs }: Tally): RuleImpact {
    const { enable = [], disable = [] } = this.session.options;
    const finished = cases.filter((impact) => impact.with && impact.without);
    return {
      name,
      state,
      on: switched(this.variant.rules, { enable, disable }).has(name),
      fired,
      planningMs: rounded(planningMs),
      with: totalOf(finished.flatMap((impact) => impact.with ?? [])),
      without: totalOf(finished.flatMap((impact) => impact.without ?? [])),
      cases: cases.toSorted(biggestWinFirst),
    };
  }
}

function notesOn(rules: readonly RuleImpact[], { noEval }: ImpactTask): string[] {
  const cases = rules.flatMap((rule) => rule.cases);
  const required = rules.filter(({ state }) => state === 'required').map(({ name }) => name);
  const isCounted = cases.length === 0 || cases.some((impact) => impact.with ?? impact.without);
  return [
    !isCounted &&
      `Wins and losses are judged from the plans alone: ${noEval ? '--no-eval was given' : 'there are no counts'}.`,
    cases.some(({ overBudget }) => overBudget) &&
      'A plan over the work budget was given up on, and its case is left out of the sums.',
    required.length > 0 &&
      `Required rules cannot be switched off, so what they change is not measured: ${required.join(', ')}.`,
  ].filter((note) => note !== false);
}

/** Switches each rule in turn from its state in the main variant, and compares the plans and their counts. */
export async function measureImpact(session: Session, task: ImpactTask, progress?: Progress): Promise<ImpactReport> {
  const run = new ImpactRun(session, task);
  const { cases } = session.corpus;
  for (const [index, testCase] of cases.entries()) {
    await run.add(testCase);
    await heedSignals();
    progress?.(index + 1, cases.length);
  }
  return run.report();
}
