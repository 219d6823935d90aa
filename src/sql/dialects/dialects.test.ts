import { describe, expect, it } from 'vitest';
import { comparable, evaluated, fixture, openShop, type TextRows } from '../testing/shop.js';

describe('dialect spark', async () => {
  const shop = await openShop('spark');
  const recorded: Record<string, TextRows> = JSON.parse(fixture('spark-answers.json'));

  it.each(Object.entries(recorded))('gives the rows that Spark 4.1.2 gave: %s', (sql, rows) => {
    expect(comparable(sql, shop.rows(sql))).toEqual(comparable(sql, rows));
  });

  it.each([
    ['select count(distinct a, b) from values (1, 2), (1, 2), (1, null), (null, 3), (2, 2) as v(a, b)', ['2']],
    ['select count_if(id > 1), median(id), percentile(id, 0.25) from range(4)', ['2', '1.5', '0.75']],
    [
      'select first(a), last(a), max_by(a, b), min_by(a, b) from values (null, 9), (2, 1), (3, null) as v(a, b)',
      [null, '3', null, '2'],
    ],
    [
      `select date_format('2021-03-04 15:06:07', "yyyy-MM-dd'T'HH:mm:ss"), date_format(date '2021-03-04', 'EEEE, d MMM yyyyMM')`,
      ['2021-03-04T15:06:07', 'Thursday, 4 Mar 202103'],
    ],
    [
      "select trunc('2021-05-14', 'MM'), trunc(date '2021-05-14', 'quarter'), trunc('2021-05-14', 'day')",
      ['2021-05-01', '2021-04-01', null],
    ],
    [
      "select int(2.7), string(1), unix_timestamp('1970-01-02 00:00:01'), nullifzero(0), zeroifnull(null), signum(-3), negative(2)",
      ['2', '1', '86401', null, '0', '-1', '-2'],
    ],
  ])('answers %s', (sql, row) => expect(shop.rows(sql)).toEqual([row]));

  it('lets an alias use those before it', () => {
    expect(shop.rows('select a + 1 as x, x * 2 as y, y + x as z from t where a = 3 order by z + 1')).toEqual([
      ['4', '8', '12'],
    ]);
  });

  it('keeps every digit', () => {
    const numbers = ['-9007199254740993', '0.1234567890123456789012'];
    expect(shop.rows(`select ${numbers.join()}`)).toEqual([numbers]);
  });

  it('ignores the case of names, and keeps it in the result', () => {
    expect(
      evaluated(shop.bind('SELECT A, t.B AS `Two Words`, Count(*) Total FROM T GROUP BY a, `two words`')).names,
    ).toEqual(['A', 'Two Words', 'Total']);
  });

  it('evaluates an argument once, however often a definition reads it', () => {
    expect(
      shop.rows('select count(*) from range(200) where pmod(cast(rand() * 100 as int) - 50, 7) not between 0 and 6'),
    ).toEqual([['0']]);
  });
});

describe('dialect mysql', async () => {
  const shop = await openShop('mysql');

  const recorded: Record<string, TextRows> = JSON.parse(fixture('mysql-answers.json'));
  const asDigit = (cell: string | null) => (cell === 't' ? '1' : cell === 'f' ? '0' : cell);

  it.each(Object.entries(recorded))('gives the rows that MySQL 9.6 gave: %s', (sql, rows) => {
    expect(
      comparable(
        sql,
        shop.rows(sql).map((row) => row.map(asDigit)),
      ),
    ).toEqual(comparable(sql, rows));
  });

  it('formats dates', () => {
    expect(shop.rows("select date_format('2021-03-04 15:06:07', '%W %e %M %Y, day %j at %T: 100%%')")).toEqual([
      ['Thursday 4 March 2021, day 063 at 15:06:07: 100%'],
    ]);
  });

  it('numbers question marks from the left', () => {
    expect(shop.rows('select ? - ?, :day', { 1: 5, 2: 3, day: 'Monday' })).toEqual([['2', 'Monday']]);
  });

  it.each([
    [
      'select joined + 1 from customers',
      '1:8: + on a date is not supported in dialect mysql: use an INTERVAL or datediff',
    ],
    [
      "select trim('ab' from name) from customers",
      '1:13: trimming anything but one literal character in dialect mysql is not supported',
    ],
    ['select a from t use index (i)', '1:17: USE INDEX is not supported'],
    ['select ~a from t', '1:9: operator ~ is not supported in dialect mysql'],
    ['select @total', '1:8: a session variable is not supported'],
    ['select a into x from t', '1:10: SELECT INTO is not supported'],
  ])('refuses %s', (sql, refusal) => expect(shop.refusal(sql)).toBe(refusal));
});
