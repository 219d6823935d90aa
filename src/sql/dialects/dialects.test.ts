import { describe, expect, it } from 'vitest';
import { comparable, evaluated, fixture, openShop, type TextRows } from '../testing/shop.js';

describe('dialect spark', async () => {
  const shop = await openShop('spark');
  const recorded: Record<string, TextRows> = JSON.parse(fixture('spark-answers.json'));

  it.each(Object.entries(recorded))('gives the rows that Spark 4.1.2 gave: %s', (sql, rows) => {
    expect(comparable(sql, shop.rows(sql))).toEqual(comparable(sql, rows));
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

  it.each([
    ['7 / 2 = 3.5, 7 div 2, -7 div 2, 7 mod 4, mod(7, 4)', 't,3,-3,3,3'],
    ['1 / 0, 1 div 0, 1 % 0', ',,'],
    ['1 = 1 || 1 = 2 && 1 = 3, true xor true or true, true xor true and false', 't,t,t'],
    ['2 * 3 ^ 1, 1 | 2 + 1, ! 1 = 2, not 1 = 2', '4,3,f,t'],
    ["'a\\'b', \"a\"\"b\", 'a\\u0041', 'a' 'b'", 'a\'b,a"b,au0041,ab'],
    ["concat('a', null) is null, concat('a', 1), concat_ws('-', 'a', null, 'b')", 't,a1,a-b'],
    ["if(1, 'y', 'n'), if(0, 'y', 'n'), ifnull(null, 2), ifnull(1, 'x'), (1 < 2) + 1, 2 and 1", 'y,n,2,1,2,t'],
    ["'2' + 1, '1.5' * 2, 1 = '1.0', greatest(1, null) is null, least(3, 2)", '3,3,t,t,2'],
    [
      "substring('abc', 0), substring('abc', -2), substring('abc', -4), substring('abcd', -3, 2), substr('abc', 0, 2)",
      ',bc,,bc,',
    ],
    [
      "length('é'), char_length('é'), cast(123 as char(2)), convert(1.5, signed), trim(leading 'x' from 'xxa')",
      '2,1,12,2,a',
    ],
    [
      "date_add('2020-01-31', interval 1 month), date_sub(date '2020-03-01', interval 1 + 1 day)",
      '2020-02-29,2020-02-28',
    ],
    ["'2020-01-01' + interval 1 quarter, '2020-01-01' + interval 90 minute", '2020-04-01,2020-01-01 01:30:00'],
    ["datediff('2020-03-01 01:00:00', '2020-02-28'), year('2020-03-01') from dual", '2,2020'],
    ['sum(a > 1), round(std(b), 2) from t # a comment', '2,1.60'],
    ["a, sum(b) 'b' from t group by a order by sum(b) desc limit 1, 1", '1,4'],
    ['a from t order by a limit 1', ''],
    ['count(*) from t, u right join customers c on c.id = u.a', '30'],
    ['column_1 from (values row(1, 2)) v', '2'],
  ])('select %s', (list, row) => expect(shop.rows(`select ${list}`).map((cells) => cells.join())).toEqual([row]));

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
    ['select @total', '1:8: a session variable is not supported'],
    ['select a into x from t', '1:10: SELECT INTO is not supported'],
  ])('refuses %s', (sql, refusal) => expect(shop.refusal(sql)).toBe(refusal));
});
