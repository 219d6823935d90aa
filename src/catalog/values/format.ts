import type { SqlType } from '../../plan/types.js';
import type { Decimal, Int, Interval, Row, Value } from '../../plan/values.js';
import { formatDate, formatTime, formatTimestamp } from './datetime-text.js';
import { formatDecimal } from './decimal.js';
import { formatFloat } from './float.js';
import { formatInterval } from './interval.js';
import { padTo } from './text.js';

function formatElement(value: Value, type: SqlType): string {
  const text = formatValue(value, type);
  if (text === null) return 'NULL';
  const needsQuotes = type.kind !== 'array' && /^$|^null$|[\s,{}"\\]/i.test(text);
  return needsQuotes ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
}

/** The value as PostgreSQL prints it, in UTC. */
export function formatValue(value: Value, type: SqlType): string | null {
  if (value === null) return null;
  switch (type.kind) {
    case 'boolean':
      return value ? 't' : 'f';
    case 'smallint':
    case 'integer':
    case 'bigint':
    case 'text':
    case 'unknown':
    case 'opaque':
      return String(value);
    case 'char':
      return padTo(value as string, type.length ?? 0);
    case 'decimal':
      return formatDecimal(value as Decimal);
    case 'real':
    case 'double':
      return formatFloat(value as number, type.kind);
    case 'date':
      return formatDate(value as number);
    case 'time':
      return formatTime(value as number);
    case 'timestamp':
      return formatTimestamp(value as Int);
    case 'timestamptz':
      return formatTimestamp(value as Int, '+00');
    case 'interval':
      return formatInterval(value as Interval);
    case 'array':
      return `{${(value as Row).map((element) => formatElement(element, type.element)).join()}}`;
  }
}
