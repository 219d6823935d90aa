import { positionOf } from '../../src/base/source.js';
import type { Case } from '../model/case.js';
import { failureOf } from '../model/failure.js';
import type { CaseResult } from '../model/report.js';
import { checkPolicyTables } from '../policy/policy-tables.js';
import { attemptCase, disagreementIn, factsOf } from '../session/attempt.js';
import { historyOf } from '../session/history.js';
import type { Session } from '../session/session.js';
import type { Task } from '../session/task.js';
import { checkExpectationNames, skippedExpectations } from './expectations.js';
import { holdToRefusal } from './expected-refusal.js';
import { judge, type Trial, type Verdict } from './judge.js';
import {
  checkOutcome,
  driftBeforeFailure,
  newFindings,
  updateOutcome,
  withheldOutcome,
  type Outcome,
} from './outcomes.js';
import { isTolerated } from './tolerance.js';

interface Judged {
  readonly trial: Trial;
  readonly verdict: Verdict;
}

async function judgeVariants(session: Session, testCase: Case, noEval: boolean): Promise<Judged[]> {
  if (testCase.policies) checkPolicyTables(testCase.policies, session.engine, () => testCase.span);
  // The rows serve only to compare the variants.
  const onlyCounts = session.variants.length === 1;
  const attempts = await attemptCase(session, testCase, (planned) => !noEval && planned.counted, { onlyCounts });
  const disagreement = disagreementIn(attempts);
  const judged: Judged[] = [];
  for (const attempt of attempts) {
    const trial = { session, testCase, attempt, noEval };
    judged.push({ trial, verdict: await judge(trial, disagreement) });
  }
  return judged;
}

/** `culprit` is a variant in which the case is refused. */
async function outcomeOf({ trial, verdict }: Judged, task: Task, culprit: string | undefined): Promise<Outcome> {
  try {
    if (verdict.kind === 'refused') {
      return { ...verdict.failure, ...(task.command === 'check' && (await driftBeforeFailure(trial))) };
    }
    if (task.command !== 'update') {
      const compared = await checkOutcome(trial, verdict);
      const outcome = { ...compared, ...(await newFindings(trial, verdict, compared)) };
      return isTolerated(trial.session, task, outcome) ? { ...outcome, tolerated: true } : outcome;
    }
    if (culprit !== undefined) return withheldOutcome(verdict, culprit);
    const findings = await newFindings(trial, verdict);
    return { ...(await updateOutcome(trial, verdict, task.refresh)), ...findings };
  } catch (error) {
    return failureOf(error, trial.testCase.span);
  }
}

async function detailsOf(
  { trial: { testCase, attempt }, verdict }: Judged,
  { status, actual }: Outcome,
): Promise<Partial<CaseResult>> {
  const plan = { actual: actual ?? (verdict.kind === 'refused' ? undefined : verdict.actual) };
  if (status === 'pass' || status === 'written') return plan;
  return { ...plan, ...(await historyOf(testCase, attempt)) };
}

async function resultOf(judged: Judged, outcome: Outcome, task: Task): Promise<CaseResult> {
  const { session, testCase, attempt, noEval } = judged.trial;
  const facts = factsOf(testCase, attempt);
  const skipped = skippedExpectations(session, testCase, attempt.variant, noEval);
  const isSettled = outcome.status === 'pass' || outcome.status === 'written';
  return {
    ...facts,
    ...(skipped.length > 0 && { warnings: [...(facts.warnings ?? []), ...skipped] }),
    ...((!isSettled || outcome.findings) && { position: positionOf(testCase.span) }),
    ...outcome,
    ...((task.detailed || (task.traced && !isSettled)) && (await detailsOf(judged, outcome))),
  };
}

/**
 * Checks or updates one case: a result for each selected variant. With `only`, all of them are judged,
 * but only those named are written and reported.
 */
export async function holdAgainstGoldens(
  session: Session,
  testCase: Case,
  task: Task,
  only?: readonly string[],
): Promise<CaseResult[]> {
  checkExpectationNames(session, testCase);
  if (testCase.expect.error !== undefined) return holdToRefusal(session, testCase, task);
  const variants = await judgeVariants(session, testCase, task.noEval ?? false);
  const culprit = variants.find(({ verdict }) => verdict.kind === 'refused')?.trial.attempt.variant;
  const results: CaseResult[] = [];
  for (const judged of variants.filter(({ trial }) => only?.includes(trial.attempt.variant) ?? true)) {
    results.push(await resultOf(judged, await outcomeOf(judged, task, culprit), task));
  }
  return results;
}
