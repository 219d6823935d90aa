import type { Operator } from '../../analysis/operator.js';
import { isWithin } from '../../golden/compare-goldens.js';
import { movement } from '../../model/wording.js';
import { pairUp } from '../pairing.js';
import { directionOf, type Change } from './change.js';

interface Move {
  readonly node: Operator;
  readonly was: number;
  readonly is: number;
}

function movesOf(
  pairs: readonly (readonly [Operator, Operator])[],
  key: 'estimatedRows' | 'statedCost',
  tolerance: number,
): Move[] {
  return pairs.flatMap(([before, node]) => {
    const [was, is] = [before[key], node[key]];
    return was !== undefined && is !== undefined && !isWithin(tolerance, was, is) ? [{ node, was, is }] : [];
  });
}

const keysOf = ({ estimatedRows, statedCost }: Operator): string =>
  [estimatedRows !== undefined && 'rows', statedCost !== undefined && 'cost'].filter(Boolean).join(' and ') || 'none';

const sizeOf = ({ was, is }: Move): number => Math.abs(Math.log((is + 1) / (was + 1)));

/** The estimate that moved furthest. Of equals the lowest in the plan, because those above it follow from it. */
function furthest(moves: readonly Move[], what: string): Change[] {
  const move = moves.toSorted((a, b) => sizeOf(a) - sizeOf(b)).at(-1);
  if (!move) return [];
  const where = [move.node.name, move.node.source].filter(Boolean).join(' on ');
  return [{ subject: 'estimates', text: `estimated ${what} of ${where} ${movement(move.was, move.is)}` }];
}

export function estimateChanges(before: Operator, after: Operator, tolerance: number): Change[] {
  const { pairs } = pairUp(before.subtree, after.subtree, ({ identity }) => identity);
  const total = movesOf([[before, after]], 'statedCost', tolerance).map(({ was, is }): Change => ({
    subject: 'cost',
    direction: directionOf(was, is),
    text: `estimated cost ${movement(was, is)}`,
  }));
  const cost = total.length > 0 ? total : furthest(movesOf(pairs, 'statedCost', tolerance), 'cost');
  const lacking = pairs.filter(([was, is]) => keysOf(was) !== keysOf(is));
  const presence = lacking.slice(0, 1).map(([was, is]): Change => ({
    subject: 'estimates',
    text: `estimates of ${is.name}: ${keysOf(was)} → ${keysOf(is)}`,
  }));
  return [...presence, ...cost, ...furthest(movesOf(pairs, 'estimatedRows', tolerance), 'rows')];
}
