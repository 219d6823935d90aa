import { commonType } from '../../catalog/coercion.js';
import { checkDate, DAY, SECOND } from '../../catalog/values/calendar.js';
import { castFunction } from '../../catalog/values/cast.js';
import { intervalOf } from '../../catalog/values/interval.js';
import type { Literal } from '../../plan/expressions.js';
import { literal } from '../../plan/make-expr.js';
import * as types from '../../plan/types.js';
import { Decimal, toInt, type Value } from '../../plan/values.js';
import { decodeUnits } from '../decimal-bytes.js';
import { MAX_DECIMAL_DIGITS, TIME_PRECISION } from '../vocabulary.js';
import type { Extensions } from './extensions.js';
import type { JsonNode } from './json-node.js';
import { readListType, readType } from './types.js';

function readFloat(node: JsonNode): number {
  if (typeof node.value === 'number') return node.value;
  const text = node.string();
  return /^(NaN|-?Infinity|-?\d+(\.\d+)?(e[+-]?\d+)?)$/.test(text) ? Number(text) : node.fail('expected a number');
}

function readDecimal(node: JsonNode): Literal {
  const value = node.ignore('precision').required('value');
  const units = decodeUnits(value.string()) ?? value.fail('expected 16 bytes in base64');
  const scale = node.get('scale').integer();
  if (scale < 0 || scale > MAX_DECIMAL_DIGITS) node.get('scale').fail(`a scale is between 0 and ${MAX_DECIMAL_DIGITS}`);
  return literal(new Decimal(toInt(units), scale), types.DECIMAL);
}

/** A count in the node's precision, as microseconds. */
function readMicros(node: JsonNode, field: string): bigint {
  const count = node.get(field).bigint();
  const precision = node.get('precision').integer();
  if (precision < 0 || precision > 12) node.get('precision').fail('a precision is between 0 and 12');
  const factor = 10n ** BigInt(Math.abs(precision - TIME_PRECISION));
  if (precision <= TIME_PRECISION) return count * factor;
  return count % factor === 0n ? count / factor : node.fail('a time finer than a microsecond is not supported');
}

function readInterval(yearToMonth: JsonNode | undefined, dayToSecond: JsonNode | undefined): Literal {
  const part = (node: JsonNode | undefined, field: string): number => node?.get(field).integer(32) ?? 0;
  const subseconds = dayToSecond ? Number(readMicros(dayToSecond, 'subseconds')) : 0;
  const micros = part(dayToSecond, 'seconds') * SECOND + part(dayToSecond, 'microseconds') + subseconds;
  const months = part(yearToMonth, 'years') * 12 + part(yearToMonth, 'months');
  return literal(intervalOf(months, part(dayToSecond, 'days'), micros), types.INTERVAL);
}

function timeOfDay(micros: bigint, node: JsonNode): Literal {
  return micros >= 0 && micros <= DAY ? literal(Number(micros), types.TIME) : node.fail('the time is not within a day');
}

function timestamp(micros: bigint, type: types.SqlType): Literal {
  checkDate(Number(micros / BigInt(DAY)));
  return literal(toInt(micros), type);
}

function readList(node: JsonNode, extensions: Extensions): Literal {
  const items = node
    .get('values')
    .items()
    .map((item) => {
      if (item.optional('list') ?? item.optional('emptyList')) item.fail('a list of lists is not supported');
      return readLiteral(item, extensions);
    });
  const element = commonType(items.map((item) => item.type));
  return literal(
    items.map((item): Value => castFunction(item.type, element)(item.value)),
    types.arrayOf(element),
  );
}

const READERS = {
  boolean: (node) => literal(node.boolean(), types.BOOLEAN),
  i8: (node) => literal(node.integer(8), types.SMALLINT),
  i16: (node) => literal(node.integer(16), types.SMALLINT),
  i32: (node) => literal(node.integer(32), types.INTEGER),
  i64: (node) => literal(toInt(node.bigint()), types.BIGINT),
  fp32: (node) => literal(Math.fround(readFloat(node)), types.REAL),
  fp64: (node) => literal(readFloat(node), types.DOUBLE),
  decimal: readDecimal,
  string: (node) => literal(node.string(), types.TEXT),
  // Producers write every quoted SQL literal this way, so it takes its type from its context, as it would in SQL.
  fixedChar: (node) => literal(node.string(), types.UNKNOWN),
  varChar: (node) => literal(node.ignore('length').get('value').string(), types.TEXT),
  date: (node) => literal(checkDate(node.integer(32)), types.DATE),
  time: (node) => timeOfDay(node.bigint(), node),
  precisionTime: (node) => timeOfDay(readMicros(node, 'value'), node),
  timestamp: (node) => timestamp(node.bigint(), types.TIMESTAMP),
  precisionTimestamp: (node) => timestamp(readMicros(node, 'value'), types.TIMESTAMP),
  timestampTz: (node) => timestamp(node.bigint(), types.TIMESTAMPTZ),
  precisionTimestampTz: (node) => timestamp(readMicros(node, 'value'), types.TIMESTAMPTZ),
  intervalYearToMonth: (node) => readInterval(node, undefined),
  intervalDayToSecond: (node) => readInterval(undefined, node),
  intervalCompound: (node) => readInterval(node.optional('intervalYearToMonth'), node.optional('intervalDayToSecond')),
  null: (node, extensions) => literal(null, readType(node, extensions).type),
  list: readList,
  emptyList: (node, extensions) => literal([], readListType(node, extensions)),
} satisfies Record<string, (node: JsonNode, extensions: Extensions) => Literal>;

export function readLiteral(node: JsonNode, extensions: Extensions): Literal {
  const [kind, body] = node.ignore('nullable').oneOf('literal', Object.keys(READERS) as (keyof typeof READERS)[]);
  return body.locating(() => READERS[kind](body, extensions));
}
