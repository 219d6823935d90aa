import { castTo } from '../../catalog/coercion.js';
import { at } from '../../plan/collections.js';
import { InputError } from '../../plan/errors.js';
import type { Expr } from '../../plan/expressions.js';
import { and, caseWhen, isNotNull, isNullLiteral, literal } from '../../plan/make-expr.js';
import {
  DECIMAL,
  DOUBLE,
  INTEGER,
  isFloat,
  isInteger,
  isNumeric,
  isString,
  TEXT,
  TIMESTAMP,
} from '../../plan/types.js';
import { nullIf } from '../bind/conditionals.js';
import type { Scope } from '../bind/scope.js';
import { catalogCall, compareValues, settle, sharingAll } from '../bind/typing.js';
import { isText } from './apply-function.js';
import { commonCall, isMoment, isNumberThat, NUMERIC_AGGREGATE, textsAs } from './common.js';
import { ALIKE_IN_MYSQL, MYSQL_FUNCTIONS } from './functions.js';
import type { Semantics } from './semantics.js';

const VOCABULARY = { definitions: MYSQL_FUNCTIONS, alike: ALIKE_IN_MYSQL };
const ZERO = literal(0, INTEGER);

/** MySQL 8 with a binary collation. */
export const MYSQL: Semantics = {
  nullsLow: true,
  aliasesInExpressions: true,
  valuesColumn: (index) => `column_${index}`,
  align,
  call,
  aggregated: (name, args) => (NUMERIC_AGGREGATE.test(name) ? args.map(asNumber) : args),
  cast: (value, type) => (value.type.kind === 'boolean' ? castTo(asNumber(value), type) : undefined),
  truthOf,
};

const isQuoted = (value: Expr): boolean => isText(value) && !isNullLiteral(value);

/** A boolean is 0 or 1, and text in arithmetic is a double. */
function asNumber(value: Expr): Expr {
  if (value.type.kind === 'boolean') return castTo(value, INTEGER);
  if (!isQuoted(value)) return value;
  return castTo(value, value.kind === 'literal' && /^-?\d{1,9}$/.test(String(value.value)) ? INTEGER : DOUBLE);
}

function truthOf(value: Expr, scope: Scope): Expr | undefined {
  return isNumeric(value.type) ? compareValues('<>', value, ZERO, scope) : undefined;
}

function align(values: readonly Expr[], purpose: 'compare' | 'combine'): readonly Expr[] {
  const types = values.map((value) => value.type);
  if (purpose === 'combine' && values.some(isQuoted)) {
    return values.map((value) =>
      isText(value) ? value : castTo(value.type.kind === 'boolean' ? asNumber(value) : value, TEXT),
    );
  }
  if (types.some(isNumeric)) return values.map(asNumber);
  return types.some(isMoment) && types.some(isString) ? textsAs(TIMESTAMP, values) : values;
}

function call(name: string, args: readonly Expr[], scope: Scope): Expr {
  const isShift = args.some(({ type }) => type.kind === 'interval');
  if (/^([-+*/%]|div|mod)$/.test(name) && !isShift) return arithmetic(name, args, scope);
  if (name === 'if' && args[0])
    return commonCall(name, args.with(0, truthOf(args[0], scope) ?? args[0]), VOCABULARY, scope);
  if (name === 'ifnull') return commonCall(name, align(args, 'combine'), VOCABULARY, scope);
  if (name === 'greatest' || name === 'least') return extreme(name, align(args, 'compare'), scope);
  // MySQL rounds a float's half to even, as the catalog does.
  if (name === 'round' && args.length === 1 && isFloat(at(args, 0).type)) return catalogCall(name, args, scope);
  return commonCall(name, args, VOCABULARY, scope);
}

/** `/` is exact, and dividing by zero gives NULL. */
function arithmetic(op: string, given: readonly Expr[], scope: Scope): Expr {
  if (given.some(({ type }) => isMoment(type))) {
    throw new InputError(`${op} on a date is not supported in dialect mysql: use an INTERVAL or datediff`);
  }
  const args = given.map(asNumber);
  const [dividend, divisor] = args;
  if (!dividend || !divisor || args.length > 2 || /[-+*]/.test(op)) return catalogCall(op, args, scope);
  const guarded = isNumberThat(divisor, (value) => value !== 0) ? divisor : nullIf(divisor, ZERO, scope);
  if (op !== '/') return commonCall(op, [dividend, guarded], VOCABULARY, scope);
  return catalogCall(op, [isInteger(dividend.type) ? castTo(dividend, DECIMAL) : dividend, guarded], scope);
}

/** NULL when any argument is, where the catalog's skip NULLs. */
function extreme(name: string, args: readonly Expr[], scope: Scope): Expr {
  return sharingAll(args, scope, (values) => {
    const then = catalogCall(name, values, scope);
    return caseWhen(
      [{ when: and(values.map((value) => isNotNull(settle(value)))), then }],
      literal(null, then.type),
      then.type,
    );
  });
}
