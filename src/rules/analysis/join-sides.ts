import type { JoinType } from '../../plan/operators.js';

export type Side = 'left' | 'right';

/** The inputs whose rows a join drops when they match nothing. What its condition asks of one can be tested early. */
export const FILTERED_SIDES: Record<JoinType, readonly Side[]> = {
  inner: ['left', 'right'],
  semi: ['left', 'right'],
  left: ['right'],
  anti: ['right'],
  right: ['left'],
  full: [],
};

/** The inputs whose columns a join returns as they are, never padded with NULL. */
export const INTACT_SIDES: Record<JoinType, readonly Side[]> = {
  inner: ['left', 'right'],
  semi: ['left'],
  left: ['left'],
  anti: ['left'],
  right: ['right'],
  full: [],
};

export const opposite = (side: Side): Side => (side === 'left' ? 'right' : 'left');
