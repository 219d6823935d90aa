import { provenanceOf, type PlanningRun } from '../drift/provenance.js';
import { goldensMatch } from '../golden/compare-goldens.js';
import { printGolden } from '../golden/print-golden.js';
import type { Golden } from '../model/golden.js';
import type { CaseResult } from '../model/report.js';
import { compare, withoutCounts, type Comparison, type Trial } from './judge.js';

/** A result, but for the facts of its attempt. */
export type Outcome = Omit<CaseResult, 'id' | 'variant'>;

function planningRunOf({ session, testCase, attempt: { rules, planned } }: Trial): PlanningRun {
  return { testCase, config: session.config, engine: session.engine, rules, planned };
}

async function withProvenance(trial: Trial, golden: Golden): Promise<Golden> {
  return { ...golden, provenance: await provenanceOf(planningRunOf(trial)) };
}

async function driftOutcome(trial: Trial, stored: Golden, fresh: Golden): Promise<Outcome> {
  // Loaded only here, so that a run that passes does not pay for it.
  const { explainDrift } = await import('../drift/explain-drift.js');
  const expected = trial.noEval ? withoutCounts(stored) : stored;
  const actual = await withProvenance(trial, fresh);
  const { tolerance } = trial.session.config.estimates;
  // Only the provenance shows that another major version may have given the same plan in other words.
  if (goldensMatch(expected, actual, tolerance)) return { status: 'pass' };
  const { conventions } = trial.session.descriptor;
  const drift = await explainDrift(expected, actual, { tolerance, conventions, run: planningRunOf(trial) });
  const message = `${drift.severity}: ${drift.reason}`;
  return { status: 'drift', message, drift, expected, actual };
}

/** What `check` says of a comparison. */
export async function checkOutcome(trial: Trial, comparison: Comparison): Promise<Outcome> {
  switch (comparison.kind) {
    case 'same':
      return { status: 'pass' };
    case 'different':
      return driftOutcome(trial, comparison.stored, comparison.actual);
    case 'missing': {
      const path = trial.session.goldens.shownPath({ id: trial.testCase.id, variant: trial.attempt.variant });
      return { status: 'missing', message: `there is no golden at ${path}` };
    }
    case 'outdated':
      return {
        status: 'failed',
        message: 'the golden has format 1, which lacks parts of the plan. Run "planlock update" to migrate it.',
      };
    case 'damaged':
      return {
        status: 'failed',
        message: `${comparison.message} Restore it, or run "planlock update" to write it afresh.`,
      };
  }
}

/** The drift of a plan whose run then failed, which may well be why it did. */
export async function driftBeforeFailure(trial: Trial): Promise<Pick<Outcome, 'drift' | 'expected' | 'actual'>> {
  const { attempt } = trial;
  if (!attempt.planned || attempt.error === undefined) return {};
  const planned = { ...trial, noEval: true };
  const comparison = compare(planned, { plan: attempt.planned.tree, provenance: {} });
  if (comparison.kind !== 'different') return {};
  const { drift, expected, actual } = await driftOutcome(planned, comparison.stored, comparison.actual);
  return { drift, expected, actual };
}

/** Only the first variant is the one that runs in earnest: the others have rules switched off. */
export async function newFindings(
  trial: Trial,
  { kind, stored }: Comparison,
  { status, drift }: Partial<Outcome> = {},
): Promise<Pick<Outcome, 'findings'>> {
  const {
    session,
    testCase,
    attempt: { planned, rules, variant },
  } = trial;
  if (kind === 'same' || status === 'pass' || !planned || variant !== session.allVariants[0]?.name) return {};
  const { findingsOf } = await import('../advice/case-findings.js');
  const regressed = drift?.severity === 'regressed';
  const advised = await findingsOf({ planner: session, testCase, rules, planned, stored, regressed });
  return advised.length > 0 ? { findings: advised.map(({ finding }) => finding) } : {};
}

const WHY_WRITTEN: Record<Comparison['kind'], string> = {
  same: 'refreshed',
  different: 'updated',
  outdated: 'migrated',
  missing: 'created',
  damaged: 'repaired',
};

function withStoredCounts(golden: Golden, stored: Golden, kind: Comparison['kind']): Golden {
  const isStale = kind !== 'same' || stored.provenance.counts !== undefined;
  return {
    ...golden,
    counts: stored.counts,
    provenance: { ...golden.provenance, ...(isStale && { counts: 'stale' }) },
  };
}

/** Writes the golden if it has to be. */
export async function updateOutcome(
  trial: Trial,
  { kind, stored, actual }: Comparison,
  refresh = false,
): Promise<Outcome> {
  const { session, testCase, attempt, noEval } = trial;
  if (kind === 'same' && !refresh && (noEval || !stored.provenance.counts)) return { status: 'pass' };
  const fresh = await withProvenance(trial, actual);
  const golden = noEval && stored?.counts ? withStoredCounts(fresh, stored, kind) : fresh;
  if (kind === 'same' && printGolden(golden) === printGolden(stored)) return { status: 'pass' };
  session.goldens.write({ id: testCase.id, variant: attempt.variant }, golden);
  return { status: 'written', message: WHY_WRITTEN[kind] };
}

/** For a sound variant of a case that fails in another. Its goldens are written together or not at all. */
export function withheldOutcome({ kind }: Comparison, culprit: string): Outcome {
  if (kind === 'same') return { status: 'pass' };
  return { status: 'failed', message: `not written, because the case fails in "${culprit}"` };
}
