import type { Golden } from '../golden/golden.js';
import { causesOf } from './cause.js';
import { inReadingOrder, type Change } from './changes/change.js';
import { countChanges } from './changes/counts.js';
import type { Drift } from './drift.js';
import { planChanges } from './plan-changes.js';
import type { PlanningRun } from './provenance.js';
import { judgeByCounts, judgeBySigns, type Judgement } from './severity.js';
import { plural, rewording } from './wording.js';

export interface DriftContext {
  /** How far an estimate may move unremarked, as a share of the stored one. */
  readonly tolerance: number;
  /** How `actual` came about. Absent when both goldens were read from files. */
  readonly run?: PlanningRun;
}

const MOST_CHANGES = 40;

function invalidityChanges({ invalid: was }: Golden, { invalid: is }: Golden): Change[] {
  if (was === is) return [];
  const pattern = 'integrity failure changed';
  if (was === undefined) return [{ pattern, text: `the plan is now invalid: ${is}` }];
  if (is === undefined) return [{ pattern, text: 'the plan is now valid' }];
  return [{ pattern, text: `the integrity failure changed: ${rewording(was, is)}` }];
}

function changesOfCounts(expected: Golden, actual: Golden, planChanged: boolean): Change[] {
  const pattern = 'same plan, other counts';
  if (expected.counts && actual.counts) {
    return countChanges(expected.counts, actual.counts);
  }
  if (actual.counts) return [{ pattern, text: 'there are counts now, and the golden has none' }];
  return expected.counts && !planChanged ? [{ pattern, text: 'the golden has counts, and there are none now' }] : [];
}

function judge(expected: Golden, actual: Golden, changes: readonly Change[], dataChanged: boolean): Judgement {
  if (changes.length > 0 && changes.every(({ pattern }) => pattern === 'labels or order changed')) {
    return { severity: 'cosmetic', reason: 'only labels or an order that cannot matter', magnitude: 0 };
  }
  const byCounts = expected.counts && actual.counts && judgeByCounts(expected.counts.work, actual.counts.work);
  if (byCounts && !dataChanged) return byCounts;
  const bySigns = judgeBySigns(changes);
  return byCounts && bySigns.severity === 'changed'
    ? { ...bySigns, reason: 'the counts come from different data, so they do not compare' }
    : bySigns;
}

function listed(changes: readonly Change[]): string[] {
  const texts = changes.map(({ text }) => text);
  if (texts.length <= MOST_CHANGES) return texts;
  return [...texts.slice(0, MOST_CHANGES - 1), `and ${plural(texts.length - MOST_CHANGES + 1, 'more change')}`];
}

/** Says how two goldens differ, whether that is for the worse, and why it happened. */
export async function explainDrift(expected: Golden, actual: Golden, { tolerance, run }: DriftContext): Promise<Drift> {
  const inPlan = [...planChanges(expected.plan, actual.plan, tolerance), ...invalidityChanges(expected, actual)];
  const changes = [...inPlan, ...changesOfCounts(expected, actual, inPlan.length > 0)];
  const causes = await causesOf(expected, actual, run);
  const [was, is] = [expected.provenance.data, actual.provenance.data];
  const judgement = judge(expected, actual, changes, was !== undefined && is !== undefined && was !== is);
  const ordered = inReadingOrder(changes, judgement.severity);
  const pattern = ordered[0]?.pattern ?? 'estimates moved';
  return {
    ...judgement,
    changes: listed(ordered),
    causes: causes.map(({ name }) => name),
    explanation: causes[0].phrase,
    pattern,
    signature: [judgement.severity, causes[0].phrase, pattern].join('; '),
  };
}
