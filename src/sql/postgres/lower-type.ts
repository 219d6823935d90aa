import type { Node, TypeCast, TypeName } from 'libpg-query';
import { castSyntax } from '../make-syntax.js';
import type { Syntax, TypeSyntax } from '../syntax.js';
import { namesIn, type PostgresReading } from './grammar.js';
import { refuseRest } from './refuse.js';

/** A type's or function's name, without a schema that is always on the search path. */
export function searchPathName(names: readonly Node[] | undefined): string {
  const parts = namesIn(names);
  return (parts.length > 1 && (parts[0] === 'pg_catalog' || parts[0] === 'public') ? parts.slice(1) : parts).join('.');
}

export function lowerType(type: TypeName, reading: PostgresReading): TypeSyntax {
  const { names, typmods = [], arrayBounds, location, setof, pct_type } = type;
  const at = reading.offsetOf(location);
  refuseRest({ ...(setof && { setof }), ...(pct_type && { pct_type }) }, at, reading);
  // Other modifiers, as in `geometry(point)`, belong to types that we do not model.
  const modifiers = typmods.flatMap((node) =>
    'A_Const' in node && node.A_Const.ival ? [node.A_Const.ival.ival ?? 0] : [],
  );
  return { at, name: searchPathName(names), modifiers, isArray: arrayBounds !== undefined };
}

const [MONTH, YEAR, DAY, HOUR, MINUTE, SECOND] = [1 << 1, 1 << 2, 1 << 3, 1 << 10, 1 << 11, 1 << 12];
const WHOLE = /^\s*[+-]?\d+\s*$/;

/** The fields after an interval literal, as the grammar's bit mask, with the texts that they leave untruncated. */
const INTERVAL_FIELDS: ReadonlyMap<number, readonly [text: RegExp, unit: string]> = new Map([
  [YEAR, [WHOLE, ' year']],
  [MONTH, [WHOLE, ' month']],
  [DAY, [WHOLE, ' day']],
  [HOUR, [WHOLE, ' hour']],
  [MINUTE, [WHOLE, ' minute']],
  [SECOND, [/^\s*[+-]?\d+(\.\d+)?\s*$/, ' second']],
  [YEAR | MONTH, [/^[+-]?\d+-\d+$/, '']],
  [HOUR | MINUTE, [/^[+-]?\d+:\d+$/, '']],
  [HOUR | MINUTE | SECOND, [/^[+-]?\d+:\d+:[\d.]+$/, '']],
  [DAY | HOUR | MINUTE | SECOND, [/^\d+ \d+:\d+:[\d.]+$/, '']],
]);

export function lowerCast({ typeName = {} }: TypeCast, operand: Syntax, reading: PostgresReading): Syntax {
  const type = lowerType(typeName, reading);
  const [mask, precision] = type.modifiers;
  if (type.name !== 'interval' || mask === undefined) return { kind: 'cast', at: operand.at, operand, type };
  const [text, unit] = INTERVAL_FIELDS.get(mask) ?? [];
  if (operand.kind !== 'string' || !text?.test(operand.value) || precision !== undefined) {
    throw reading.unsupported('an interval that is truncated to fields or to a precision', type.at);
  }
  return castSyntax({ ...operand, value: operand.value + unit }, 'interval', type.at);
}
