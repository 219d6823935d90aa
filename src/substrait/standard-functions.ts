import { groupBy } from '../plan/collections.js';
import type { Literal } from '../plan/expressions.js';
import { literal } from '../plan/make-expr.js';
import { BIGINT, INTEGER, TEXT, type SqlType } from '../plan/types.js';

/** A function of the standard extensions that means what one of ours does. */
export interface StandardFunction {
  readonly name: string;
  readonly ours: string;
  /** By extension, the signatures that export may use, separated by spaces. Import takes any that ours accepts. */
  readonly signatures: Readonly<Record<string, string>>;
  /** Its one parameter repeats. */
  readonly variadic?: boolean;
  /** Enumeration arguments, which come before the values. */
  readonly enums?: readonly string[];
  /** A first argument of ours that the enumerations stand for. */
  readonly unit?: string;
  /** Options without which it may mean something else. */
  readonly options?: Readonly<Record<string, string>>;
  /** A last argument that ours may leave out. */
  readonly omitted?: Literal;
  /** Its result type, where that is not ours. */
  readonly returns?: SqlType;
}

type Extras = Omit<StandardFunction, 'name' | 'ours' | 'signatures'>;

const entry = (
  name: string,
  ours: string,
  signatures: StandardFunction['signatures'],
  extras?: Extras,
): StandardFunction => ({
  name,
  ours,
  signatures,
  ...extras,
});

const alike = (names: string, signatures: StandardFunction['signatures'], extras?: Extras): StandardFunction[] =>
  names.split(' ').map((name) => entry(name, name, signatures, extras));

const NUMBERS = { arithmetic: 'i16 i32 i64 fp32 fp64', arithmetic_decimal: 'dec' };
const INTEGER_PAIRS = 'i16_i16 i32_i32 i64_i64';
const NUMBER_PAIRS = { arithmetic: `${INTEGER_PAIRS} fp32_fp32 fp64_fp64`, arithmetic_decimal: 'dec_dec' };
const SHIFTED_TIMES = { datetime: 'pts_iday pts_iyear ptstz_iday' };
const DOUBLE = { arithmetic: 'fp64' };
const TWO_STRINGS = { string: 'str_str' };

const numeric = (): StandardFunction[] => [
  entry('add', '+', { ...NUMBER_PAIRS, ...SHIFTED_TIMES }),
  entry('subtract', '-', { ...NUMBER_PAIRS, ...SHIFTED_TIMES }),
  entry('multiply', '*', NUMBER_PAIRS),
  entry('divide', '/', NUMBER_PAIRS),
  entry('negate', '-', NUMBERS),
  ...['%', 'mod'].map((ours) => entry('modulus', ours, { arithmetic: INTEGER_PAIRS, arithmetic_decimal: 'dec_dec' })),
  ...['power', '^'].map((ours) => entry('power', ours, { arithmetic: 'fp64_fp64' })),
  ...['abs', '@'].map((ours) => entry('abs', ours, NUMBERS)),
  ...alike('sqrt exp sign sin cos tan asin acos atan radians degrees', DOUBLE),
  entry('atan2', 'atan2', { arithmetic: 'fp64_fp64' }),
  entry('bitwise_not', '~', { arithmetic: 'i16 i32 i64' }),
  entry('bitwise_and', '&', { arithmetic: INTEGER_PAIRS }),
  entry('bitwise_or', '|', { arithmetic: INTEGER_PAIRS }),
  entry('bitwise_xor', '#', { arithmetic: INTEGER_PAIRS }),
  entry('shift_left', '<<', { arithmetic: 'i32_i32 i64_i32' }),
  entry('shift_right', '>>', { arithmetic: 'i32_i32 i64_i32' }),
  ...alike('ln log10', { logarithmic: 'fp64' }),
  entry('log10', 'log', { logarithmic: 'fp64' }),
  ...alike('ceil floor', { rounding: 'fp64', rounding_decimal: 'dec' }),
  entry(
    'round',
    'round',
    { rounding_decimal: 'dec_i32' },
    { omitted: literal(0, INTEGER), options: { rounding: 'TIE_AWAY_FROM_ZERO' } },
  ),
  entry(
    'round',
    'trunc',
    { rounding_decimal: 'dec_i32' },
    { omitted: literal(0, INTEGER), options: { rounding: 'TRUNCATE' } },
  ),
  ...['least', 'greatest'].map((ours) => entry(`${ours}_skip_null`, ours, { comparison: 'any' }, { variadic: true })),
];

const textual = (): StandardFunction[] => [
  entry('concat', '||', { string: 'str' }, { variadic: true, options: { null_handling: 'ACCEPT_NULLS' } }),
  entry('concat', 'concat', { string: 'str' }, { variadic: true, options: { null_handling: 'IGNORE_NULLS' } }),
  entry('like', 'like', TWO_STRINGS, { options: { case_sensitivity: 'CASE_SENSITIVE' } }),
  entry('like', 'ilike', TWO_STRINGS, { options: { case_sensitivity: 'CASE_INSENSITIVE' } }),
  entry(
    'substring',
    'substring',
    { string: 'str_i32 str_i32_i32' },
    { options: { negative_start: 'LEFT_OF_BEGINNING' } },
  ),
  entry('starts_with', 'starts_with', TWO_STRINGS),
  entry('strpos', 'position', TWO_STRINGS, { returns: BIGINT }),
  entry('char_length', 'length', { string: 'str' }, { returns: BIGINT }),
  entry('octet_length', 'octet_length', { string: 'str' }, { returns: BIGINT }),
  entry('replace', 'replace', { string: 'str_str_str' }),
  entry('repeat', 'repeat', { string: 'str_i64' }),
  entry('trim', 'btrim', TWO_STRINGS, { omitted: literal(' ', TEXT) }),
  ...alike('ltrim rtrim', TWO_STRINGS, { omitted: literal(' ', TEXT) }),
  ...alike('lpad rpad', { string: 'str_i32_str' }, { omitted: literal(' ', TEXT) }),
  ...alike('left right', { string: 'str_i32' }),
  ...alike('lower upper initcap reverse', { string: 'str' }),
];

function extraction(unit: string, component: string, datetime: string): StandardFunction {
  const enums = datetime.startsWith('req_req') ? [component, 'ONE'] : [component];
  return entry('extract', 'extract', { datetime }, { unit, enums, returns: BIGINT });
}

const extractions = (): StandardFunction[] => [
  ...Object.entries({ year: 'YEAR', isoyear: 'ISO_YEAR' }).map(([unit, name]) =>
    extraction(unit, name, 'req_date req_pts'),
  ),
  ...Object.entries({ hour: 'HOUR', minute: 'MINUTE' }).map(([unit, name]) => extraction(unit, name, 'req_pts req_pt')),
  ...Object.entries({
    quarter: 'QUARTER',
    month: 'MONTH',
    day: 'DAY',
    doy: 'DAY_OF_YEAR',
    isodow: 'MONDAY_DAY_OF_WEEK',
    week: 'ISO_WEEK',
  }).map(([unit, name]) => extraction(unit, name, 'req_req_date req_req_pts')),
];

const spread = (name: string, ours: string): StandardFunction[] => [
  entry(name, `${ours}_samp`, { arithmetic: 'req_fp64' }, { enums: ['SAMPLE'] }),
  entry(name, `${ours}_pop`, { arithmetic: 'req_fp64' }, { enums: ['POPULATION'] }),
];

/** A `bigint` is summed, and any integer averaged, as a decimal: the standard's integer forms overflow or truncate. */
const overRows = (): StandardFunction[] => [
  entry('count', 'count', { aggregate_generic: ' any' }),
  entry('sum', 'sum', { arithmetic: 'i16 i32 fp64', arithmetic_decimal: 'dec' }),
  entry('avg', 'avg', { ...DOUBLE, arithmetic_decimal: 'dec' }),
  ...alike('min max', { ...NUMBERS, datetime: 'date pt pts ptstz' }),
  ...spread('std_dev', 'stddev'),
  ...spread('variance', 'var'),
  entry('corr', 'corr', { arithmetic: 'fp64_fp64' }),
  ...alike('bool_and bool_or', { boolean: 'bool' }),
  entry('string_agg', 'string_agg', TWO_STRINGS),
  ...alike('row_number rank dense_rank percent_rank cume_dist', { arithmetic: '' }),
  entry('ntile', 'ntile', { arithmetic: 'i32' }),
  ...alike('first_value last_value', { arithmetic: 'any' }),
  entry('nth_value', 'nth_value', { arithmetic: 'any_i32' }),
  ...alike('lead lag', { arithmetic: 'any any_i32 any_i32_any' }),
];

const lists = (): StandardFunction[] => [
  entry('transform', 'transform', { list: 'list_func' }),
  entry('cardinality', 'cardinality', { list: 'list' }, { returns: BIGINT }),
];

const standardFunctions = (): StandardFunction[] => [
  ...numeric(),
  ...textual(),
  ...extractions(),
  ...overRows(),
  ...lists(),
];

const indexes: Partial<Record<'name' | 'ours', ReadonlyMap<string, readonly StandardFunction[]>>> = {};

/** The functions with that standard name, or with that name of ours. */
export function standardFunctionsBy(key: 'name' | 'ours', name: string): readonly StandardFunction[] {
  return (indexes[key] ??= groupBy(standardFunctions(), (fn) => fn[key])).get(name) ?? [];
}
