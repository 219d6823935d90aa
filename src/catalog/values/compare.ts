import type { Ordering } from '../../plan/expressions.js';
import type { SqlType } from '../../plan/types.js';
import { valueIdentity, type Decimal, type Int, type Interval, type Row, type Value } from '../../plan/values.js';
import { compareDecimals, decimalToDouble, formatDecimal, trimDecimal } from './decimal.js';
import { compareFloats } from './float.js';
import { intervalSpan } from './interval.js';
import { compareText } from './text.js';

/** Negative, zero or positive. Neither value is NULL. */
export type ValueComparator = (a: Value, b: Value) => number;

const compareInts = (a: Int, b: Int): number => (a < b ? -1 : a > b ? 1 : 0);

/** Element by element, with NULL above everything else. */
function compareArrays(a: Row, b: Row, compare: ValueComparator): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const left = a[index] ?? null;
    const right = b[index] ?? null;
    const order =
      left === null || right === null ? Number(left === null) - Number(right === null) : compare(left, right);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

export function comparatorFor(type: SqlType): ValueComparator {
  switch (type.kind) {
    case 'boolean':
    case 'smallint':
    case 'integer':
    case 'bigint':
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return compareInts as ValueComparator;
    case 'decimal':
      return compareDecimals as ValueComparator;
    case 'real':
    case 'double':
      return compareFloats as ValueComparator;
    case 'text':
    case 'char':
    case 'unknown':
    case 'opaque':
      return compareText as ValueComparator;
    case 'interval':
      return (a, b) => compareInts(intervalSpan(a as Interval), intervalSpan(b as Interval));
    case 'array': {
      const compare = comparatorFor(type.element);
      return (a, b) => compareArrays(a as Row, b as Row, compare);
    }
  }
}

/** `a op b`, for values that are not NULL. */
export function orderingTest(op: Ordering, type: SqlType): (a: Value, b: Value) => boolean {
  const compare = comparatorFor(type);
  switch (op) {
    case '=':
      return (a, b) => a === b || compare(a, b) === 0;
    case '<>':
      return (a, b) => compare(a, b) !== 0;
    case '<':
      return (a, b) => compare(a, b) < 0;
    case '<=':
      return (a, b) => compare(a, b) <= 0;
    case '>':
      return (a, b) => compare(a, b) > 0;
    case '>=':
      return (a, b) => compare(a, b) >= 0;
  }
}

/** What a `Map` tells apart exactly as SQL's equality tells apart the values. */
export type HashKey = null | boolean | number | bigint | string;

/** No two decimals of up to 15 digits share a double. */
const fitsDouble = ({ units, scale }: Decimal): boolean => units < 1e15 && units > -1e15 && scale <= 15;

function decimalKey(value: Decimal): HashKey {
  const short = fitsDouble(value) ? value : trimDecimal(value);
  return fitsDouble(short) ? decimalToDouble(short) : formatDecimal(short);
}

/** Absent when each value of the type is its own key. */
export function hashKeyFor(type: SqlType): ((value: Value) => HashKey) | undefined {
  switch (type.kind) {
    case 'decimal':
      return (value) => value && decimalKey(value as Decimal);
    case 'interval':
      return (value) => value && intervalSpan(value as Interval);
    case 'array': {
      const keyOf = hashKeyFor(type.element) ?? ((element: Value) => (element === 0 ? 0 : element));
      return (value) => value && valueIdentity((value as Row).map(keyOf));
    }
    default:
      return undefined;
  }
}
