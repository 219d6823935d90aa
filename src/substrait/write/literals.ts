import { SECOND } from '../../catalog/values/calendar.js';
import { formatValue } from '../../catalog/values/format.js';
import type { Literal } from '../../plan/expressions.js';
import type { SqlType } from '../../plan/types.js';
import { Decimal, Interval, type Value } from '../../plan/values.js';
import { encodeUnits } from '../decimal-bytes.js';
import { MAX_DECIMAL_DIGITS, TIME_PRECISION } from '../vocabulary.js';
import type { Declarations, Message } from './declarations.js';
import { writeType } from './types.js';

/** Which of Substrait's three interval types a literal has, by its short name. */
export function intervalKind({ months, days, micros }: Interval): 'iday' | 'iyear' | 'icompound' {
  if (months === 0) return 'iday';
  return days === 0 && micros === 0 ? 'iyear' : 'icompound';
}

function intervalLiteral(interval: Interval): Message {
  const { months, days, micros } = interval;
  const subseconds = micros % SECOND;
  const intervalYearToMonth = { years: (months - (months % 12)) / 12, months: months % 12 || 0 };
  const intervalDayToSecond = {
    days,
    seconds: (micros - subseconds) / SECOND,
    precision: TIME_PRECISION,
    subseconds: String(subseconds),
  };
  const kind = intervalKind(interval);
  if (kind === 'icompound') return { intervalCompound: { intervalYearToMonth, intervalDayToSecond } };
  return kind === 'iday' ? { intervalDayToSecond } : { intervalYearToMonth };
}

function decimalLiteral({ units, scale }: Decimal, declared: number | undefined): Message | undefined {
  const precision = declared ?? Math.max(String(units).replace('-', '').length, scale);
  if (precision > MAX_DECIMAL_DIGITS) return undefined;
  return { decimal: { value: encodeUnits(BigInt(units)), precision, scale } };
}

/** JSON has no NaN or infinity, and loses the sign of zero. */
function floatValue(value: number): number | string {
  if (Object.is(value, -0)) return '-0.0';
  return Number.isFinite(value) ? value : String(value);
}

/** Nothing for a value that no Substrait literal holds exactly. */
function valueLiteral(value: Value, type: SqlType): Message | undefined {
  const timed = { precision: TIME_PRECISION, value: String(value) };
  switch (type.kind) {
    case 'boolean':
      return { boolean: value };
    case 'smallint':
      return { i16: value };
    case 'integer':
      return { i32: value };
    case 'bigint':
      return { i64: String(value) };
    case 'real':
      return { fp32: floatValue(Number(value)) };
    case 'double':
      return { fp64: floatValue(Number(value)) };
    case 'decimal':
      return value instanceof Decimal ? decimalLiteral(value, type.precision) : undefined;
    case 'text':
      return type.length === undefined ? { string: value } : { varChar: { value, length: type.length } };
    case 'unknown':
      return { string: value };
    case 'date':
      return { date: value };
    case 'time':
      return { precisionTime: timed };
    case 'timestamp':
      return { precisionTimestamp: timed };
    case 'timestamptz':
      return { precisionTimestampTz: timed };
    case 'interval':
      return value instanceof Interval ? intervalLiteral(value) : undefined;
    case 'char':
    case 'opaque':
    case 'array':
      return undefined;
  }
}

export function writeCast(input: Message, type: Message): Message {
  return { cast: { type, input, failureBehavior: 'FAILURE_BEHAVIOR_THROW_EXCEPTION' } };
}

export function writeLiteral({ value, type }: Literal, declarations: Declarations): Message {
  if (value === null) return { literal: { null: writeType(type, true, declarations) } };
  const literal = valueLiteral(value, type);
  if (literal) return { literal };
  if (type.kind === 'array' && Array.isArray(value) && value.length > 0) {
    const values = value.map((item: Value) =>
      writeLiteral({ kind: 'literal', value: item, type: type.element }, declarations),
    );
    return { nested: { list: { values } } };
  }
  return writeCast({ literal: { string: formatValue(value, type) } }, writeType(type, false, declarations));
}
