import { memoize } from '../../../src/base/collections.js';
import { BUILTIN_PLANS } from './builtin.js';
import type { PlanConventions, Role } from './conventions.js';
import { DUCKDB_PLANS } from './duckdb.js';
import { POSTGRES_PLANS } from './postgres.js';
import { SPARK_PLANS } from './spark.js';

/** An optimizer that planlock does not know often borrows the names of one that it does. */
export const KNOWN_CONVENTIONS = [BUILTIN_PLANS, POSTGRES_PLANS, DUCKDB_PLANS, SPARK_PLANS];

/** For a name that is not known, the first pattern that it matches. */
const GUESSES: readonly (readonly [RegExp, Role])[] = [
  [/^read(csv|json|ndjson|parquet)|^parquetscan$/, { kind: 'scan' }],
  [/^(subquery|subplan|initplan)$/, { kind: 'subquery' }],
  [/cross(join|product)|cartesian/, { kind: 'join', method: 'nested-loop', cross: true }],
  [/nestedloop|nljoin/, { kind: 'join', method: 'nested-loop' }],
  [/hash.*join/, { kind: 'join', method: 'hash' }],
  [/merge.*join/, { kind: 'join', method: 'merge' }],
  [/join/, { kind: 'join' }],
  [/^filter|filter$/, { kind: 'filter' }],
  [/window/, { kind: 'window' }],
  [/distinct|^unique/, { kind: 'aggregate', dedupes: true }],
  [/top[nk]/, { kind: 'sort' }],
  [/aggregat|agg$|group/, { kind: 'aggregate' }],
  [/sort|order/, { kind: 'sort' }],
  [/exchange|repartition|shuffle$/, { kind: 'exchange' }],
  [/limit/, { kind: 'limit' }],
  [/union|intersect|except|append|setop/, { kind: 'set operation' }],
  [/generate|unnest/, { kind: 'generator' }],
  [/index|seek/, { kind: 'other', seeks: true }],
  [/^(values|function|localtable|empty|placeholder)|(?<!scan|exec|source)$/, { kind: 'other', computesRows: true }],
];

/** `Seq Scan`, `SEQ_SCAN` and `seq-scan` are one name. */
export const operatorKey = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

export const rolesByName = memoize(
  ({ operators }: PlanConventions): ReadonlyMap<string, Role> =>
    new Map(operators.flatMap(([role, names]) => names.split(', ').map((name) => [name, role] as const))),
);

const KNOWN = KNOWN_CONVENTIONS.flatMap((conventions) => [...rolesByName(conventions)]);
const BY_KEY = new Map(KNOWN.toReversed().map(([name, role]) => [operatorKey(name), role]));

export const KNOWN_OPERATORS: readonly string[] = KNOWN.map(([name]) => name);

export function roleOf(operator: string, conventions?: PlanConventions): Role {
  const own = conventions && rolesByName(conventions).get(operator);
  if (own) return own;
  const key = operatorKey(operator);
  return BY_KEY.get(key) ?? GUESSES.find(([pattern]) => pattern.test(key))?.[1] ?? { kind: 'other' };
}
