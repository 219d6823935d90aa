import type { Contrast } from './rule.js';
import type { Change } from '../changes/change.js';
import { lostLookups } from './lookups.js';
import { newPairings, weakerJoins } from './pairings.js';
import { lostPruning } from './pruning.js';
import { callsOnceARow } from './repeats.js';
import { fullSorts } from './sorts.js';

const RULES = [newPairings, lostLookups, lostPruning, weakerJoins, callsOnceARow, fullSorts];

export interface Growth extends Change {
  readonly quadratic: boolean;
}

/** How the work grows differently. Each rule is asked both ways, so that undoing a regression is an improvement. */
export function growthBetween(forth: Contrast): Growth[] {
  const told = (contrast: Contrast, direction: 'worse' | 'better'): Growth[] =>
    RULES.flatMap((rule) => rule(contrast)).map(({ subject, quadratic = false, ...words }) => ({
      subject,
      direction,
      quadratic,
      text: words[direction],
    }));
  return [...told(forth, 'worse'), ...told({ ...forth, light: forth.heavy, heavy: forth.light }, 'better')];
}
