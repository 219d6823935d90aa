import { EvaluationError, PlanlockError } from '../../src/base/errors.js';
import { snippetOf } from '../../src/base/source.js';
import { bareCase } from '../model/case.js';
import { EngineError, InvalidPlanError, requiredAmong, type Engine, type Planned } from '../model/engine.js';
import { sameShape } from '../model/plan-tree/nodes.js';
import { answerOf, departure, rowsOf, type Answer } from '../verify/answer.js';
import { describeBlame } from '../verify/blame.js';
import { asTested, asTrusted, EVALUATOR } from '../verify/reference.js';
import type { Baseline, Examiner, Fault, Hints } from './subject.js';

interface Setup {
  readonly engine: Engine;
  /** The built-in evaluator on the same rows. It weeds out what is invalid or too much work, and knows the ties. */
  readonly evaluator: Examiner;
  /** The rules whose firing is worth a second plan, on an engine that does not tell. */
  readonly watched: readonly string[];
  spell(sql: string): string;
  refused(reason: string): void;
}

/** What lets two right plans differ, when ties or chance meet it. */
const MAY_BE_OPEN =
  /\b(?:limit|offset|fetch|over|distinct\s+on|rand\w*|\w+_agg|now|current_\w+|first|last|any_value)\b/i;

/** A database may compute a value before the condition that guards it. */
const RAISED_BY_A_VALUE = /zero|(?<!stack )overflow|out of range|conver|\bcast|invalid input|more than one row/i;

const TIMED_OUT = /did not answer within|statement timeout/;

const without = (rules: ReadonlySet<string>, rule: string): Set<string> =>
  new Set([...rules].filter((other) => other !== rule));

/** Knows an engine only by its plans and rows, and blames a rule by switching it off. */
export class EngineExaminer implements Examiner {
  private readonly required: readonly string[];

  constructor(private readonly setup: Setup) {
    this.required = requiredAmong(setup.engine.rules);
  }

  readonly spell = (sql: string): string => this.setup.spell(sql);

  readonly isValid = (sql: string): boolean => this.setup.evaluator.isValid(sql);

  readonly againstPostgres = async (): Promise<false> => false;

  async fires(sql: string, rule: string, rules: ReadonlySet<string>): Promise<boolean> {
    try {
      return await this.hasFired(sql, rule, rules, await this.plan(sql, rules));
    } catch (error) {
      if (error instanceof PlanlockError) return false;
      throw error;
    }
  }

  async baseline(sql: string): Promise<Baseline | undefined> {
    const { engine, evaluator, refused } = this.setup;
    const evaluated = await evaluator.baseline(sql);
    if (!evaluated) return undefined;
    const needs = evaluated.needs.length > 0 ? (engine.essentialRules ?? []) : [];
    let own: Answer | undefined;
    try {
      own = await this.run('"none"', await this.plan(sql, needs));
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      // A required rule has broken the plan. There are no rows to trust, but that is still a finding.
      if (error instanceof InvalidPlanError)
        return { sql, answer: { name: '"none"', outcome: new EvaluationError(error.message) }, needs };
      refused(error.message);
    }
    if (own?.outcome instanceof EvaluationError) refused(own.outcome.message);
    if (!own || !rowsOf(own)) return undefined;

    const reference = asTrusted({ ...evaluated.answer, name: EVALUATOR });
    const allowed = rowsOf(reference)?.allowed;
    const isFixed = allowed !== undefined && allowed.unfixed === undefined;
    if (this.required.length === engine.rules.length) return isFixed ? { sql, answer: reference, needs } : undefined;
    // Where both give one answer, what the evaluator knows of its order and ties holds for the engine too.
    if (isFixed && departure(own, reference) === undefined)
      return { sql, answer: { ...reference, name: own.name }, needs };
    return MAY_BE_OPEN.test(sql.replace(/\bnulls (?:first|last)/gi, ''))
      ? undefined
      : { sql, answer: asTrusted(own), needs };
  }

  async underRules(baseline: Baseline, rules: ReadonlySet<string>, hints: Hints = {}): Promise<Fault | undefined> {
    const fault = await this.faultUnder(baseline, rules, hints.fired);
    if (!fault || fault.kind === 'integrity') return fault;
    const { suspect } = hints;
    if (suspect !== undefined && (await this.faultUnder(baseline, without(rules, suspect)))) return fault;
    const rule = suspect ?? (await this.culprit(baseline, rules));
    const verdict = describeBlame(rule === undefined ? { kind: 'unknown', suspects: [] } : { kind: 'rule', rule });
    return { ...fault, rule, message: fault.kind === 'answer' ? `${fault.message}\n${verdict}` : fault.message };
  }

  /** Switches the rules on in their order, by halves, to find the first with which it goes wrong. */
  private async culprit(baseline: Baseline, rules: ReadonlySet<string>): Promise<string | undefined> {
    const fixed = [...this.required, ...baseline.needs];
    const suspects = [...rules].filter((rule) => !fixed.includes(rule));
    const failsWith = async (count: number): Promise<boolean> =>
      (await this.faultUnder(baseline, new Set(suspects.slice(0, count)))) !== undefined;
    if (suspects.length === 0 || (await failsWith(0))) return undefined;
    let [right, wrong] = [0, suspects.length];
    while (wrong - right > 1) {
      const middle = (right + wrong) >> 1;
      if (await failsWith(middle)) wrong = middle;
      else right = middle;
    }
    return suspects[right];
  }

  private async faultUnder(
    { sql, answer: trusted, needs }: Baseline,
    rules: ReadonlySet<string>,
    fired?: Map<string, boolean>,
  ): Promise<Fault | undefined> {
    try {
      const planned = await this.plan(sql, [...rules, ...needs]);
      const known = planned.fired ? [...rules] : this.setup.watched.filter((rule) => rules.has(rule));
      if (fired)
        for (const rule of known)
          fired.set(rule, fired.get(rule) === true || (await this.hasFired(sql, rule, rules, planned)));
      const answer = await this.run('the optimized plan', planned);
      if (answer?.outcome instanceof EvaluationError && RAISED_BY_A_VALUE.test(answer.outcome.message))
        return undefined;
      const message = answer && departure(answer, trusted);
      return message === undefined ? undefined : { kind: 'answer', message };
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      const { message } = error;
      if (error instanceof InvalidPlanError) return { kind: 'integrity', rule: error.failure.rule, message };
      const isExcused = !(error instanceof EngineError) && RAISED_BY_A_VALUE.test(message);
      return isExcused ? undefined : { kind: 'rule', message, hung: TIMED_OUT.test(message) };
    }
  }

  private async hasFired(sql: string, rule: string, rules: ReadonlySet<string>, planned: Planned): Promise<boolean> {
    if (planned.fired) return Object.hasOwn(planned.fired, rule);
    const other = await this.plan(sql, without(rules, rule)).catch(() => undefined);
    return !other || !sameShape(planned.tree, other.tree);
  }

  private plan(sql: string, rules: Iterable<string>): Promise<Planned> {
    const source = { path: 'query', text: this.spell(sql).trim() };
    const testCase = bareCase('fuzz', source, { kind: 'sql', sql: snippetOf(source) });
    return this.setup.engine.plan(testCase, new Set([...this.required, ...rules]));
  }

  private async run(name: string, planned: Planned): Promise<Answer | undefined> {
    if (!planned.evaluate) this.setup.refused(planned.whyNotRun ?? 'it does not run queries');
    const answer = await answerOf(name, () => planned.evaluate?.());
    return answer && asTested(answer);
  }
}
