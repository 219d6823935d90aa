import { EvaluationError, InputError, PlanlockError } from '../../src/base/errors.js';
import { positionOf } from '../../src/base/source.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { Case } from '../model/case.js';
import { failureOf } from '../model/failure.js';
import { sameShape } from '../model/plan-tree/nodes.js';
import type { CaseResult, Step } from '../model/report.js';
import { attemptCase, factsOf, failsAsExpected, NOT_RUN, type Attempt } from '../session/attempt.js';
import { historyOf } from '../session/history.js';
import type { Planner } from '../session/session.js';
import { answerOf, departure, rowsOf, type Answer } from './answer.js';
import { blame, describeBlame, TRIAL_WORK, type Blame } from './blame.js';
import { asTested, type Reference } from './reference.js';

interface Verdict extends Pick<CaseResult, 'status' | 'message' | 'position' | 'integrity' | 'warnings'> {
  readonly blamed?: Blame;
}

/** An answer to compare with, and the rules and plan that gave it. The reference's has neither. */
interface Witness extends Answer {
  readonly rules?: ReadonlySet<string>;
  readonly plan?: PlanNode;
}

/** Everything that one case's variants are compared with. */
interface Panel {
  /** The most trusted first. */
  readonly witnesses: readonly Witness[];
  readonly warnings: readonly string[];
  /** The reference should have answered, and failed to. */
  readonly failure?: unknown;
}

function witnessOf({ variant, rules, planned, evaluation, error }: Attempt): Witness | undefined {
  const outcome = planned && error instanceof EvaluationError ? error : evaluation;
  return outcome && asTested({ name: `"${variant}"`, outcome, rules, plan: planned?.tree });
}

const haveOnePlan = (a: Witness, b: Witness): boolean => Boolean(a.plan && b.plan && sameShape(a.plan, b.plan));

/** Whether two right plans may return different rows. */
function isOpen(answer: Answer | undefined): boolean {
  const allowed = rowsOf(answer)?.allowed;
  return allowed?.unfixed !== undefined || Boolean(allowed?.cutTies?.length);
}

/**
 * Rows answer to the reference and to the variant with the fewest rules, so that a right variant does not fail along
 * with a wrong one. An error answers to everyone.
 */
function judgesOf(answer: Witness, witnesses: readonly Witness[]): Witness[] {
  const others = witnesses.filter((witness) => witness !== answer);
  const rows = rowsOf(answer);
  if (!rows) return others;
  const reference = others.find(({ rules }) => !rules);
  // An engine that cannot tell its own ties would take another pick among them for a difference.
  if (reference && !('allowed' in rows) && isOpen(reference)) return [reference];
  const plainest = witnesses.find((witness) => witness.rules && rowsOf(witness));
  return others.filter((witness) => witness === reference || witness === plainest);
}

/** Marks the step that is blamed. Where only its rule is known, that is the first in which the rule fired. */
function withFault(steps: readonly Step[], blamed: Blame | undefined): readonly Step[] {
  if (!blamed || blamed.kind === 'unknown') return steps;
  const faulty = blamed.kind === 'input' ? 0 : (blamed.step ?? steps.findIndex(({ rule }) => rule === blamed.rule));
  return steps.map((step, index) => (index === faulty ? { ...step, fault: describeBlame(blamed) } : step));
}

class CaseVerification {
  constructor(
    private readonly planner: Planner,
    private readonly testCase: Case,
    private readonly reference: Reference,
  ) {}

  async results(detailed: boolean): Promise<CaseResult[]> {
    const attempts = await attemptCase(this.planner, this.testCase, () => true);
    const answers = attempts.map((attempt) =>
      failsAsExpected(this.testCase, attempt.error) ? undefined : witnessOf(attempt),
    );
    const panel = await this.convene(answers.filter((answer) => answer !== undefined));
    const results: CaseResult[] = [];
    for (const [index, attempt] of attempts.entries()) {
      const answer = answers[index];
      const facts = factsOf(this.testCase, attempt);
      const { blamed, ...verdict } = answer ? await this.judge(attempt, answer, panel) : this.unanswered(attempt);
      const warnings = [...(facts.warnings ?? []), ...(verdict.warnings ?? [])];
      const history = detailed && verdict.status !== 'pass' && (await historyOf(this.testCase, attempt));
      const details = history && { ...history, steps: history.steps && withFault(history.steps, blamed) };
      results.push({ ...facts, ...verdict, ...details, warnings: warnings.length > 0 ? warnings : undefined });
    }
    return results;
  }

  /** The answer under some rules, if it can be had cheaply. */
  private async trial(name: string, wanted: Iterable<string>): Promise<Witness | undefined> {
    const { engine } = this.planner;
    const rules = new Set([...wanted, ...(engine.essentialRules ?? [])]);
    try {
      const planned = await engine.plan(this.testCase, rules);
      const answer = await answerOf(name, () => planned.evaluate?.({ workLimit: TRIAL_WORK }));
      return answer && asTested({ ...answer, rules, plan: planned.tree });
    } catch (error) {
      if (error instanceof PlanlockError) return undefined;
      throw error;
    }
  }

  private async convene(variants: readonly Witness[]): Promise<Panel> {
    if (variants.length === 0) return { witnesses: [], warnings: [] };
    const { reference, planner } = this;
    const { asked, failure } = await reference.ask(this.testCase).then(
      (asked) => ({ asked, failure: undefined }),
      (failure: unknown) => ({ asked: undefined, failure }),
    );
    const answer = asked && 'outcome' in asked ? asked : undefined;
    const agrees = (witness: Witness): boolean => Boolean(answer && rowsOf(answer) && !departure(witness, answer));

    const witnesses = variants.toSorted((a, b) => (a.rules?.size ?? 0) - (b.rules?.size ?? 0));
    const none = planner.allVariants.at(-1);
    // Another engine has no limit on work, so there `none` is the last resort.
    const isLonely = variants.every((variant) => variants.every((other) => haveOnePlan(variant, other)));
    const wantsNone = planner.descriptor.ownOptimizer ?? (rowsOf(answer) ? !variants.every(agrees) : isLonely);
    if (none && !planner.variants.includes(none) && wantsNone) {
      const unoptimized = await this.trial(`"${none.name}"`, none.rules);
      if (unoptimized) witnesses.unshift(unoptimized);
    }

    const without = (reason: string): Panel => ({
      witnesses,
      warnings: [`not compared with ${reference.name}: ${reason}`],
    });
    if (!asked) return { witnesses, warnings: [], failure };
    if ('reason' in asked) return without(asked.reason);
    if (planner.descriptor.ownOptimizer || !rowsOf(asked) || witnesses.some(agrees))
      return { witnesses: [asked, ...witnesses], warnings: [] };
    // It comes last, so that a rule which makes a further difference is named.
    if (reference.isBinding) return { witnesses: [...witnesses, asked], warnings: [] };
    return without(
      `${planner.engine.name} gives another answer under any rules, so it may mean something else by the query`,
    );
  }

  private async judge(attempt: Attempt, answer: Witness, { witnesses, warnings, failure }: Panel): Promise<Verdict> {
    const others = witnesses.filter((witness) => witness !== answer);
    for (const witness of judgesOf(answer, witnesses)) {
      const difference = departure(answer, witness);
      if (difference === undefined) continue;
      const blamed = await this.findBlame(attempt, witness);
      const message = `${difference}\n${describeBlame(blamed)}`;
      return { status: 'failed', message, position: positionOf(this.testCase.span), warnings, blamed };
    }
    if (failure !== undefined) return failureOf(failure, this.testCase.span);
    if (others.length === 0) {
      const reasons = ['there is nothing to compare it with: no other variant could be run', ...warnings];
      return failureOf(new InputError(reasons.join(', and it was ')), this.testCase.span);
    }
    if (others.every((other) => haveOnePlan(answer, other) || (rowsOf(answer) && !other.rules && !rowsOf(other)))) {
      const message =
        'not verified: it has the same plan under any rules, and there is nothing else to compare it with';
      return { status: 'skipped', message, warnings: [...warnings, ...weaknesses(answer, others)] };
    }
    return { status: 'pass', warnings: [...warnings, ...weaknesses(answer, others)] };
  }

  private findBlame({ planned, rules }: Attempt, witness: Witness): Promise<Blame> {
    const suspect = {
      trace: planned?.trace?.(),
      rules: [...rules].filter((rule) => !witness.rules?.has(rule)),
      without: (rule: string) =>
        this.trial(
          '',
          [...rules].filter((other) => other !== rule),
        ),
    };
    return blame(suspect, witness);
  }

  private unanswered({ planned, error }: Attempt): Verdict {
    if (planned?.whyNotRun) return { status: 'skipped', message: planned.whyNotRun };
    if (failsAsExpected(this.testCase, error)) return { status: 'pass', warnings: [NOT_RUN] };
    const noData = 'there is no data to run on. Set "data" in the config; "planlock data" generates some.';
    return failureOf(error ?? new InputError(noData), this.testCase.span);
  }
}

/** Why an agreement proves less than it seems to. */
function weaknesses({ outcome }: Answer, others: readonly Witness[]): string[] {
  if (outcome instanceof EvaluationError) return [`proves nothing: it raises an error: ${outcome.message}`];
  const unraised = others.flatMap(({ name, outcome: other }) =>
    other instanceof EvaluationError ? [`not compared with ${name}, which raises an error: ${other.message}`] : [],
  );
  if (outcome.rows.length === 0) return ['proves nothing: it returns no rows', ...unraised];
  const unfixed = (outcome.allowed ?? rowsOf(others.find(({ rules }) => !rules))?.allowed)?.unfixed;
  return unfixed === undefined ? unraised : [`proves little: ${unfixed}`, ...unraised];
}

/** Compares each selected variant's answer with the others', with the unoptimized plan's, and with the reference's. */
export function verifyCase(
  planner: Planner,
  testCase: Case,
  reference: Reference,
  detailed: boolean,
): Promise<CaseResult[]> {
  return new CaseVerification(planner, testCase, reference).results(detailed);
}
