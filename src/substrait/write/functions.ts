import { castTo, commonType, wideningSteps } from '../../catalog/coercion.js';
import type { Expr } from '../../plan/expressions.js';
import { BIGINT, identicalType, isInteger, isString, TEXT, type SqlType } from '../../plan/types.js';
import { Interval } from '../../plan/values.js';
import { standardFunctionsFor, type StandardFunction } from '../standard-functions.js';
import { OWN_URN, ownFunctionName, SHORT_NAMES, standardUrn } from '../vocabulary.js';
import { intervalKind } from './literals.js';

/** A call as Substrait makes it. */
export interface Invocation extends Pick<StandardFunction, 'enums' | 'options' | 'returns'> {
  readonly urn: string;
  /** With its signature, as in `add:i32_i32`. */
  readonly name: string;
  readonly args: readonly Expr[];
}

/** The expression with exactly that Substrait type. A decimal or interval literal would have a narrower one of its own. */
export function conform(expr: Expr, type: SqlType): Expr {
  const cast = castTo(expr, type);
  const isNarrower = type.kind === 'interval' || (type.kind === 'decimal' && type.precision === undefined);
  return cast.kind === 'literal' && cast.value !== null && isNarrower ? { kind: 'cast', type, operand: cast } : cast;
}

/** Substrait compares only values of one type, where we let integers or strings of any width meet. */
export function ofOneType(exprs: readonly Expr[]): Expr[] {
  const types = exprs.map((expr) => expr.type);
  const common = commonType(types);
  const type = isString(common) && !types.every((one) => identicalType(one, common)) ? TEXT : common;
  return exprs.map((expr) => conform(expr, type));
}

function shortName(expr: Expr): string {
  if (expr.kind === 'lambda') return 'func';
  if (expr.kind === 'literal' && expr.value instanceof Interval) return intervalKind(expr.value);
  const { type } = expr;
  if (type.kind === 'text' && type.length !== undefined) return 'vchar';
  return type.kind === 'char' && type.length === undefined ? 'str' : SHORT_NAMES[type.kind];
}

function fits(signature: string, fn: StandardFunction, args: readonly Expr[]): boolean {
  const parameters = signature.split('_').filter((part) => part !== '' && part !== 'req');
  if (fn.variadic ? args.length < 2 : parameters.length !== args.length) return false;
  return args.every((arg, index) => ['any', shortName(arg)].includes(parameters[fn.variadic ? 0 : index] ?? ''));
}

/** The same arguments in the forms that a standard signature may want, the least changed first. */
function* argumentForms(fn: StandardFunction, given: readonly Expr[], result: SqlType): Iterable<readonly Expr[]> {
  const toResult = (arg: Expr): Expr => (wideningSteps(arg.type, result) ? castTo(arg, result) : arg);
  if (fn.variadic && Object.values(fn.signatures).includes('any')) yield given.map((arg) => conform(arg, result));
  yield given;
  const args = given.map((arg) => (isString(arg.type) ? castTo(arg, TEXT) : arg));
  yield args;
  yield args.map(toResult);
  yield args.map((arg) => (isInteger(arg.type) && isString(result) ? castTo(arg, BIGINT) : arg));
  if (fn.omitted) yield [...args, fn.omitted];
}

function asStandard(fn: StandardFunction, given: readonly Expr[], result: SqlType): Invocation | undefined {
  const [first] = given;
  if (fn.unit && !(first?.kind === 'literal' && String(first.value).toLowerCase() === fn.unit)) return undefined;
  for (const args of argumentForms(fn, fn.unit ? given.slice(1) : given, result)) {
    for (const [extension, signatures] of Object.entries(fn.signatures)) {
      const signature = signatures.split(' ').find((candidate) => fits(candidate, fn, args));
      if (signature !== undefined) return { ...fn, urn: standardUrn(extension), name: `${fn.name}:${signature}`, args };
    }
  }
  return undefined;
}

interface Called {
  readonly fn: { readonly name: string; readonly opaque?: boolean };
  readonly args: readonly Expr[];
  readonly type: SqlType;
}

/** The standard function that means the same, or else the function itself under our URN. A user's is never standard. */
export function invocationOf({ fn, args, type }: Called): Invocation {
  for (const standard of fn.opaque ? [] : standardFunctionsFor(fn.name)) {
    const invocation = asStandard(standard, args, type);
    if (invocation) return invocation;
  }
  return { urn: OWN_URN, name: `${ownFunctionName(fn.name)}:${args.map(shortName).join('_')}`, args };
}

export function builtIn(extension: string, name: string, args: readonly Expr[]): Invocation {
  return { urn: standardUrn(extension), name, args };
}
