// Where an operator's rows come from, and how far it is from there.
import { memoize } from '../../src/base/collections.js';
import type { OperatorKind } from '../model/conventions/conventions.js';
import type { Operator } from './operator.js';
import { derivedUpward } from './read-plan.js';
import { wholeTableOf } from './scans.js';

/** The tables and shared subplans that an operator's rows come from, left to right. A table's partitions are one. */
export const sourcesOf: (operator: Operator) => readonly string[] = memoize((operator: Operator) => {
  const own = operator.kind === 'scan' ? wholeTableOf(operator) : operator.source;
  if (own) return [own];
  const below = operator.inputs.flatMap(sourcesOf);
  return operator.role.appends && operator.inputs.some((input) => input.has('part-of')) ? [...new Set(below)] : below;
});

/** The same for any two operators that bring the same sources together. */
export const sourceSet = memoize((operator: Operator): string => sourcesOf(operator).toSorted().join());

export function sideName(side: Operator): string {
  const sources = [...new Set(sourcesOf(side))];
  return sources.length < 2 ? sources.join() : `(${sources.slice(0, 2).join(', ')}${sources.length > 2 ? ', …' : ''})`;
}

/** ` of t with u`, or nothing where the inputs have no names. */
export function joinName(join: Operator): string {
  const sides = join.inputs.map(sideName).filter(Boolean);
  return sides.length < 2 ? '' : ` of ${sides[0]} with ${sides[1]}`;
}

/** The operators that do work for each row that a filter or limit below them could have removed. */
const COSTLY: readonly OperatorKind[] = ['join', 'aggregate', 'window', 'sort', 'set operation', 'generator'];

export interface Height {
  /** The costly operators at or below it. */
  readonly level: number;
  /** The nearest of them. */
  readonly above?: Operator;
}

export const heightOf: (operator: Operator) => Height = derivedUpward<Height>(
  () => ({ level: 0 }),
  (operator, feeders) => {
    const below = feeders.map(heightOf);
    const level = below.reduce((sum, height) => sum + height.level, 0);
    return COSTLY.includes(operator.kind)
      ? { level: level + 1, above: operator }
      : { level, above: below.find(({ above }) => above)?.above };
  },
);

/** The same for two joins of the same inputs, whichever comes first. */
export const eitherWay = (join: Operator): string => join.inputs.map(sourceSet).sort().join(' | ');
