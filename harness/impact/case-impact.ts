import { EvaluationError, LimitError } from '../../src/base/errors.js';
import { judgeChange } from '../drift/severity.js';
import { totalWork } from '../analysis/measured-work.js';
import type { Counts, Planned } from '../model/engine.js';
import type { CaseImpact } from './impact-report.js';

/** A plan, and what came of running it. */
export interface Measured {
  readonly planned: Planned;
  readonly counts?: Counts;
  readonly failure?: LimitError | EvaluationError;
}

/** A plan is given up on at this many times the work of the variant's own plan, but never below the floor. */
const BUDGET_FACTOR = 20;
const BUDGET_FLOOR = 1_000_000;
const MOST_CHANGES = 5;

export const budgetBeside = ({ counts }: Measured): number | undefined =>
  counts && Math.max(BUDGET_FLOOR, BUDGET_FACTOR * totalWork(counts.work));

export async function measure(planned: Planned, noEval: boolean, workLimit?: number): Promise<Measured> {
  if (noEval || !planned.counted) return { planned };
  try {
    return { planned, counts: (await planned.evaluate?.({ workLimit, onlyCounts: true }))?.counts };
  } catch (failure) {
    if (failure instanceof LimitError || failure instanceof EvaluationError) return { planned, failure };
    throw failure;
  }
}

type Verdict = Pick<CaseImpact, 'effect' | 'reason' | 'overBudget'>;

function verdictOnFailure(without: Measured, withRule: Measured): Verdict | undefined {
  const failure = without.failure ?? withRule.failure;
  if (!failure || (without.failure && withRule.failure)) return undefined;
  const [side, effect] = without.failure ? (['without', 'improved'] as const) : (['with', 'regressed'] as const);
  return failure instanceof LimitError
    ? { effect, reason: `over the work budget ${side} the rule`, overBudget: side }
    : { effect, reason: `fails ${side} the rule: ${failure.message}` };
}

export function caseImpact(id: string, without: Measured, withRule: Measured, tolerance: number): CaseImpact {
  const [before, after] = [without.counts, withRule.counts];
  const counted = before && after ? [before, after] : [];
  const { severity, reason, changes } = judgeChange(
    { plan: without.planned.tree, counts: counted[0] },
    { plan: withRule.planned.tree, counts: counted[1] },
    { tolerance },
  );
  return {
    id,
    ...(verdictOnFailure(without, withRule) ?? { effect: severity === 'cosmetic' ? 'changed' : severity, reason }),
    changes: changes.slice(0, MOST_CHANGES).map(({ text }) => text),
    with: after?.work,
    without: before?.work,
  };
}

/** The work that the rule saves. A plan that was given up on outweighs any that finished. */
function savingOf({ with: after, without: before, overBudget }: CaseImpact): number {
  if (overBudget) return overBudget === 'without' ? Number.MAX_SAFE_INTEGER : Number.MIN_SAFE_INTEGER;
  return before && after ? totalWork(before) - totalWork(after) : 0;
}

const EFFECT_ORDER = { improved: 0, changed: 1, regressed: 2 };

export const biggestWinFirst = (a: CaseImpact, b: CaseImpact): number =>
  EFFECT_ORDER[a.effect] - EFFECT_ORDER[b.effect] || savingOf(b) - savingOf(a);
