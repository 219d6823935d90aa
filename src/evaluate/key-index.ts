import { hashKeyFor, type HashKey } from '../catalog/values/compare.js';
import type { SqlType } from '../plan/types.js';
import type { Evaluator } from './context.js';
import type { Meter } from './meter.js';

export type KeyReader = () => HashKey;

export function keyReader(evaluate: Evaluator, type: SqlType): KeyReader {
  const keyOf = hashKeyFor(type);
  return keyOf ? () => keyOf(evaluate()) : (evaluate as KeyReader);
}

type Level = Map<HashKey, Level | number>;

const ENTRY_BYTES = 64;
const LEVEL_BYTES = 224;

/** Numbers distinct lists of keys from 0, in the order in which they first come. NULL is a key like any other. */
export class KeyIndex {
  size = 0;
  /** A map for each prefix of the keys. That spares joining them into a string. */
  private readonly root: Level = new Map();

  constructor(private readonly meter: Meter) {}

  /** The number of the current row's keys, or -1 if they were never added. */
  find(keys: readonly KeyReader[]): number {
    let found: Level | number | undefined = this.root;
    for (const read of keys) {
      found = (found as Level).get(read());
      if (found === undefined) return -1;
    }
    return typeof found === 'number' ? found : this.size - 1;
  }

  /** The number of the current row's keys. If they are new, that is what `size` was. */
  add(keys: readonly KeyReader[]): number {
    let level = this.root;
    let left = keys.length;
    for (const read of keys) {
      const key = read();
      const isLast = --left === 0;
      let next = level.get(key);
      if (next === undefined) {
        this.meter.hold(isLast ? ENTRY_BYTES : LEVEL_BYTES);
        level.set(key, (next = isLast ? this.size++ : new Map()));
      }
      if (typeof next === 'number') return next;
      level = next;
    }
    // With no keys, all rows are alike.
    this.size = 1;
    return 0;
  }

  /** Adds the current row's keys, and says whether they are new. */
  addIfNew(keys: readonly KeyReader[]): boolean {
    return this.size === this.add(keys);
  }
}
