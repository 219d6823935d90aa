import type { PlanConventions } from '../model/conventions/conventions.js';
import type { Drift } from '../model/drift.js';
import type { Golden } from '../model/golden.js';
import { sameShape } from '../model/plan-tree/nodes.js';
import { plural, rewording } from '../model/wording.js';
import { causesOf } from './causes/causes.js';
import { patternOf, type Change } from './changes/change.js';
import { circumstancesOf } from './circumstances.js';
import type { PlanningRun } from './provenance.js';
import { judgeChange, type Judgement } from './severity.js';

interface DriftContext {
  /** How far an estimate may move unremarked, as a share of the stored one. */
  readonly tolerance: number;
  /** Absent means those of the engine whose operators the plans have. */
  readonly conventions?: PlanConventions;
  /** How `actual` came about. Absent when both goldens were read from files. */
  readonly run?: PlanningRun;
}

const MOST_CHANGES = 40;

function withInvalidity(judgement: Judgement, { invalid: was }: Golden, { invalid: is }: Golden): Judgement {
  if (was === is) return judgement;
  const changed = was === undefined ? `the plan is now invalid: ${is}` : 'the plan is now valid';
  const text = was === undefined || is === undefined ? changed : `the integrity failure changed: ${rewording(was, is)}`;
  const changes: Change[] = [{ subject: 'integrity', text }, ...judgement.changes];
  if (judgement.severity !== 'cosmetic') return { ...judgement, changes };
  return { ...judgement, severity: 'changed', reason: 'the integrity failure changed', changes };
}

function listed(changes: readonly Change[]): string[] {
  const texts = changes.map(({ text }) => text);
  if (texts.length <= MOST_CHANGES) return texts;
  return [...texts.slice(0, MOST_CHANGES - 1), `and ${plural(texts.length - MOST_CHANGES + 1, 'more change')}`];
}

/** Says how two goldens differ, whether that is for the worse, and why it happened. */
export async function explainDrift(
  expected: Golden,
  actual: Golden,
  { tolerance, run, conventions }: DriftContext,
): Promise<Drift> {
  const { names, explanation, gist } = await causesOf(expected, actual, run);
  const circumstances = circumstancesOf(expected, actual, names[0] ?? 'unknown', tolerance);
  const { severity, reason, magnitude, changes } = withInvalidity(
    judgeChange(expected, actual, { ...circumstances, conventions }),
    expected,
    actual,
  );
  // The same plan and functions do the same to whatever rows they get, so new data alone leaves nothing to compare.
  const isUntouched = sameShape(expected.plan, actual.plan) && !names.includes('schema') && actual.counts !== undefined;
  const { countsDiffer } = circumstances;
  const inconclusive = countsDiffer !== undefined && severity !== 'regressed' && !isUntouched;
  const pattern = patternOf(changes[0] ?? { subject: 'estimates', text: '' });
  return {
    severity,
    reason: inconclusive && reason !== countsDiffer ? `${reason}; ${countsDiffer}` : reason,
    magnitude,
    changes: listed(changes),
    causes: names,
    explanation,
    pattern,
    ...(inconclusive && { inconclusive }),
    signature: [severity, gist, pattern, ...(inconclusive ? ['inconclusive'] : [])].join('; '),
  };
}
