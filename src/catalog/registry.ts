import type { SqlFunction } from '../plan/functions.js';
import type { SqlType } from '../plan/types.js';

export interface Signature {
  /** The type that each argument is cast to. */
  readonly parameters: readonly SqlType[];
  readonly result: SqlType;
}

export interface Overload {
  readonly fn: SqlFunction;
  /** The signature under which it could take these arguments, if there is one. */
  signatureFor(argumentTypes: readonly SqlType[]): Signature | undefined;
}

/** Every function and operator, by the name it is called under. */
export interface FunctionRegistry {
  overloads(name: string): readonly Overload[];
  names(): Iterable<string>;
}
