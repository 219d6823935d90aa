const split = (lines: string): string[] =>
  lines
    .split(/\n|;;/)
    .map((line) => line.trim())
    .filter((line) => line !== '');

/** Expressions whose value, type and errors must be PostgreSQL's, by family. */
export const EXPRESSIONS: Readonly<Record<string, readonly string[]>> = {
  integers: split(`
    7 / 2 ;; -7 / 2 ;; -7 % 2 ;; 0 * -1 ;; -1 / 2 ;; 1 / 0 ;; 1 % 0 ;; mod(9, -4) ;; 2147483647 + 1 ;; 2147483647::bigint + 1
    32767::smallint + 1::smallint ;; 32767::smallint + 1 ;; 9007199254740991 + 2 ;; 9007199254740993 - 2 ;; 3037000500 * 3037000499
    9223372036854775807 + 1 ;; -9223372036854775807 - 1 ;; 9223372036854775807 / 10 ;; 9223372036854775807 % 10 ;; abs(-2147483647 - 1)
    - (5) ;; @ -3 ;; 1 + '2' ;; null + 1 ;; gcd(12, -18) ;; lcm(4, 6) ;; 12 & 10 ;; 12 | 3 ;; 12 # 10 ;; ~ 5 ;; 1 << 31 ;; 1::bigint << 40 ;; -8 >> 1`),
  decimals: split(`
    0.1 + 0.2 ;; 1.50 - 1.5 ;; 1.5 * 1.20 ;; 1 + 0.5 ;; 1.0 / 3 ;; 10.0 / 4 ;; 2 / 3.0 ;; 12345.678 / 0.003 ;; 0.0001 / 70000 ;; 0.0 / 5 ;; 1.0 / 0
    -5.5 % 2 ;; 99999999999999999999.99 + 0.01 ;; 123456789.123456789 * 987654321.987654321 ;; 1e3 ;; 1.5e-3 ;; -0.0 ;; 1.0 = 1.00
    round(2.5) ;; round(-2.5) ;; round(2.345, 2) ;; round(1234.5, -2) ;; round(5, 2) ;; round(7) ;; trunc(-2.79, 1) ;; trunc(2.7)
    ceil(-0.5) ;; ceiling(1.01) ;; floor(-1.5) ;; sign(-2.5) ;; sign(0) ;; abs(-1.50) ;; div(9.5, 2) ;; scale(1.230) ;; trim_scale(1.2300)
    sqrt(2.0) ;; sqrt(0.0004) ;; sqrt(123456789012.0) ;; sqrt(0.0) ;; sqrt(-1.0) ;; ln(2.0) ;; ln(1.0) ;; ln(1.05) ;; ln(0.00001) ;; ln(1e30) ;; ln(0.0)
    log(100.0) ;; log(12345.678) ;; log(2, 64) ;; log(1.0, 5.0) ;; log10(0.001) ;; exp(1.0) ;; exp(-10.5) ;; exp(40.0) ;; exp(0.0)
    power(2.0, 10) ;; power(1.5, 2.5) ;; power(10.0, -3) ;; power(10.0, 2) ;; power(-2.0, 3) ;; power(0.0, 0) ;; power(0.0, 2) ;; power(-8.0, 0.5) ;; 1.05 ^ 30 ;; power(0.0, -1)
    width_bucket(5.35, 0.024, 10.06, 5) ;; width_bucket(-1, 0, 10, 5) ;; width_bucket(10, 0, 10, 5) ;; width_bucket(3, 10, 0, 5) ;; width_bucket(1, 1, 1, 5)
    greatest(1, 2.5, null) ;; least(null, 3, 2) ;; greatest('a', 'B') ;; greatest(null::int, null)`),
  floats: split(`
    0.1::float8 + 0.2 ;; 1 / 3::float8 ;; 1::float8 / 0 ;; 1e308::float8 * 10 ;; 1e15::float8 ;; 123456789012345::float8 ;; 0.0001::float8 ;; 0.00001::float8 ;; - 0::float8
    0.1::real ;; 0.1::real + 0.2::real ;; 0.1::real + 1 ;; 1234567::real ;; 0.1::real = 0.1 ;; 'nan'::float8 > 1e300 ;; 'nan'::float8 = 'nan' ;; '-inf'::float8
    round(2.5::float8) ;; round(-3.5::float8) ;; sqrt(16) ;; sqrt(-1) ;; power(2, 10) ;; 2 ^ 0.5::float8 ;; ln(1) ;; log(1000) ;; exp(0) ;; exp(1000) ;; cbrt(27) ;; pi() ;; degrees(pi()) ;; cos(0) ;; asin(2)`),
  casts: split(`
    2.5::int ;; 2.5::float8::int ;; 3.5::float8::int ;; 3000000000::int ;; 70000::smallint ;; 'nan'::float8::int ;; true::int ;; 2::boolean ;; true::text ;; 'yes'::boolean ;; 'maybe'::text::boolean
    ' 12 '::int ;; '1.5'::text::int ;; '-0'::int ;; '99999999999'::text::int ;; 1.005::decimal(5, 2) ;; 999.995::decimal(5, 2) ;; 12::decimal(5, 2) ;; '.5'::decimal ;; 'x'::text::decimal
    0.1::float8::decimal ;; (1 / 3::float8)::decimal ;; 0.1::real::decimal ;; 1e20::float8::decimal ;; 1.50::text ;; 'abcdef'::varchar(3) ;; 'ab'::char(4) ;; 'ab'::char(4)::text ;; 'ab'::char(4) = 'ab  '
    '2024-02-29 13:14:15'::timestamp::date ;; '2024-02-29'::date::timestamp ;; '2024-02-29 13:14:15.5'::timestamp::time ;; '2024-01-01 10:00+02'::timestamptz ;; '2024-01-01T10:00:00Z'::timestamp
    '2023-02-29'::text::date ;; '2024-1-5'::date ;; '20240105'::date ;; 'Jan 5, 2024'::date ;; '5 January 2024'::date ;; '0044-03-15 BC'::date ;; '9999-12-31 23:59:59.999999'::timestamp ;; '1:05 pm'::time
    '{1, 2,NULL}'::int[] ;; '{"a b","",c,"x\\"y"}'::text[] ;; '{}'::int[] ;; array[1.5, 2.5]::int[] ;; '{1,'::text::int[]`),
  strings: split(`
    'a' || 'b' ;; 'a' || null ;; 'n' || 1.50 ;; true || 'x' ;; concat('a', null, 1, true) ;; concat_ws('-', 'a', null, 2) ;; concat_ws(null, 'a') ;; concat('a'::char(3), '|')
    substring('hello', 2, 3) ;; substr('hello', 0, 3) ;; substr('hello', -5, 3) ;; substring('hello' from 4) ;; substr('hello', 1, -1) ;; substr('a😀b', 2, 1) ;; overlay('hello' placing 'XY' from 2 for 3)
    left('hello', 2) ;; left('hello', -2) ;; right('hello', 2) ;; right('hello', -2) ;; right('hello', 0) ;; length('a😀é') ;; char_length('ab '::char(5)) ;; octet_length('é') ;; reverse('a😀b')
    upper('abé') ;; lower('ÀBC') ;; initcap('hello wORLD-x 1st') ;; trim('  a b ') ;; trim(leading 'xy' from 'xyaxy') ;; rtrim('axx', 'x') ;; btrim('xxx', 'x')
    lpad('ab', 5, 'xy') ;; rpad('ab', 4) ;; lpad('abc', 2) ;; lpad('ab', 5, '') ;; lpad('ab', -1) ;; replace('a.b.c', '.', '$&') ;; replace('abc', '', 'x') ;; translate('hello', 'elo', 'ip')
    position('l' in 'hello') ;; strpos('😀a', 'a') ;; strpos('a', 'z') ;; split_part('a,b,c', ',', 2) ;; split_part('a,b', ',', 5) ;; split_part('a,b', ',', -1) ;; split_part('a', ',', 0)
    repeat('ab', 3) ;; repeat('ab', -1) ;; starts_with('hello', 'he') ;; ascii('é') ;; ascii('') ;; chr(128512) ;; chr(0) ;; 'B' < 'a' ;; '😀' > '￮' ;; 'a' < 'a '`),
  'text formats': split(`
    md5('') ;; md5('é') ;; md5(repeat('a', 55)) ;; md5(repeat('a', 56)) ;; md5(repeat('ab', 100)) ;; bit_length('é') ;; num_nulls(1, null, 'a') ;; num_nonnulls(1, null, 'a')
    format('%s-%s %%', 1.50, null) ;; format('%2$s %1$s %s', 'a', 'b') ;; format('|%5s|%-5s|', 'a', 'b') ;; format('%L %L %L', 'it''s', null, 'a\\b') ;; format('%s') ;; format('%d', 1) ;; format(null, 1)
    to_char(1234.567, '9,999.99') ;; to_char(-12.5, '9,999.00') ;; to_char(0.5, '99.99') ;; to_char(0, '999') ;; to_char(0, '9.99') ;; to_char(7, '000') ;; to_char(7, '9099') ;; to_char(-7, '0000') ;; to_char(12345, '999.9')
    to_char(1234.5, 'FM999,999.00') ;; to_char(12, 'FM999.99') ;; to_char(0, 'FM9.99') ;; to_char(-0.5, 'FM990.909') ;; to_char(5, 'FM00') ;; to_char(-0.001, '9.99') ;; to_char(1234.5::float8, '9G999D9') ;; to_char(12.5, 'FM$990.0%') ;; to_char(12, '$9,999') ;; to_char(12345, '9,99')
    to_char(4567890123456789, '9,999,999,999,999,999') ;; power(1::float8, 'nan'::float8) ;; power(-1::float8, 'infinity'::float8)`),
  patterns: split(`
    'hello' like 'h%o' ;; 'hello' like '_e%' ;; 'hello' like '%l' ;; 'a.c' like 'a.c' ;; 'abc' like 'a.c' ;; '' like '%' ;; 'a' like 'a%a' ;; 'aa' like '%a%a' ;; '😀' like '_' ;; 'hello' not like 'H%' ;; 'hello' ilike 'H%'
    '50%' like '50\\%' ;; '50x' like '50\\%' ;; 'a_b' like 'a!_b' escape '!' ;; 'a\\b' like 'a\\b' escape '' ;; 'ab' like 'a\\' ;; 'ab'::char(4) like 'ab' ;; 'ab'::char(4) like 'ab%'
    repeat('a', 200) like repeat('%a', 30) || 'b' ;; 'abc' similar to '(a|x)_c%' ;; 'abc' similar to 'a.c' ;; 'a1' similar to '[a-z][0-9]+'
    'abc' ~ '^a.c$' ;; 'abc' ~* 'B' ;; 'abc' !~ 'z' ;; 'a 1' ~ '[[:alpha:]]\\s\\d' ;; 'a cat' ~ '\\mcat\\M' ;; 'a' ~ '(' ;; regexp_like('A', 'a', 'i')
    regexp_replace('a1b2', '\\d', '#') ;; regexp_replace('a1b2', '([a-z])(\\d)', '\\2\\1$\\&', 'g') ;; substring('ab12' from '[0-9]+') ;; substring('ab12' from 'a(.)') ;; substring('ab' from 'z')
    regexp_match('ab12', '([a-z]+)(x)?') ;; regexp_match('ab12', '[0-9]') ;; regexp_match('a', 'z') ;; regexp_split_to_array('a, b,c', '(,) ?') ;; regexp_split_to_array('abc', '') ;; regexp_split_to_array('', ',') ;; regexp_count('aXx', 'x')`),
  dates: split(`
    date '2024-02-28' + 2 ;; 2 + date '2024-02-28' ;; date '2024-03-01' - 1 ;; date '2024-03-01' - date '2023-03-01' ;; date '2024-03-01' - '2024-02-01' ;; date '1900-03-01' - 1 ;; date '2024-01-01' + time '10:00'
    date '2024-01-31' + interval '1 month' ;; date '2024-03-31' - interval '1 month 1 day' ;; timestamp '1969-12-31 23:00' + '90 minutes' ;; timestamp '2024-03-01' - timestamp '2024-01-01 12:00' ;; time '23:00' + interval '2 hours'
    timestamp '9999-12-31 23:59:59.999998' + interval '1 microsecond' ;; date '2024-01-01' < timestamp '2024-01-01 00:01' ;; now() ;; current_date ;; localtimestamp ;; now() at time zone 'utc'
    age(date '2024-03-01', date '2000-01-31') ;; age(timestamp '2020-01-15 10:00', timestamp '2023-06-10 08:00') ;; age(date '2000-06-15') ;; make_date(2024, 2, 29) ;; make_date(2023, 2, 29)
    make_time(1, 2, 3.5) ;; make_timestamp(2024, 1, 2, 3, 4, 5) ;; to_timestamp(86400.5) ;; date(timestamp '2024-01-02 03:04')
    date_bin('15 minutes', timestamp '2020-02-11 15:44', timestamp '2001-01-01') ;; date_bin('7 days', timestamp '1999-02-11', timestamp '2001-01-01') ;; date_bin('1 month', now(), now())`),
  intervals: split(`
    interval '1 year 14 months 3 days 04:05:06.5' ;; interval '-1 day 2 hours' ;; interval '1.5 months' ;; interval '1.5 years' ;; interval '2.5 weeks' ;; interval '3 days ago' ;; interval '90' ;; interval '0' ;; interval '1-2'
    interval 'P1Y2M3DT4H5M' ;; interval '3 04:05' ;; interval '-00:00:01' ;; interval '90' day ;; 'soon'::text::interval ;; interval '1 month' * 1.5 ;; 2 * interval '13 hours' ;; interval '1 month 1 day' / 7 ;; interval '1 day' / 0
    - interval '1 mon -1 day' ;; interval '1 day' = interval '24 hours' ;; interval '1 month' > interval '29 days' ;; interval '1 day' - interval '1 hour'`),
  'date fields': [
    ...[
      'year',
      'quarter',
      'month',
      'week',
      'day',
      'dow',
      'isodow',
      'doy',
      'isoyear',
      'decade',
      'century',
      'millennium',
      'epoch',
      'hour',
    ].flatMap((unit) => [
      `extract(${unit} from date '2021-01-03')`,
      `date_part('${unit}', timestamp '1968-12-30 13:14:15.25')`,
    ]),
    ...['year', 'month', 'day', 'hour', 'minute', 'second', 'milliseconds', 'microseconds', 'epoch'].map(
      (unit) => `extract(${unit} from interval '1 year 14 months 3 days 28:05:06.5')`,
    ),
    ...['century', 'decade', 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'fortnight'].map(
      (unit) => `date_trunc('${unit}', timestamp '1965-08-19 13:14:15.25')`,
    ),
    ...split(`
      date_trunc('month', date '2024-05-17') ;; date_part('year', date '2024-05-17') ;; extract(second from time '01:02:03.5')
      to_char(timestamp '2024-03-05 14:07:09.123', 'YYYY-MM-DD HH24:MI:SS.MS "Q"Q') ;; to_char(date '2024-03-05', 'Month FMMonth MON dy Day FMDD DDD D IW IYYY WW W YY') ;; to_char(timestamp '2024-03-05 00:07', 'HH12:MI am')
      extract(century from date '0100-12-31 BC') ;; extract(millennium from date '0001-12-31 BC') ;; extract(isoyear from date '2020-08-11 BC')
      to_char(timestamptz '2024-03-01 14:07:09.012', 'CC Y,YYY YYY Y IYY IY I IDDD RM rm J SSSS FF1 FF4 FMMS A.M. p.m. BC a.d. TZ tz TZH:TZM OF')
      to_char(timestamp '2024-03-22 14:07', 'FMDDth DDTH MMth YYYYth Y,YYYth TMMonth Dd YYYY-MM-DDTHH24 "a \\"D\\"" \\"x FM') ;; to_char(date '0044-03-15 BC', 'YYYY BC CC YY')
      to_timestamp('2011-12-18 11:38 P.M.', 'YYYY-MM-DD HH12:MI P.M.') ;; to_timestamp('2015-02-11 86000', 'YYYY-MM-DD SSSS') ;; to_timestamp('2018-11-02 12:34:56.1256', 'YYYY-MM-DD HH24:MI:SS.FF2')
      to_date('995-1116', 'YYY-MMDD') ;; to_date('20000-1116', 'YYYY-MMDD') ;; to_date('-44-02-01', 'YYYY-MM-DD') ;; to_date('2024 366', 'YYYY DDD') ;; to_date('2023 366', 'YYYY DDD') ;; to_date('1997 11 Jan', 'YYYY MM Mon')
      to_timestamp('2011$03!18 23_38_15', 'YYYY-MM-DD HH24:MI:SS') ;; to_timestamp('2024-03-05T02:07', 'YYYY-MM-DD"T"HH24:MI') ;; to_date('1985 week 12', 'YYYY "week" DD') ;; to_date('March 3rd,  2024', 'Month DDth, YYYY') ;; to_timestamp('15:50', 'HH:MI')
      to_date('05/03/2024', 'DD/MM/YYYY') ;; to_date('20240305', 'YYYYMMDD') ;; to_date('5 Mar 24', 'DD Mon YY') ;; to_date('2024-13-01', 'YYYY-MM-DD') ;; to_timestamp('2024-03-05 02:07 PM', 'YYYY-MM-DD HH12:MI AM')`),
  ],
  arrays: split(`
    array[1, 2.5, null] ;; array['a b', '', 'null'] ;; (array[1, 2])[2] ;; (array[1, 2])[3] ;; (array[1, 2])[0] ;; cardinality(array[1, null]) ;; array_length('{}'::int[], 1) ;; array_length(array[1], 1)
    1 = any(array[1, null]) ;; 2 = any(array[1, null]) ;; 2 = any('{1,3}') ;; null::int = any('{}'::int[]) ;; 2 > all(array[1, 0]) ;; 1.0 = any(array[1]) ;; array[1, 2] < array[1, 2, 0] ;; array[1, null] = array[1, null]
    array[1] || array[2] ;; array[1] || 2 ;; 0 || array[1] ;; array_append(null::int[], 1) ;; array_cat(array[1], null) ;; array[1, 2] @> array[2] ;; array[1] <@ array[2] ;; array[1, null] && array[null, 2]
    array_position(array['a', null], null) ;; array_position(array[1], 2) ;; array_to_string(array[1, null, 2], '-') ;; string_to_array('a,,b', ',') ;; string_to_array('', ',') ;; array_remove(array[1, null, 1], 1) ;; array_remove(array[1, null], null)`),
};

const NUMBERS =
  'from (values (1, 1.50, 0.5::float8, 1::bigint), (2, 2.25, 1.5, 2), (2, null, 4, 9007199254740993), (null, 10, null, 4)) v(i, d, f, big)';

/** Whole queries, whose rows must come in PostgreSQL's order. */
export const QUERIES: readonly string[] = [
  ...['count', 'sum', 'avg', 'min', 'max', 'var_samp', 'var_pop', 'stddev', 'stddev_pop'].flatMap((name) => [
    `select ${name}(i), ${name}(d), ${name}(f), ${name}(big), ${name}(distinct i) ${NUMBERS}`,
    `select ${name}(i), ${name}(f) ${NUMBERS} where i = 1`,
    `select ${name}(i), ${name}(f) ${NUMBERS} where false`,
  ]),
  `select corr(i, f), covar_pop(i, f), covar_samp(i, f), regr_slope(i, f), regr_intercept(i, f) ${NUMBERS} where big < 3`,
  ...['big < 3', 'false'].map(
    (where) =>
      `select ${['r2', 'avgx', 'avgy', 'sxx', 'syy', 'sxy', 'count'].map((name) => `regr_${name}(i, f)`)} ${NUMBERS} where ${where}`,
  ),
  'select var_pop(x::float8) from (values (100000003), (100000004), (100000006), (100000007)) v(x)',
  "select var_pop('infinity'::float8), var_samp('infinity'::float8)",
  `select sum(i * interval '1 day'), avg(i * interval '1 day'), bool_and(i > 1), bool_or(i > 1), every(i > 0) ${NUMBERS}`,
  `select string_agg(s, ',' order by id desc), array_agg(a order by id), array_agg(distinct a), min(s), sum(a) filter (where b > 1) from t`,
  ...['row_number()', 'ntile(4)', 'lag(b)', 'lead(b, 2, -1)', 'first_value(b)', 'last_value(b)', 'nth_value(b, 2)'].map(
    (call) =>
      `select id, ${call} over (order by a, id), ${call} over (partition by s order by id desc) from t order by id`,
  ),
  ...['rank()', 'dense_rank()', 'percent_rank()', 'cume_dist()', 'sum(b)', 'count(*) filter (where b > 1)'].map(
    (call) =>
      `select id, ${call} over (order by a desc), ${call} over (partition by s), ${call} over () from t order by id`,
  ),
  ...['rows', 'range', 'groups'].flatMap((unit) =>
    [
      '1 preceding and 1 following',
      'current row and unbounded following',
      'unbounded preceding and 1 preceding',
      '1 following and 2 following',
      '1 following and unbounded following',
      '2 preceding and 1 preceding',
      'current row and current row',
    ].flatMap((frame) =>
      ['a', 'a desc', 'a nulls first'].map((key) => {
        const window = `(order by ${key}${unit === 'rows' ? ', id' : ''} ${unit} between ${frame})`;
        return `select id, sum(b) over w, count(*) over w, min(s) over w from t window w as ${window} order by id`;
      }),
    ),
  ),
  `select id, count(*) over (order by date '2024-01-01' + b range between interval '1 day' preceding and current row) from t order by id`,
  'select * from generate_series(1, 10, 4)',
  'select * from generate_series(3, 1, -1)',
  'select * from generate_series(3, 1)',
  'select * from generate_series(1, 2, 0)',
  'select * from generate_series(0.5, 2)',
  `select * from generate_series(date '2024-01-31', date '2024-04-01', interval '1 month')`,
  `select * from regexp_split_to_table('a b  c', ' +')`,
  'select bit_and(a), bit_or(a), bit_or(id * 4294967296) from t',
  'select any_value(a) from t where id in (4, 5)',
  'select unnest(array[1, null]), generate_series(1, 3)',
  ...['inner', 'left', 'right', 'full'].flatMap((type) =>
    ['t.a = u.a', 't.a = u.a and t.b < u.id', 't.a + 1 = u.id and u.a = t.a', 't.a * 1.0 = u.a * 1.00'].map(
      (condition) => `select t.id, u.id from t ${type} join u on ${condition} order by 1, 2`,
    ),
  ),
  'select t.id, u.id from t join u on t.a is not distinct from u.a order by 1, 2',
  'select id, x from t left join nothing on a = x order by 1',
  'select id, x from nothing full join t on a = x order by 1',
  ...['union', 'union all', 'intersect', 'intersect all', 'except', 'except all'].map(
    (op) => `select a from t ${op} select a from u ${op} select b from t where id > 3 order by 1`,
  ),
  'select a, s, grouping(a, s), count(*) from t group by cube (a, s) order by 3, 1, 2',
  'select x, count(*) from nothing group by grouping sets ((x), (), ())',
  'select count(*) from (select distinct * from (values (1.0), (1.00), (1e20), (100000000000000000000.0), (0.1)) v) d',
  'select id, a in (select a from u), a not in (select id from u), a in (select x from nothing), b > all (select id from u where id < 3) from t order by 1',
  'select id, (a, b) in (select a, id from u), a in (select u.a from u where u.id >= t.id), a in (1, b, null), a in (2, 3) from t order by 1',
  'select id, (select max(c) from u where u.a = t.a), exists (select from u where u.a = t.b) from t order by 1',
  'select (select id from u where u.a = t.a) from t',
  'with w as materialized (select id, a from t) select p.id, q.id from w p join w q on p.a = q.id order by 1 limit 3 offset 1',
];
