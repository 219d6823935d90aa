import { uniqueBy } from '../../src/base/collections.js';
import type { Operator } from '../analysis/operator.js';
import type { Change } from './changes/change.js';
import { conditionChanges } from './changes/conditions.js';
import { estimateChanges } from './changes/estimates.js';
import { joinChanges } from './changes/joins.js';
import { limitChanges } from './changes/limits.js';
import { otherOperatorChanges, plainChanges } from './changes/other-operators.js';
import { scanChanges } from './changes/scans.js';
import { sharingChanges, subqueryChanges } from './changes/sharing.js';
import { differOnlyCosmetically } from './cosmetic.js';

const DESCRIBERS = [
  joinChanges,
  scanChanges,
  sharingChanges,
  subqueryChanges,
  conditionChanges,
  limitChanges,
  otherOperatorChanges,
];

function shapeChanges(before: Operator, after: Operator): Change[] {
  if (before.isShapedLike(after)) return [];
  if (differOnlyCosmetically(before, after)) {
    return plainChanges(before, after).map(({ text }) => ({ subject: 'labels', text }));
  }
  const changes = DESCRIBERS.flatMap((describe) => describe(before, after));
  return changes.length > 0 ? changes : plainChanges(before, after);
}

/** How two plans differ. Empty only when they are the same. */
export function planChanges(before: Operator, after: Operator, tolerance: number): Change[] {
  return uniqueBy([...shapeChanges(before, after), ...estimateChanges(before, after, tolerance)], ({ text }) => text);
}
