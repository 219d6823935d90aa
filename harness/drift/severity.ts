import { sum } from '../../src/base/collections.js';
import { measuresWhatIsCostly, totalWork } from '../analysis/measured-work.js';
import { CLEAR_FACTOR, OVERHEAD, REAL_FACTOR } from '../analysis/numbers.js';
import type { Operator } from '../analysis/operator.js';
import { PlanAnalysis } from '../analysis/plan-analysis.js';
import { likeliestConventions, readPlan } from '../analysis/read-plan.js';
import { scanOf } from '../analysis/scans.js';
import type { Sizes } from '../analysis/sizing.js';
import type { PlanConventions } from '../model/conventions/conventions.js';
import type { Severity } from '../model/drift.js';
import type { Contents, Work } from '../model/engine.js';
import { inReadingOrder, type Change } from './changes/change.js';
import { countChanges } from './changes/counts.js';
import {
  costEvidence,
  countsThatMoved,
  estimatedEvidence,
  growthEvidence,
  measuredEvidence,
  signEvidence,
  type Evidence,
} from './evidence.js';
import { growthBetween } from './growth/growth.js';
import { planChanges } from './plan-changes.js';

/** What else differs between two plans of a case, which decides what may be compared. */
export interface Circumstances {
  /** How far an estimate may move unremarked, as a share of the stored one. */
  readonly tolerance: number;
  /** Absent means those of the engine whose operators the plans have. */
  readonly conventions?: PlanConventions;
  /** The query was edited, and so may ask for more. */
  readonly edited?: boolean;
  /** The query, schema or data is behind the change, and not the optimizer. */
  readonly otherInput?: boolean;
  /** Why the counts cannot be compared. */
  readonly countsDiffer?: string;
  /** Estimates that rest on other table sizes say nothing of the plans. */
  readonly resized?: boolean;
  readonly isAssumed?: boolean;
  /** The plans are from two major versions, whose prices and spellings differ. */
  readonly upgraded?: boolean;
  readonly sizes?: readonly [before: Sizes | undefined, after: Sizes | undefined];
  /** Whether both schemas have this table. Absent means that they are one schema. */
  isInBoth?(table: string): boolean;
}

export interface Judgement {
  readonly severity: Severity;
  readonly reason: string;
  readonly magnitude: number;
  /** In reading order. */
  readonly changes: readonly Change[];
}

interface Inquiry extends Circumstances {
  readonly before: PlanAnalysis;
  readonly after: PlanAnalysis;
  /** Absent unless both plans have counts that compare. */
  readonly work?: readonly [Work, Work];
  readonly growth: Evidence | undefined;
  readonly signs: Evidence | undefined;
}

const opposes = (one?: Evidence, other?: Evidence): boolean =>
  one?.direction !== undefined && other?.direction !== undefined && one.direction !== other.direction;

/** `strong`, unless `check` contradicts it. Then the two are one piece of evidence that points both ways. */
function unlessContradicted(strong?: Evidence, check?: Evidence): Evidence[] {
  if (!strong) return [];
  return [check && opposes(strong, check) ? { words: `${strong.words}, but ${check.words}`, magnitude: 0 } : strong];
}

/** Estimates speak when they rest on real or assumed sizes, and no run on enough rows has shown better. */
function estimatesSpeak({ before, after, resized, work }: Inquiry): boolean {
  const isKnown = (plan: PlanAnalysis): boolean => plan.root.all('scan').some((scan) => !plan.sizing.isGuessed(scan));
  const isMeasured = work?.every((run) => run.callCost !== undefined && totalWork(run) > OVERHEAD);
  const hasEstimates = ({ root }: PlanAnalysis): boolean =>
    root.subtree.some((node) => (node.estimatedRows ?? node.statedCost) !== undefined);
  // What a condition without columns keeps is a mere guess, on which all the estimates above it rest.
  const guesses = ({ root }: PlanAnalysis): boolean =>
    root
      .all('filter')
      .some((filter) =>
        filter
          .expressions('filter')
          .some((term) => term.columns.length === 0 && term.calls.length === 0 && term.hasLiteral),
      );
  if (guesses(before) !== guesses(after)) return false;
  return [before, after].some(isKnown) && hasEstimates(before) === hasEstimates(after) && !resized && !isMeasured;
}

/** Evidence that holds whatever brought the change about, the strongest first. */
function strongEvidence(inquiry: Inquiry, clear: Evidence | undefined): Evidence[] {
  const { before, after, work, growth } = inquiry;
  // A small sample of the data stands for more, so on it a smaller amount is real.
  const tables = [before, after].map(({ root, sizing }) =>
    sum(root.all('scan').map((scan) => sizing.sizeOf(scan) ?? 0)),
  );
  const overhead = Math.min(OVERHEAD, Math.max(...tables, ...(work?.map(({ rowsScanned }) => rowsScanned) ?? [])));
  const measured = work && measuredEvidence(...work, { factor: REAL_FACTOR, overhead });
  const isCostly = work?.every(measuresWhatIsCostly);
  const estimated = estimatesSpeak(inquiry) ? estimatedEvidence(before, after, !inquiry.upgraded) : undefined;
  const shape = unlessContradicted(growth, isCostly ? clear : undefined);
  return (isCostly ? [measured, ...shape, estimated] : [...shape, measured, estimated]).flatMap((found) => found ?? []);
}

/** Evidence of an optimizer that does a little worse or better on the same question, the strongest first. */
function slightEvidence(inquiry: Inquiry, clear: Evidence | undefined): Evidence[] {
  const { before, after, work, signs, tolerance } = inquiry;
  const measured = work && measuredEvidence(...work, { factor: 1, overhead: 0 });
  const threshold = { factor: 1 + tolerance, overhead: 0 };
  const isEstimated = !measured && estimatesSpeak(inquiry);
  // Costs that were fitted to a clock have spoken already: the change is too small to be felt.
  if (isEstimated && after.root.conventions.costs && after.root.statedCost !== undefined) return [];
  const cost = isEstimated && !inquiry.upgraded ? costEvidence(before, after, threshold) : undefined;
  return [clear, ...unlessContradicted(cost, signs), ...unlessContradicted(signs, measured), measured].flatMap(
    (found) => found ?? [],
  );
}

function verdictOn(inquiry: Inquiry): { deciding?: Evidence; reason: string } {
  const { work, otherInput, countsDiffer } = inquiry;
  const clear = work && !otherInput ? measuredEvidence(...work, { factor: CLEAR_FACTOR, overhead: 0 }) : undefined;
  const strong = strongEvidence(inquiry, clear);
  const all = [...strong, ...(otherInput ? [] : slightEvidence(inquiry, clear))];
  // Strong evidence that points both ways leaves the verdict to figures, and never to a small sign.
  const deciding =
    strong.find(({ direction }) => direction) ??
    (all[0]?.direction ? all[0] : undefined) ??
    (strong.length > 0 && !opposes(inquiry.growth, clear) ? clear : undefined);
  if (deciding) {
    const against = strong.find((other) => opposes(deciding, other) || other.direction === undefined);
    return { deciding, reason: deciding.words + (against ? `; against that, ${against.words}` : '') };
  }
  if (all[0]) return { reason: `the evidence conflicts: ${all[0].words}` };
  const counts = work && countsThatMoved(...work);
  return {
    reason: counts ? `no great change in work: ${counts}` : (countsDiffer ?? 'nothing shows it to be better or worse'),
  };
}

/** The operators, tables, indexes and lookups of a plan, which no version spells in another way. */
const outlineOf = (root: Operator): string =>
  root.subtree.map((one) => [one.name, one.source, one.label('index'), scanOf(one).lookedUp.toSorted()]).join('\n');

/** A new key or partial index can change what is assumed of a column, and then the same plan does no more than it did. */
function assumesOtherRows(was: Operator, is: Operator): boolean {
  const scans = is.all('scan');
  return (
    was.isShapedLike(is) && was.all('scan').some((scan, index) => scan.estimatedRows !== scans[index]?.estimatedRows)
  );
}

/** Asks how the work changes from one plan to the other. Weaker evidence decides only where the stronger is silent. */
export function judgeChange(old: Contents, now: Contents, circumstances: Circumstances): Judgement {
  const { tolerance, edited = false, sizes, isAssumed, upgraded, countsDiffer, isInBoth = () => true } = circumstances;
  const { conventions = likeliestConventions(old.plan, now.plan) } = circumstances;
  const was = readPlan(old.plan, conventions);
  const is = was.beside(now.plan);
  const inPlan = planChanges(was, is, tolerance);
  const inCounts = countChanges(old.counts, now.counts);
  if (inCounts.length === 0 && inPlan.length > 0 && inPlan.every(({ subject }) => subject === 'labels')) {
    return {
      severity: 'cosmetic',
      reason: 'only labels, or an order that cannot matter',
      magnitude: 0,
      changes: inPlan,
    };
  }
  const before = new PlanAnalysis(was, { sizes: sizes?.[0], isAssumed, neighbours: [is] });
  const after = new PlanAnalysis(is, { sizes: sizes?.[1], isAssumed, neighbours: [was] });
  const isRespelled = upgraded === true && !edited && outlineOf(was) === outlineOf(is);
  const growth =
    was.isShapedLike(is) || isRespelled ? [] : growthBetween({ light: before, heavy: after, edited, isInBoth });
  const { deciding, reason } = verdictOn({
    ...circumstances,
    resized: circumstances.resized || isRespelled || (isAssumed && assumesOtherRows(was, is)),
    before,
    after,
    work: old.counts && now.counts && !countsDiffer ? [old.counts.work, now.counts.work] : undefined,
    growth: growthEvidence(growth),
    signs: signEvidence(inPlan, before, after),
  });
  const changes = inReadingOrder([...growth, ...inPlan, ...inCounts], deciding?.direction, deciding?.subject);
  const severity = deciding?.direction
    ? ({ worse: 'regressed', better: 'improved' } as const)[deciding.direction]
    : 'changed';
  return { severity, reason, magnitude: deciding?.magnitude ?? changes.length / 1e4, changes };
}
