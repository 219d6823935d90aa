import { formatValue } from '../catalog/values/format.js';
import type { Literal } from '../plan/expressions.js';
import { isNumeric, isString, typeName } from '../plan/types.js';

const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const PLAIN_NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;

/** A literal as people would write it. */
export function printLiteral({ value, type }: Literal): string {
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value === 'string' && isString(type)) return quoteText(value);
  const text = formatValue(value, type);
  if (text === null) return 'NULL';
  return isNumeric(type) && PLAIN_NUMBER.test(text) ? text : `${typeName(type)} ${quoteText(text)}`;
}

/** A literal as SQL that reads back with the same type. */
export function printExactLiteral(literal: Literal): string {
  const { value, type } = literal;
  const text = formatValue(value, type);
  if (text === null) return `CAST(NULL AS ${typeName(type)})`;
  const name = typeName(type);
  const isImplied =
    name === 'boolean' || name === 'integer' || name === 'text' || (name === 'decimal' && text.includes('.'));
  return isImplied ? printLiteral(literal) : `CAST(${quoteText(text)} AS ${name})`;
}
