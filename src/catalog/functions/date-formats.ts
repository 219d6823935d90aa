import { DATE, TEXT, TIMESTAMPTZ } from '../../plan/types.js';
import type { Int } from '../../plan/values.js';
import type { Overload } from '../registry.js';
import { civilOf, datePart, timePart } from '../values/calendar.js';
import { FRACTION, partsOfFormat, type FormatField, type Moment } from '../values/date-codes.js';
import { zeroPadded } from '../values/datetime-text.js';
import { readByFormat } from '../values/read-by-format.js';
import { FALLIBLE, rememberLast, scalarAt, takes, type Body } from './declare.js';

/** A name takes the case in which its code is written. */
function inCaseOf(code: string, name: string): string {
  if (code === code.toUpperCase()) return name.toUpperCase();
  return code === code.toLowerCase() ? name.toLowerCase() : name;
}

function ordinalSuffix(digits: string): string {
  return /1\d$/.test(digits) ? 'th' : (['th', 'st', 'nd', 'rd'][Number(digits.at(-1))] ?? 'th');
}

function printField({ name, written, isPadded, ordinal, ...code }: FormatField, moment: Moment): string {
  // The zeros before a fraction's digits are no padding.
  const width = isPadded || FRACTION.test(name) ? code.width : 0;
  const value = code.value(moment);
  if (typeof value === 'string' && name !== 'Y,YYY') return inCaseOf(written, value).padEnd(width);
  const digits = typeof value === 'string' ? value : (value < 0 ? '-' : '') + zeroPadded(Math.abs(value), width);
  return digits + (ordinal ? inCaseOf(ordinal, ordinalSuffix(digits)) : '');
}

function toChar(): Body {
  const partsOf = rememberLast(partsOfFormat);
  return (timestamp: Int, format: string) => {
    const date = datePart(timestamp);
    const moment = { ...civilOf(date), date, micros: timePart(timestamp) };
    const printed = partsOf(format).map((part) => ('text' in part ? part.text : printField(part, moment)));
    return format === '' ? null : printed.join('');
  };
}

function reader(convert: (timestamp: Int) => Int): () => Body {
  return () => {
    const partsOf = rememberLast(partsOfFormat);
    return (text: string, format: string) => convert(readByFormat(text, partsOf(format)));
  };
}

export function dateFormatFunctions(): Overload[] {
  const reading = { ...FALLIBLE, cost: 10 };
  const toTimestamp = reader((timestamp) => timestamp);
  return [
    scalarAt('to_char', takes([TIMESTAMPTZ, TEXT], TEXT), toChar, { nulls: 'strict', cost: 10 }),
    scalarAt('to_timestamp', takes([TEXT, TEXT], TIMESTAMPTZ), toTimestamp, reading),
    scalarAt('to_date', takes([TEXT, TEXT], DATE), reader(datePart), reading),
  ];
}
