import type { Literal } from '../plan/expressions.js';
import { literal } from '../plan/make-expr.js';
import { BIGINT, INTEGER, TEXT, type SqlType } from '../plan/types.js';

/** A function of the standard extensions that means what one of ours does. */
export interface StandardFunction {
  readonly name: string;
  readonly ours: readonly string[];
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

type Signatures = StandardFunction['signatures'];
type Extras = Omit<StandardFunction, 'name' | 'ours' | 'signatures'>;

/** `ours` lists the names that we know the function by. Import uses the first. */
const entry = (name: string, ours: string, signatures: Signatures, extras?: Extras): StandardFunction => ({
  name,
  ours: ours.split(' '),
  signatures,
  ...extras,
});

const alike = (names: string, signatures: Signatures, extras?: Extras): StandardFunction[] =>
  names.split(' ').map((name) => entry(name, name, signatures, extras));

const NUMBERS = { arithmetic: 'i16 i32 i64 fp32 fp64', arithmetic_decimal: 'dec' };
const INTEGER_PAIRS = 'i16_i16 i32_i32 i64_i64';
const NUMBER_PAIRS = { arithmetic: `${INTEGER_PAIRS} fp32_fp32 fp64_fp64`, arithmetic_decimal: 'dec_dec' };
const SHIFTED_TIMES = { datetime: 'pts_iday pts_iyear ptstz_iday' };
const DOUBLE = { arithmetic: 'fp64' };
const FRACTIONS = { rounding: 'fp64', rounding_decimal: 'dec' };
const ONE_STRING = { string: 'str' };
const TWO_STRINGS = { string: 'str_str' };

const numeric = (): StandardFunction[] => [
  entry('add', '+', { ...NUMBER_PAIRS, ...SHIFTED_TIMES }),
  entry('subtract', '-', { ...NUMBER_PAIRS, ...SHIFTED_TIMES }),
  entry('multiply', '*', NUMBER_PAIRS),
  entry('divide', '/', NUMBER_PAIRS),
  entry('negate', '-', NUMBERS),
  entry('modulus', '% mod', { arithmetic: INTEGER_PAIRS, arithmetic_decimal: 'dec_dec' }),
  entry('power', 'power pow ^', { arithmetic: 'fp64_fp64' }),
  entry('abs', 'abs @', NUMBERS),
  ...alike('sqrt exp sign sin cos tan asin acos atan radians degrees', DOUBLE),
  entry('atan2', 'atan2', { arithmetic: 'fp64_fp64' }),
  entry('bitwise_not', '~', { arithmetic: 'i16 i32 i64' }),
  entry('bitwise_and', '&', { arithmetic: INTEGER_PAIRS }),
  entry('bitwise_or', '|', { arithmetic: INTEGER_PAIRS }),
  entry('bitwise_xor', '#', { arithmetic: INTEGER_PAIRS }),
  entry('shift_left', '<<', { arithmetic: 'i32_i32 i64_i32' }),
  entry('shift_right', '>>', { arithmetic: 'i32_i32 i64_i32' }),
  entry('ln', 'ln', { logarithmic: 'fp64' }),
  entry('log10', 'log10 log', { logarithmic: 'fp64' }),
  entry('ceil', 'ceil ceiling', FRACTIONS),
  entry('floor', 'floor', FRACTIONS),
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
  entry('concat', '||', ONE_STRING, { variadic: true, options: { null_handling: 'ACCEPT_NULLS' } }),
  entry('concat', 'concat', ONE_STRING, { variadic: true, options: { null_handling: 'IGNORE_NULLS' } }),
  entry('like', 'like', TWO_STRINGS, { options: { case_sensitivity: 'CASE_SENSITIVE' } }),
  entry('like', 'ilike', TWO_STRINGS, { options: { case_sensitivity: 'CASE_INSENSITIVE' } }),
  entry(
    'substring',
    'substring substr',
    { string: 'str_i32 str_i32_i32' },
    { options: { negative_start: 'LEFT_OF_BEGINNING' } },
  ),
  entry('starts_with', 'starts_with', TWO_STRINGS),
  entry('strpos', 'position strpos instr', TWO_STRINGS, { returns: BIGINT }),
  entry('char_length', 'length char_length character_length', ONE_STRING, { returns: BIGINT }),
  entry('octet_length', 'octet_length', ONE_STRING, { returns: BIGINT }),
  entry('replace', 'replace', { string: 'str_str_str' }),
  entry('repeat', 'repeat', { string: 'str_i64' }),
  entry('trim', 'btrim trim', TWO_STRINGS, { omitted: literal(' ', TEXT) }),
  ...alike('ltrim rtrim', TWO_STRINGS, { omitted: literal(' ', TEXT) }),
  ...alike('lpad rpad', { string: 'str_i32_str' }, { omitted: literal(' ', TEXT) }),
  ...alike('left right', { string: 'str_i32' }),
  entry('lower', 'lower lcase', ONE_STRING),
  entry('upper', 'upper ucase', ONE_STRING),
  ...alike('initcap reverse', ONE_STRING),
];

const COUNTED = 'req_req_date req_req_pts';

/** Our unit, the standard's component and signatures, and our functions that extract that unit alone. */
const COMPONENTS: readonly (readonly [unit: string, component: string, signatures: string, shorthands?: string])[] = [
  ['year', 'YEAR', 'req_date req_pts', 'year'],
  ['isoyear', 'ISO_YEAR', 'req_date req_pts'],
  ['quarter', 'QUARTER', COUNTED, 'quarter'],
  ['month', 'MONTH', COUNTED, 'month'],
  ['week', 'ISO_WEEK', COUNTED],
  ['day', 'DAY', COUNTED, 'day dayofmonth'],
  ['doy', 'DAY_OF_YEAR', COUNTED],
  ['isodow', 'MONDAY_DAY_OF_WEEK', COUNTED],
  ['hour', 'HOUR', 'req_pts req_pt', 'hour'],
  ['minute', 'MINUTE', 'req_pts req_pt', 'minute'],
];

const extractions = (): StandardFunction[] =>
  COMPONENTS.flatMap(([unit, component, datetime, shorthands]) => {
    const extras = { enums: datetime === COUNTED ? [component, 'ONE'] : [component], returns: BIGINT };
    const general = entry('extract', 'extract date_part', { datetime }, { ...extras, unit });
    return shorthands ? [general, entry('extract', shorthands, { datetime }, extras)] : general;
  });

const spread = (name: string, sample: string, population: string): StandardFunction[] => [
  entry(name, sample, { arithmetic: 'req_fp64' }, { enums: ['SAMPLE'] }),
  entry(name, population, { arithmetic: 'req_fp64' }, { enums: ['POPULATION'] }),
];

/** A `bigint` is summed, and any integer averaged, as a decimal: the standard's integer forms overflow or truncate. */
const overRows = (): StandardFunction[] => [
  entry('count', 'count', { aggregate_generic: ' any' }),
  entry('sum', 'sum', { arithmetic: 'i16 i32 fp64', arithmetic_decimal: 'dec' }),
  entry('avg', 'avg', { ...DOUBLE, arithmetic_decimal: 'dec' }),
  ...alike('min max', { ...NUMBERS, datetime: 'date pt pts ptstz' }),
  ...spread('std_dev', 'stddev_samp stddev', 'stddev_pop'),
  ...spread('variance', 'var_samp variance', 'var_pop'),
  entry('corr', 'corr', { arithmetic: 'fp64_fp64' }),
  entry('bool_and', 'bool_and every', { boolean: 'bool' }),
  entry('bool_or', 'bool_or', { boolean: 'bool' }),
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

let table: readonly StandardFunction[] | undefined;

export const standardFunctionsNamed = (name: string): StandardFunction[] =>
  (table ??= standardFunctions()).filter((fn) => fn.name === name);

export const standardFunctionsFor = (ours: string): StandardFunction[] =>
  (table ??= standardFunctions()).filter((fn) => fn.ours.includes(ours));
