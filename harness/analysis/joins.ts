import { memoize, partition } from '../../src/base/collections.js';
import { JOIN_METHODS, type JoinMethod } from '../model/conventions/conventions.js';
import type { Expression } from './expression.js';
import type { Operator } from './operator.js';

export interface Join {
  /** Absent for a logical join, and where nothing tells. */
  readonly method?: JoinMethod;
  readonly cross: boolean;
  /** The equalities by which rows are matched. A nested loop has none: it tests every pair. */
  readonly keys: readonly Expression[];
  /** The terms that are tested on each matched pair. */
  readonly filter: readonly Expression[];
  /** The input that goes into a hash table. */
  readonly build?: Operator;
  /** It has nothing by which to match rows, and so tests each row of one input with each of the other. */
  readonly testsEveryPair: boolean;
  /** It gives each row of its first input at most once. */
  readonly onlySifts: boolean;
  /** DuckDB finds the first rows by their sort keys alone, and then fetches the rest of just those rows. */
  readonly fetchesByRowId: boolean;
}

/** The anti join of NOT IN still matches by its equality, and settles the NULLs apart. */
function isKey(term: Expression, type: string): boolean {
  const [first, ...others] = term.disjuncts;
  return (
    first?.isEquality === true &&
    others.every(({ comparison }) => type === 'anti' && comparison?.operator === 'IS NULL')
  );
}

export const joinOf = memoize((join: Operator): Join => {
  const { role } = join;
  const method = join.stated('method', JOIN_METHODS) ?? role.method;
  const type = join.label('type');
  const terms = join.expressions('condition');
  const [keys, others] = partition(terms, (term) => method !== 'nested-loop' && isKey(term, type));
  const side = method === 'hash' ? (join.stated('build', ['left', 'right']) ?? role.build) : undefined;
  const cross = type === '' ? role.cross === true : /cross|cartesian/i.test(type);
  const filter = [...others, ...join.expressions('join-filter')];
  // A plan may show no conditions at all.
  const isUnmatched = keys.length === 0 && method !== 'hash' && !role.keyless;
  return {
    method,
    cross,
    keys,
    filter,
    build: side && join.inputs[side === 'left' ? 0 : 1],
    testsEveryPair: isUnmatched && (cross || method === 'nested-loop' || filter.length > 0),
    onlySifts: /^(?:semi|anti|mark|single|existence)$/.test(type),
    fetchesByRowId: type === 'semi' && terms.length > 0 && terms.every(({ names }) => names.join() === 'rowid'),
  };
});

export const isCrossProduct = (operator: Operator): boolean =>
  operator.label('type') === 'cross' || (operator.kind === 'join' && joinOf(operator).cross);
