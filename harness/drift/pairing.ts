import { groupBy } from '../../src/base/collections.js';

interface Pairing<T> {
  readonly pairs: readonly (readonly [before: T, after: T])[];
  readonly removed: readonly T[];
  readonly added: readonly T[];
}

/** Pairs items with equal keys, in order. Each key is tried on what the ones before it left; `undefined` pairs with nothing. */
export function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  ...keys: readonly ((item: T) => string | undefined)[]
): Pairing<T> {
  const pairs: [T, T][] = [];
  let removed = before;
  let added = after;
  for (const keyOf of keys) {
    if (removed.length === 0 || added.length === 0) break;
    const keyed = added.map((item) => keyOf(item));
    const waiting = groupBy([...added.keys()].reverse(), (index) => keyed[index]);
    waiting.delete(undefined);
    const taken = new Set<number>();
    removed = removed.filter((item) => {
      const match = waiting.get(keyOf(item))?.pop();
      if (match === undefined) return true;
      taken.add(match);
      pairs.push([item, added[match] as T]);
      return false;
    });
    added = added.filter((_, index) => !taken.has(index));
  }
  return { pairs, removed, added };
}
