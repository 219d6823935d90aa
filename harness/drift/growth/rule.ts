import { OVERHEAD } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { scanOf } from '../../analysis/scans.js';
import type { Subject } from '../changes/change.js';
import { pairUp } from '../pairing.js';

/** A way in which the work of one plan grows faster with the tables than that of another. */
export interface Loss {
  readonly subject: Subject;
  /** The words for going from the lighter plan to the heavier one, and for going back. */
  readonly worse: string;
  readonly better: string;
  /** It grows with the product of two tables' sizes. */
  readonly quadratic?: boolean;
}

export interface Contrast {
  /** The plan that a loss would show to be the lighter one. */
  readonly light: PlanAnalysis;
  readonly heavy: PlanAnalysis;
  /** The query was edited, and so may ask for more. */
  readonly edited: boolean;
  /** Whether both schemas have this table. */
  isInBoth(table: string): boolean;
}

/** Whether so much more work would be felt beside all that the lighter plan does. */
export const isFelt = (extra: number, { light, edited }: Contrast): boolean =>
  extra >= light.work + (edited || light.root.conventions.costs ? OVERHEAD : 0);

/** The scans of two plans that stand for each other. Those that find their rows in the same way come first. */
export function scanPairs({ light, heavy }: Contrast): readonly (readonly [Operator, Operator])[] {
  const stops = (scan: Operator): boolean => light.demandOn(scan).stops || heavy.demandOn(scan).stops;
  const name = (scan: Operator): string => scanOf(scan).name;
  const way = (scan: Operator): string => [name(scan), stops(scan), ...scanOf(scan).lookedUp.toSorted()].join('\n');
  return pairUp(
    light.root.all('scan'),
    heavy.root.all('scan'),
    (scan) => scan.identity + stops(scan),
    (scan) => way(scan) + scan.label('alias'),
    way,
    (scan) => name(scan) + scan.label('alias'),
    name,
  ).pairs;
}
