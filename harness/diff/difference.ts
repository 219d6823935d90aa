import type { Drift } from '../model/drift.js';
import type { Golden } from '../model/golden.js';
import { plural } from '../model/wording.js';
import type { Edit } from './edits.js';
import type { Renaming } from './renamings.js';

/** How two plans, or two texts, differ. */
export interface Difference {
  readonly drift: Drift;
  readonly expected: Golden;
  readonly actual: Golden;
  readonly edits: readonly Edit[];
  /** The renamings that would explain all of it, if they turn out to hold in all files. */
  readonly renamings?: readonly Renaming[];
  readonly warnings?: readonly string[];
}

const MOST_CHANGES = 40;

/** A drift that takes no analysis of the plans. */
export function plainDrift(
  severity: 'cosmetic' | 'changed',
  pattern: string,
  reason: string,
  changes: readonly string[],
): Drift {
  const rest = changes.length - MOST_CHANGES;
  return {
    severity,
    reason,
    changes: rest > 1 ? [...changes.slice(0, MOST_CHANGES), `and ${plural(rest, 'more change')}`] : changes,
    causes: ['unknown'],
    explanation: 'the cause is unknown',
    pattern,
    magnitude: 0,
    signature: `${severity}; ${pattern}`,
  };
}
