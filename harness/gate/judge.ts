import { EvaluationError } from '../../src/base/errors.js';
import { goldensMatch } from '../golden/compare-goldens.js';
import { DamagedGoldenError, sidesOfConflict } from '../golden/parse-golden.js';
import type { Case } from '../model/case.js';
import { failureOf, type Failure } from '../model/failure.js';
import type { Golden } from '../model/golden.js';
import { policyViolations } from '../policy/check-policies.js';
import { expectedFailure, type Attempt } from '../session/attempt.js';
import type { Session } from '../session/session.js';
import { unmetExpectations } from './expectations.js';

/** A sound plan, beside its golden. `actual` is in the current format, and has no provenance yet. */
export type Comparison = { readonly actual: Golden } & (
  | { readonly kind: 'same' | 'different' | 'outdated'; readonly stored: Golden }
  | { readonly kind: 'missing'; readonly stored?: undefined }
  | { readonly kind: 'damaged'; readonly stored?: undefined; readonly message: string }
);

/** `refused` is wrong whatever the golden says, so `update` cannot help. */
export type Verdict = Comparison | { readonly kind: 'refused'; readonly failure: Failure };

export interface Trial {
  readonly session: Session;
  readonly testCase: Case;
  readonly attempt: Attempt;
  readonly noEval: boolean;
}

function goldenOf({ testCase, attempt: { planned, evaluation, error } }: Trial): Golden {
  const expected = expectedFailure(testCase, error);
  if (expected) return { plan: expected.failure.after, invalid: expected.message, provenance: {} };
  if (error !== undefined || !planned) throw error;
  return { plan: planned.tree, ...(evaluation?.counts && { counts: evaluation.counts }), provenance: {} };
}

export const withoutCounts = (golden: Golden): Golden => ({ ...golden, counts: undefined });

export function compare({ session, testCase, attempt, noEval }: Trial, actual: Golden): Comparison {
  try {
    const stored = session.goldens.read({ id: testCase.id, variant: attempt.variant });
    if (!stored) return { kind: 'missing', actual };
    if (stored.format) return { kind: 'outdated', stored, actual };
    const tolerance = attempt.planned?.estimatesMove ? Infinity : session.config.estimates.tolerance;
    const same = goldensMatch(noEval ? withoutCounts(stored) : stored, actual, tolerance);
    return { kind: same ? 'same' : 'different', stored, actual };
  } catch (error) {
    if (error instanceof DamagedGoldenError) return { kind: 'damaged', message: error.message, actual };
    throw error;
  }
}

function violationsOf({ session, testCase, attempt }: Trial, { kind, actual, stored }: Comparison): string[] {
  const policies = [session.config.policies, testCase.policies];
  if (actual.invalid !== undefined || !policies.some(Boolean)) return [];
  const { goldens } = session;
  const damaged = kind === 'damaged' ? goldens.readText({ id: testCase.id, variant: attempt.variant }) : undefined;
  const approved = damaged === undefined ? stored && [stored] : sidesOfConflict(damaged);
  return policyViolations(
    actual.plan,
    policies,
    approved?.map(({ plan }) => plan),
  );
}

const failed = (reasons: readonly string[]): Verdict => ({
  kind: 'refused',
  failure: { status: 'failed', message: reasons.join('\n') },
});

/** `disagreement` is how the case's variants differ in their answers, if they do. */
export async function judge(trial: Trial, disagreement: string | undefined): Promise<Verdict> {
  const { session, testCase, attempt, noEval } = trial;
  if (disagreement !== undefined && attempt.error instanceof EvaluationError) return failed([disagreement]);
  try {
    const comparison = compare(trial, goldenOf(trial));
    const reasons = [
      ...(disagreement === undefined ? [] : [disagreement]),
      ...(await unmetExpectations(session, testCase, attempt, noEval)),
      ...violationsOf(trial, comparison),
    ];
    return reasons.length > 0 ? failed(reasons) : comparison;
  } catch (error) {
    return { kind: 'refused', failure: failureOf(error, testCase.span) };
  }
}
