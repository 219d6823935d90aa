import { comparatorFor, type ValueComparator } from '../catalog/values/compare.js';
import type { SortKey } from '../plan/expressions.js';
import type { SqlType } from '../plan/types.js';
import type { Row } from '../plan/values.js';
import type { Context } from './context.js';
import { bytesOf } from './row-buffer.js';

/** Compares in the key's direction, NULLs included. */
export function directedComparator({ descending, nullsFirst }: SortKey, type: SqlType): ValueComparator {
  const compare = comparatorFor(type);
  const nullSide = nullsFirst ? -1 : 1;
  return (a, b) => {
    if (a === null || b === null) return a === b ? 0 : a === null ? nullSide : -nullSide;
    return descending ? compare(b, a) : compare(a, b);
  };
}

export interface Keyed<T> {
  readonly key: Row;
  readonly item: T;
}

export interface Ordering {
  /** Pairs an item with the current row's sort keys. */
  keyed<T>(item: T): Keyed<T>;
  compare(a: Keyed<unknown>, b: Keyed<unknown>): number;
}

const KEYED_BYTES = 96;

export function compileOrdering(keys: readonly SortKey[], context: Context): Ordering {
  const evaluators = keys.map((key) => context.expression(key.expr));
  const comparators = keys.map((key) => directedComparator(key, key.expr.type));
  const bytes = KEYED_BYTES + bytesOf(keys.map((key) => key.expr.type));
  return {
    keyed(item) {
      context.meter.hold(bytes);
      return { key: evaluators.map((evaluate) => evaluate()), item };
    },
    compare(a, b) {
      let index = 0;
      for (const compare of comparators) {
        const order = compare(a.key[index] ?? null, b.key[index++] ?? null);
        if (order !== 0) return order;
      }
      return 0;
    },
  };
}
