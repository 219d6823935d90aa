import { describe, expect, it } from 'vitest';
import { comparable, evaluated, fixture, openShop, type TextRows } from '../testing/shop.js';

describe('dialect spark', async () => {
  const shop = await openShop('spark');
  const recorded: Record<string, TextRows> = JSON.parse(fixture('spark-answers.json'));

  it.each(Object.entries(recorded))('gives the rows that Spark 4.1.2 gave: %s', (sql, rows) => {
    expect(comparable(sql, shop.rows(sql))).toEqual(comparable(sql, rows));
  });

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
