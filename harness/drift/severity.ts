import { groupBy } from '../../src/plan/collections.js';
import type { Work } from '../engines/engine.js';
import { PATTERNS, type Change, type Pattern } from './changes/change.js';
import { MEASURES, totalWork } from './changes/counts.js';
import type { Severity } from './drift.js';
import { movement } from './wording.js';

export interface Judgement {
  readonly severity: Severity;
  readonly reason: string;
  readonly magnitude: number;
}

/** When some counts rise and others fall, their sum must move by this share to decide. */
const DECISIVE_SHARE = 0.05;

/** When signs point both ways, one side must outweigh the other this many times to decide. */
const DECISIVE_RATIO = 2;

/** Undefined when the counts are the same, and so decide nothing. */
export function judgeByCounts(before: Work, after: Work): Judgement | undefined {
  const moves = MEASURES.map(([key, name]) => ({ name, was: before[key] ?? 0, is: after[key] ?? 0 }))
    .filter(({ was, is }) => was !== is)
    .sort((a, b) => Math.abs(b.is - b.was) - Math.abs(a.is - a.was));
  if (moves.length === 0) return undefined;
  const [was, is] = [totalWork(before), totalWork(after)];
  const rises = moves.filter((move) => move.is > move.was).length;
  const mixed = rises > 0 && rises < moves.length;
  const magnitude = Math.abs(Math.log((is + 1) / (was + 1)));
  const figures = moves
    .slice(0, 2)
    .map((move) => `${move.name} ${movement(move.was, move.is)}`)
    .join(', ');
  if (mixed && Math.abs(is - was) < DECISIVE_SHARE * was) {
    return { severity: 'changed', reason: `about the same work: ${figures}`, magnitude };
  }
  return is > was
    ? { severity: 'regressed', reason: `more work: ${figures}`, magnitude }
    : { severity: 'improved', reason: `less work: ${figures}`, magnitude };
}

interface Side {
  readonly patterns: string;
  readonly weight: number;
}

/** A sign that shows many times counts for more, but not in proportion: many columns do not make up for an index. */
function sideOf(changes: readonly Change[], direction: 1 | -1): Side {
  const signs = changes.filter(({ pattern }) => PATTERNS[pattern] * direction > 0);
  const byPattern: [Pattern, Change[]][] = [...groupBy(signs, ({ pattern }) => pattern)];
  byPattern.sort(([a], [b]) => (PATTERNS[b] - PATTERNS[a]) * direction);
  return {
    patterns: byPattern.map(([pattern]) => pattern).join(', '),
    weight: byPattern.reduce((sum, [pattern, { length }]) => sum + Math.abs(PATTERNS[pattern]) * Math.sqrt(length), 0),
  };
}

export function judgeBySigns(changes: readonly Change[]): Judgement {
  const [worse, better] = [sideOf(changes, 1), sideOf(changes, -1)];
  // Kept small, so that a measured change ranks above a guess from the plan's shape.
  const magnitude = (Math.abs(worse.weight - better.weight) + changes.length) / 1e4;
  if (worse.weight > DECISIVE_RATIO * better.weight)
    return { severity: 'regressed', reason: worse.patterns, magnitude };
  if (better.weight > DECISIVE_RATIO * worse.weight)
    return { severity: 'improved', reason: better.patterns, magnitude };
  const reason =
    worse.weight > 0
      ? `signs point both ways: ${worse.patterns}, but ${better.patterns}`
      : 'nothing shows it to be better or worse';
  return { severity: 'changed', reason, magnitude };
}
