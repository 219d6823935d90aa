import { isUtf8 } from 'node:buffer';
import type { ParquetParsers, SchemaElement } from 'hyparquet';
import { formatDate, formatTime, formatTimestamp } from '../../../src/catalog/values/datetime-text.js';
import { formatDecimal } from '../../../src/catalog/values/decimal.js';
import { formatValue } from '../../../src/catalog/values/format.js';
import { REAL } from '../../../src/plan/types.js';
import { Decimal, toInt } from '../../../src/plan/values.js';

// The library's own conversions go through floats and Dates, and lose digits. These give each value's exact text.

const timestampText = (micros: bigint): string => formatTimestamp(toInt(micros));

export const TEXT_PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (millis) => timestampText(BigInt(millis) * 1000n),
  timestampFromMicroseconds: (micros) => timestampText(BigInt(micros)),
  timestampFromNanoseconds: (nanos) => timestampText(BigInt(nanos) / 1000n),
  dateFromDays: (days) => formatDate(days),
  jsonFromBytes: (bytes) => bytes && Buffer.from(bytes).toString(),
};

const isDecimal = (element: SchemaElement): boolean =>
  element.converted_type === 'DECIMAL' || element.logical_type?.type === 'DECIMAL';

/** The element as the library must see it to hand a decimal over unconverted. */
export const withRawDecimal = (element: SchemaElement): SchemaElement =>
  isDecimal(element) || element.converted_type === 'INTERVAL'
    ? { ...element, converted_type: undefined, logical_type: undefined }
    : element;

function unitsOf(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(String(value));
  return BigInt.asIntN(value.length * 8, BigInt(`0x0${Buffer.from(value).toString('hex')}`));
}

function timeText(value: unknown, element: SchemaElement): string | undefined {
  const unit = element.logical_type?.type === 'TIME' ? `TIME_${element.logical_type.unit}` : element.converted_type;
  const micros = { TIME_MILLIS: 1000, TIME_MICROS: 1, TIME_NANOS: 0.001 }[String(unit)];
  return micros === undefined ? undefined : formatTime(Math.floor(Number(value) * micros));
}

function bytesText(bytes: Buffer, element: SchemaElement): string {
  if (element.converted_type !== 'INTERVAL') return isUtf8(bytes) ? bytes.toString() : `\\x${bytes.toString('hex')}`;
  return `${bytes.readInt32LE(0)} months ${bytes.readInt32LE(4)} days ${bytes.readUInt32LE(8) / 1000} seconds`;
}

/** `leaf` describes the value, or the items of a list. */
export function parquetText(value: unknown, leaf: SchemaElement): string | null {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) {
    const items = value.map((item) => parquetText(item, leaf));
    return `{${items.map((item) => (item === null ? 'NULL' : `"${item.replace(/["\\]/g, '\\$&')}"`)).join()}}`;
  }
  if (typeof value === 'object' && !(value instanceof Uint8Array)) {
    return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? String(part) : part));
  }
  if (isDecimal(leaf)) return formatDecimal(new Decimal(toInt(unitsOf(value)), leaf.scale ?? 0));
  if (value instanceof Uint8Array) return bytesText(Buffer.from(value), leaf);
  return leaf.type === 'FLOAT' ? formatValue(Number(value), REAL) : (timeText(value, leaf) ?? String(value));
}
