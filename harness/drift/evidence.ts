import { sum, uniqueBy } from '../../src/base/collections.js';
import { measuresOf, pricedCount, totalWork } from '../analysis/measured-work.js';
import { CLEAR_FACTOR, COST_THRESHOLD, OVERHEAD, REAL_FACTOR } from '../analysis/numbers.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { WORK_LABELS } from '../golden/print-golden.js';
import type { Work } from '../model/engine.js';
import { movement, relativeChange } from '../model/wording.js';
import { directionOf, patternOf, type Change, type Direction, type Subject } from './changes/change.js';
import type { Growth } from './growth/growth.js';

/** What one kind of evidence says. Each function here gives undefined when its kind is silent. */
export interface Evidence {
  /** Absent when it points both ways. */
  readonly direction?: Direction;
  readonly words: string;
  /** The logarithm of the factor by which the work changed, as far as this tells. */
  readonly magnitude: number;
  /** The kind of change that it rests on. */
  readonly subject?: Subject;
}

/** When a move is more than noise: by this factor, after `overhead` is added to both figures. */
export interface Threshold {
  readonly factor: number;
  readonly overhead: number;
}

function moved(
  was: number,
  is: number,
  { factor, overhead }: Threshold,
): Pick<Evidence, 'direction' | 'magnitude'> | undefined {
  const magnitude = Math.abs(Math.log((is + overhead + 1) / (was + overhead + 1)));
  return was === is || magnitude < Math.log(factor) ? undefined : { direction: directionOf(was, is), magnitude };
}

/** The two counts that moved the work most, the larger first. */
export function countsThatMoved(before: Work, after: Work): string {
  const rise = (key: keyof Work): number => Math.abs(pricedCount(after, key) - pricedCount(before, key));
  return measuresOf(before, after)
    .filter((key) => rise(key) > 0)
    .sort((a, b) => rise(b) - rise(a))
    .slice(0, 2)
    .map((key) => `${WORK_LABELS[key]} ${movement(before[key] ?? 0, after[key] ?? 0)}`)
    .join(', ');
}

export function measuredEvidence(before: Work, after: Work, threshold: Threshold): Evidence | undefined {
  const measures = measuresOf(before, after);
  const move = moved(totalWork(before, measures), totalWork(after, measures), threshold);
  const words = `${move?.direction === 'worse' ? 'more' : 'less'} work: ${countsThatMoved(before, after)}`;
  return move && { ...move, words };
}

const patternsOf = (changes: readonly Change[]): string => uniqueBy(changes, patternOf).map(patternOf).join(', ');

function agreementOf(changes: readonly Change[], magnitude: number): Evidence | undefined {
  const [first] = changes;
  if (!first) return undefined;
  const [worse = [], better = []] = (['worse', 'better'] as const).map((way) =>
    changes.filter(({ direction }) => direction === way),
  );
  if (worse.length > 0 && better.length > 0)
    return { words: `${patternsOf(worse)}, but ${patternsOf(better)}`, magnitude };
  return { direction: first.direction, subject: first.subject, words: patternsOf(changes), magnitude };
}

/** Work that grows with the product of two sizes overtakes any that grows with one. */
export function growthEvidence(growth: readonly Growth[]): Evidence | undefined {
  const quadratic = growth.filter((change) => change.quadratic);
  return agreementOf(quadratic, 2) ?? agreementOf(growth, 1);
}

export function costEvidence(
  before: PlanAnalysis,
  after: PlanAnalysis,
  threshold: Threshold = COST_THRESHOLD,
): Evidence | undefined {
  const [was, is] = [before.root.cost, after.root.cost];
  if (was === undefined || is === undefined) return undefined;
  const move = moved(was, is, threshold);
  return move && { ...move, words: `estimated cost ${movement(was, is)}` };
}

const scanMethods = ({ root }: PlanAnalysis): string =>
  root
    .all('scan')
    .map(({ name, source }) => name + source)
    .sort()
    .join();

/** The engine's cost knows the price of each function. The rows that it expects do not depend on its prices. */
export function estimatedEvidence(
  before: PlanAnalysis,
  after: PlanAnalysis,
  costsCompare: boolean,
): Evidence | undefined {
  const cost = costsCompare ? costEvidence(before, after) : undefined;
  const move = moved(before.work, after.work, { factor: REAL_FACTOR, overhead: OVERHEAD });
  // A planner prices the ways to a row as if the table were on disk, so alone a cost tells only of what else is done.
  if (!move && after.root.conventions.costs) return scanMethods(before) === scanMethods(after) ? cost : undefined;
  if (!move) {
    const hint = moved(before.work, after.work, { factor: CLEAR_FACTOR, overhead: OVERHEAD });
    return cost && hint && hint.direction !== cost.direction
      ? { words: `${cost.words}, but the estimated rows mean the opposite`, magnitude: 0 }
      : cost;
  }
  const words = `the estimated rows mean ${move.direction === 'worse' ? 'more' : 'less'} work (${relativeChange(before.work + 1, after.work + 1)})`;
  if (!cost) return { ...move, words };
  return cost.direction === move.direction ? cost : { words: `${words}, but ${cost.words}`, magnitude: 0 };
}

/** What an optimizer is there to do, from what matters most. A rank speaks only when those above it are silent. */
const SIGNS: readonly (readonly Subject[])[] = [
  ['exchanges'],
  ['sharing', 'subqueries', 'filter place', 'scans', 'limit place'],
  ['aggregates', 'unions'],
  ['columns'],
];

/** One change of a subject, in the direction in which that subject moved on balance. */
function balanceOf(changes: readonly Change[], subject: Subject): Change[] {
  const own = changes.filter((change) => change.subject === subject);
  const rise = sum(own.map(({ direction, amount = 1 }) => (direction === 'worse' ? amount : -amount)));
  return rise === 0 ? [] : own.filter(({ direction }) => direction === directionOf(0, rise)).slice(0, 1);
}

const columnsRead = ({ root }: PlanAnalysis): number =>
  sum(root.all('scan').map((scan) => scan.labels('columns').length));

/** Fewer scans and more sharing are ways to read less, which they are not if the columns that are read double. */
export function signEvidence(
  changes: readonly Change[],
  before: PlanAnalysis,
  after: PlanAnalysis,
): Evidence | undefined {
  const magnitude = changes.length / 1e4;
  const columns = balanceOf(changes, 'columns');
  const width = moved(columnsRead(before), columnsRead(after), { factor: 2, overhead: 0 })?.direction;
  const isRefuted = ({ subject, direction }: Change): boolean =>
    (subject === 'scans' || subject === 'sharing') &&
    width !== undefined &&
    columns[0]?.direction === width &&
    direction !== width;
  const ranks = SIGNS.map((rank) =>
    rank.flatMap((subject) => balanceOf(changes, subject)).filter((sign) => !isRefuted(sign)),
  );
  return agreementOf(ranks.find((signs) => signs.length > 0) ?? [], magnitude);
}
