/** An exact integer: a number whenever it is a safe integer, a bigint only beyond. So `===` and `<` just work. */
export type Int = number | bigint;

/** `units` / 10^`scale`. The scale is part of the value: 1.0 and 1.00 are equal but print differently. */
export class Decimal {
  constructor(
    readonly units: Int,
    readonly scale: number,
  ) {}
}

export class Interval {
  constructor(
    readonly months: number,
    readonly days: number,
    readonly micros: number,
  ) {}
}

/**
 * A value is read together with its type. Integers are `Int`, floats are numbers, text and opaque values are strings.
 * A date counts days from 1970-01-01, a timestamp microseconds from then (UTC), and a time microseconds from midnight.
 */
export type Value = null | boolean | number | bigint | string | Decimal | Interval | readonly Value[];

export type Row = readonly Value[];

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export const toInt = (value: bigint): Int => (value >= -SAFE && value <= SAFE ? Number(value) : value);

/** Equal only for identical values of one type: it tells 0 from -0, and 1.0 from 1.00. */
export function valueIdentity(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null || typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Decimal) return `${value.units}e-${value.scale}`;
  if (value instanceof Interval) return `${value.months}m${value.days}d${value.micros}`;
  return `[${value.map(valueIdentity).join()}]`;
}
