import { typeFromName } from '../catalog/type-names.js';
import { InputError } from '../plan/errors.js';
import type { SqlType } from '../plan/types.js';

const MODIFIERS = /\( *(\d+(?: *, *\d+)?) *\)/;

/** A type as DDL spells it, such as `decimal(7,2)` or `text[]`. */
export function readType(text: string): SqlType {
  const name = text
    .replace(MODIFIERS, ' ')
    .replace(/ ?\[\]/g, '[]')
    .trim();
  if (!/^[\p{L}\p{N}_.$ ]+(\[\])*$/u.test(name)) throw new InputError(`"${text}" is not a type.`);
  return typeFromName(name, MODIFIERS.exec(text)?.[1]?.split(',').map(Number));
}
