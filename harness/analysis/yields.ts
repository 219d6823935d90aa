import { sum } from '../../src/base/collections.js';
import { limitOf } from './flow.js';
import { joinOf } from './joins.js';
import { FEW_ROWS } from './numbers.js';
import type { Operator } from './operator.js';
import { derivedUpward } from './read-plan.js';
import { isJoinLookup, scanOf } from './scans.js';
import type { Sizing } from './sizing.js';

/** What one whole run of an operator gives. */
export interface Yield {
  readonly rows: number;
  /** The rows stay few, however the tables grow. */
  readonly few: boolean;
}

/** An engine that knows nothing of a filter takes it to keep a fixed share, which is no evidence. */
function isBlindGuess({ conventions: { blindSelectivity } }: Operator, rows: number, input: number): boolean {
  return blindSelectivity !== undefined && input > FEW_ROWS && Math.abs(rows - blindSelectivity * input) <= 1;
}

/** A planner that expects one row of several terms has multiplied guesses. Of one equality it knows. */
function picksOneRow(operator: Operator): boolean {
  const [term, another] = operator.expressions('filter');
  return (
    !another &&
    term?.isEquality === true &&
    term.names.length === 1 &&
    term.calls.length === 0 &&
    operator.estimatedRows === 1
  );
}

function scanYield(scan: Operator, sizing: Sizing): Yield {
  const { access } = scanOf(scan);
  const size = sizing.sizeOf(scan);
  const estimate = scan.estimatedRows ?? size ?? 1;
  const rows = size !== undefined && isBlindGuess(scan, estimate, size) ? size : estimate;
  if (isJoinLookup(scan)) return { rows, few: true };
  if (size === undefined) return { rows, few: access === 'equality-lookup' };
  return { rows, few: access === 'full-scan' ? picksOneRow(scan) : access !== 'index-walk' && rows <= FEW_ROWS };
}

/** An aggregate that gives one row. */
export const isTotal = (operator: Operator): boolean =>
  operator.kind === 'aggregate' && !operator.has('keys') && !operator.has('sets') && !operator.role.dedupes;

export function yieldsUnder(sizing: Sizing): (operator: Operator) => Yield {
  /** An estimate rests on those of the inputs, so it follows them where they had to be corrected. */
  const estimateOf = (operator: Operator, feeders: readonly Operator[]): number | undefined => {
    const rows = operator.estimatedRows;
    const [largest] = feeders.toSorted((a, b) => yieldOf(b).rows - yieldOf(a).rows);
    const given = largest?.estimatedRows;
    if (!rows || !largest || !given) return rows || undefined;
    if (operator.kind === 'filter' && isBlindGuess(operator, rows, given)) return undefined;
    return operator.kind === 'aggregate' ? rows : (rows * yieldOf(largest).rows) / given;
  };

  const derive = (operator: Operator, feeders: readonly Operator[]): Yield => {
    const { kind, estimatedRows } = operator;
    if (kind === 'scan') return scanYield(operator, sizing);
    const given = feeders.map(yieldOf);
    const [first, second] = given;
    if (!first) {
      const rows = estimatedRows ?? 1;
      return {
        rows,
        few: rows <= FEW_ROWS && kind !== 'reader' && operator.role.computesRows === true,
      };
    }
    const all = given.map(({ rows }) => rows);
    const most = kind === 'set operation' ? sum(all) : Math.max(...all);
    const rows = estimateOf(operator, feeders) ?? most;
    const limit = limitOf(operator);
    if (limit) {
      const count = Math.min(limit.count ?? estimatedRows ?? most, most);
      return { rows: count, few: first.few || count <= FEW_ROWS };
    }
    if (kind === 'aggregate')
      return isTotal(operator) ? { rows: 1, few: true } : { ...first, rows: Math.min(rows, most) };
    if (kind === 'join' && second && joinOf(operator).fetchesByRowId) return second;
    if (kind === 'join' && joinOf(operator).onlySifts) return { ...first, rows };
    return {
      rows,
      few: given.every(({ few }) => few) || (kind === 'filter' && picksOneRow(operator) && first.rows > 1),
    };
  };

  const yieldOf = derivedUpward<Yield>(({ estimatedRows = 1 }) => ({ rows: estimatedRows, few: true }), derive);
  return yieldOf;
}
