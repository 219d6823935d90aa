import { typeName, type SqlType } from '../../plan/types.js';
import { Decimal, Interval, toInt, type Int, type Value } from '../../plan/values.js';
import { readDecimal } from './decimal.js';

function asInt(given: unknown): Int | undefined {
  if (typeof given === 'bigint') return toInt(given);
  return typeof given === 'number' && Number.isInteger(given) ? toInt(BigInt(given)) : undefined;
}

function tryAsValue(given: unknown, type: SqlType): Value | undefined {
  switch (type.kind) {
    case 'boolean':
      return typeof given === 'boolean' ? given : undefined;
    case 'smallint':
    case 'integer':
    case 'bigint':
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return asInt(given);
    case 'real':
    case 'double':
      return typeof given === 'number' ? given : undefined;
    case 'decimal':
      return given instanceof Decimal ? given : readDecimal(String(given));
    case 'interval':
      return given instanceof Interval ? given : undefined;
    case 'text':
    case 'char':
    case 'unknown':
    case 'opaque':
      return typeof given === 'string' ? given : undefined;
    case 'array':
      return Array.isArray(given) ? given.map((element) => asValue(element, type.element)) : undefined;
  }
}

/** What a user's code returned, in the one representation that comparing and hashing rely on. */
export function asValue(given: unknown, type: SqlType): Value {
  if (given === null || given === undefined) return null;
  const value = tryAsValue(given, type);
  if (value === undefined)
    throw new TypeError(`it returned the ${typeof given} ${String(given)}, which is no ${typeName(type)}`);
  return value;
}
