import type { Comparator, Ordering, SortKey } from '../plan/expressions.js';
import type { SqlType } from '../plan/types.js';

// Names that import and export must agree on.

export const standardUrn = (extension: string): string => `extension:io.substrait:functions_${extension}`;

/** For the functions, types and type variations that the standard extensions lack. */
export const OWN_URN = 'extension:planlock:sql';

/** The variation of a decimal with no fixed precision and scale, and of a padded string with no fixed length. */
export const UNCONSTRAINED = 'unconstrained';

/** Substrait has no relation for generators. Ours is an extension relation whose detail lists the calls. */
export const GENERATE_TYPE_URL = 'type.googleapis.com/substrait.Expression.Nested.Struct';

/** Times count microseconds. */
export const TIME_PRECISION = 6;

export const MAX_DECIMAL_DIGITS = 38;

export const COMPARISONS: Readonly<Record<Comparator, string>> = {
  '=': 'equal',
  '<>': 'not_equal',
  '<': 'lt',
  '<=': 'lte',
  '>': 'gt',
  '>=': 'gte',
  'is distinct from': 'is_distinct_from',
  'is not distinct from': 'is_not_distinct_from',
};

/** In the order of their numbers, from 1. */
export const SET_COMPARISONS: Readonly<Record<Ordering, string>> = {
  '=': 'EQ',
  '<>': 'NE',
  '<': 'LT',
  '>': 'GT',
  '<=': 'LE',
  '>=': 'GE',
};

export const directionName = ({ descending, nullsFirst }: Omit<SortKey, 'expr'>): string =>
  `${descending ? 'DESC' : 'ASC'}_NULLS_${nullsFirst ? 'FIRST' : 'LAST'}`;

/** How each type is named in a function's signature. */
export const SHORT_NAMES: Readonly<Record<SqlType['kind'], string>> = {
  boolean: 'bool',
  smallint: 'i16',
  integer: 'i32',
  bigint: 'i64',
  real: 'fp32',
  double: 'fp64',
  decimal: 'dec',
  text: 'str',
  char: 'fchar',
  date: 'date',
  time: 'pt',
  timestamp: 'pts',
  timestamptz: 'ptstz',
  interval: 'icompound',
  array: 'list',
  opaque: 'any',
  unknown: 'str',
};

const SYMBOLS: Readonly<Record<string, string>> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'star',
  '/': 'slash',
  '%': 'percent',
  '^': 'caret',
  '|': 'bar',
  '&': 'ampersand',
  '#': 'hash',
  '@': 'at',
  '~': 'tilde',
  '!': 'bang',
  '<': 'less',
  '>': 'greater',
  '=': 'equals',
  '.': 'dot',
  ' ': '',
};

/** A function's name under our URN, which must be an identifier: `||` is `bar_bar`. */
export function ownFunctionName(name: string): string {
  const parts = name.match(/\w+|\W/gu) ?? [];
  const words = parts.map((part) => (/^\w/.test(part) ? part : (SYMBOLS[part] ?? `u${part.codePointAt(0)}`)));
  return words.filter(Boolean).join('_');
}

/** The key under which a table holds the value. */
export function keyOf<Key extends string>(table: Readonly<Record<Key, string>>, value: string): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => table[key] === value);
}
