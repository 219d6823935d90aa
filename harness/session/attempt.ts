import { EvaluationError, InputError, LimitError } from '../../src/base/errors.js';
import type { Case } from '../model/case.js';
import { compareRows, describeDifference } from '../model/compare-rows.js';
import { InvalidPlanError, type Evaluation, type Planned, type RunOptions } from '../model/engine.js';
import type { CaseResult } from '../model/report.js';
import type { Planner } from './session.js';
import type { Variant } from './variants.js';

/** What the engine made of one case in one variant, before anything is judged. */
export interface Attempt {
  readonly variant: string;
  readonly rules: ReadonlySet<string>;
  /** Absent when planning threw. */
  readonly planned?: Planned;
  readonly evaluation?: Evaluation;
  /** What planning or evaluating threw. */
  readonly error?: unknown;
}

/** Whether to run a plan that can be run. */
export type Evaluates = (planned: Planned) => boolean;

async function attemptVariant(
  planner: Planner,
  testCase: Case,
  variant: Variant,
  evaluates: Evaluates,
  options: RunOptions,
): Promise<Attempt> {
  const rules = planner.rulesFor(testCase, variant);
  let planned: Planned | undefined;
  try {
    planned = await planner.engine.plan(testCase, rules);
    const evaluation = evaluates(planned) ? await planned.evaluate?.(options) : undefined;
    return { variant: variant.name, rules, planned, evaluation };
  } catch (error) {
    return { variant: variant.name, rules, planned, error: error ?? new Error('the engine failed without a reason') };
  }
}

/** Plans the case in each selected variant. It throws only when the case's own rule switches are wrong. */
export async function attemptCase(
  planner: Planner,
  testCase: Case,
  evaluates: Evaluates,
  options: RunOptions = {},
): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const variant of planner.variants)
    attempts.push(await attemptVariant(planner, testCase, variant, evaluates, options));
  return attempts;
}

/** The integrity failure, if it is the one that the case expects. */
export function expectedFailure(testCase: Case, error: unknown): InvalidPlanError | undefined {
  return error instanceof InvalidPlanError && error.failure.check === testCase.expect.invalid ? error : undefined;
}

/** Whether the engine refused the case with the message that the case expects. A hang or a crash is no refusal. */
export function isExpectedRefusal({ expect }: Case, error: unknown): boolean {
  const isRefusal = error instanceof InputError || error instanceof EvaluationError || error instanceof LimitError;
  return isRefusal && expect.error !== undefined && error.message.includes(expect.error);
}

/** Whether the case expects this error, and so has no plan to run or measure. */
export const failsAsExpected = (testCase: Case, error: unknown): boolean =>
  isExpectedRefusal(testCase, error) || expectedFailure(testCase, error) !== undefined;

export const NOT_RUN = 'not run: the case fails, as expected';

/** What a result tells of its attempt, whatever its status. */
export function factsOf({ id, calls }: Case, { variant, planned, evaluation }: Attempt): Omit<CaseResult, 'status'> {
  return {
    id,
    variant,
    ...(calls !== undefined && { calls }),
    ...(planned?.fired && { fired: planned.fired }),
    ...(planned?.warnings?.length && { warnings: planned.warnings }),
    ...(evaluation?.counts && { counts: evaluation.counts }),
  };
}

/** How the variants' answers differ, if they do. An optimization must not change the answer. */
export function disagreementIn(attempts: readonly Attempt[]): string | undefined {
  const first = attempts.find(({ evaluation }) => evaluation);
  if (!first?.evaluation) return undefined;
  for (const other of attempts) {
    const heading = `variants "${first.variant}" and "${other.variant}" disagree`;
    if (other.planned && other.error instanceof EvaluationError) {
      return `${heading}: only "${other.variant}" raises an error: ${other.error.message}`;
    }
    if (other === first || !other.evaluation) continue;
    const difference = compareRows(first.evaluation, other.evaluation);
    if (difference) return `${heading}: ${describeDifference(difference, first.variant, other.variant)}`;
  }
  return undefined;
}
