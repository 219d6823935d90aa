import { BIGINT, DECIMAL, INTEGER, isInteger, isNumeric, type SqlType } from '../../plan/types.js';
import { Decimal, toInt, type Int, type Value } from '../../plan/values.js';
import { comparisonType } from '../coercion.js';
import type { Overload } from '../registry.js';
import {
  addDecimals,
  divideDecimals,
  multiplyDecimals,
  negateDecimal,
  remainderOfDecimals,
  subtractDecimals,
} from '../values/decimal.js';
import { checkOverflow } from '../values/float.js';
import {
  absInt,
  addInts,
  divideInts,
  divisionByZero,
  multiplyInts,
  negateInt,
  rangeCheckFor,
  remainderOfInts,
  subtractInts,
} from '../values/int.js';
import { failsUnless, INFIX, scalarAt, type Body, type Traits, type Typing } from './declare.js';

/** One operation in each representation of numbers. A unary one ignores its second argument. */
interface Operation {
  readonly int: (a: Int, b: Int) => Int;
  readonly decimal?: (a: Decimal, b: Decimal) => Decimal;
  readonly float?: (a: number, b: number) => number;
}

function widestOf(types: readonly SqlType[]): SqlType | undefined {
  if (!types.every((type) => isNumeric(type) || type.kind === 'unknown')) return undefined;
  const type = types.some(isNumeric) ? comparisonType(types) : INTEGER;
  return type.kind === 'decimal' ? DECIMAL : type;
}

function bodyFor(operation: Operation, type: SqlType): Body | undefined {
  const { int, decimal, float } = operation;
  if (type.kind === 'decimal') return decimal;
  if (isInteger(type)) {
    const check = rangeCheckFor(type);
    return (a: Int, b: Int) => check(int(a, b));
  }
  const narrow = type.kind === 'real' ? Math.fround : Number;
  return float && ((a: number, b: number) => checkOverflow(narrow(float(a, b)), a, b));
}

/** Takes numbers of any types that the operation has, and computes in the widest of them. */
function numeric(name: string, arity: number, operation: Operation, traits?: Traits): Overload {
  const typing: Typing = (types) => {
    const result = types.length === arity ? widestOf(types) : undefined;
    return result && bodyFor(operation, result) && { parameters: types.map(() => result), result };
  };
  return scalarAt(name, typing, ({ resultType }) => bodyFor(operation, resultType) ?? operation.int, traits);
}

function divideFloats(a: number, b: number): number {
  if (b === 0 && !Number.isNaN(a)) throw divisionByZero();
  return a / b;
}

export const DIVIDES = failsUnless(1, (divisor: Value) => (divisor instanceof Decimal ? divisor.units : divisor) !== 0);

const bitwise = (name: string, apply: (a: bigint, b: bigint) => bigint): Overload =>
  numeric(name, 2, { int: (a, b) => toInt(apply(BigInt(a), BigInt(b))) }, INFIX);

/** Bits that leave the type are lost, and the distance wraps around at its width. */
function shift(name: string, apply: (a: bigint, distance: bigint) => bigint): Overload {
  const typing: Typing = ([first]) => {
    const result = first?.kind === 'bigint' ? BIGINT : INTEGER;
    return { parameters: [result, INTEGER], result };
  };
  const implement = (width: number): Body => {
    return (a: Int, distance: number) => toInt(BigInt.asIntN(width, apply(BigInt(a), BigInt(distance & (width - 1)))));
  };
  return scalarAt(name, typing, ({ resultType }) => implement(resultType.kind === 'bigint' ? 64 : 32), INFIX);
}

const greatestCommonDivisor = (a: Int, b: Int): Int =>
  b === 0 ? absInt(a) : greatestCommonDivisor(b, remainderOfInts(a, b));
const leastCommonMultiple = (a: Int, b: Int): Int =>
  a === 0 ? 0 : absInt(multiplyInts(divideInts(a, greatestCommonDivisor(a, b)), b));

export function arithmeticFunctions(): Overload[] {
  const prefix: Traits = { syntax: 'prefix' };
  const same = <T>(value: T): T => value;
  const remainder = { int: remainderOfInts, decimal: remainderOfDecimals };
  const absolute: Operation = { int: absInt, decimal: (a) => new Decimal(absInt(a.units), a.scale), float: Math.abs };
  const quotient: Operation = { int: divideInts, decimal: (a, b) => divideDecimals(a, b), float: divideFloats };
  return [
    numeric('+', 2, { int: addInts, decimal: addDecimals, float: (a, b) => a + b }, INFIX),
    numeric('-', 2, { int: subtractInts, decimal: subtractDecimals, float: (a, b) => a - b }, INFIX),
    numeric('*', 2, { int: multiplyInts, decimal: multiplyDecimals, float: (a, b) => a * b }, INFIX),
    numeric('/', 2, quotient, { ...INFIX, ...DIVIDES, cost: 2 }),
    numeric('%', 2, remainder, { ...INFIX, ...DIVIDES, cost: 2 }),
    numeric('mod', 2, remainder, { ...DIVIDES, cost: 2 }),
    numeric('-', 1, { int: negateInt, decimal: negateDecimal, float: (a) => -a }, prefix),
    numeric('+', 1, { int: same, decimal: same, float: same }, prefix),
    numeric('@', 1, absolute, prefix),
    numeric('abs', 1, absolute),
    numeric('gcd', 2, { int: greatestCommonDivisor }),
    numeric('lcm', 2, { int: leastCommonMultiple }),
    numeric('~', 1, { int: (a) => subtractInts(-1, a) }, prefix),
    bitwise('&', (a, b) => a & b),
    bitwise('|', (a, b) => a | b),
    bitwise('#', (a, b) => a ^ b),
    shift('<<', (a, distance) => a << distance),
    shift('>>', (a, distance) => a >> distance),
  ];
}
