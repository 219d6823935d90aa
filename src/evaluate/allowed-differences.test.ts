import { describe, expect, it } from 'vitest';
import { allowedDifferencesOf, type AllowedDifferences } from './allowed-differences.js';
import { bound, OPTIONS } from './testing/run-sql.js';

const allowed = async (sql: string): Promise<AllowedDifferences> => allowedDifferencesOf(await bound(sql), OPTIONS);

describe('allowedDifferencesOf', () => {
  it.each<[string, Partial<AllowedDifferences>]>([
    ['select id from t', { tieRuns: undefined, cutTies: [] }],
    ['select id from (select id from t order by id limit 9) d where id > 1', { tieRuns: undefined }],
    ['select id from t order by a', { tieRuns: [2, 1, 2, 1], cutTies: [] }],
    ['select id from t order by a limit 3', { tieRuns: [2, 1], cutTies: [] }],
    ['select id * 10 from t order by a limit 3 offset 1', { tieRuns: [1, 1, 1], cutTies: [['10'], ['60']] }],
    ['select id from t limit 4', { tieRuns: undefined, cutTies: [['5'], ['6']] }],
    ['select id from t order by random()', { tieRuns: undefined, byChance: true }],
    ['select id, sqrt(id), id::real, id / 3.0 from t', { inexactColumns: [1, 2], realColumns: [2] }],
    ['select distinct x from (values (1.0), (1.00)) v(x)', { inexactColumns: [0] }],
    ['select distinct x from (values (1.0), (2.00)) v(x)', { inexactColumns: [] }],
  ])('%s', async (sql, expected) => {
    expect(await allowed(sql)).toMatchObject({ ...expected, unfixed: undefined });
  });

  it.each([
    ['select random()', 'volatile'],
    ['select count(*) from t where random() < 0.0001', 'volatile'],
    ['select sum(id) from (select id from t limit 2) d', 'have no order'],
    ['select sum(id) from (select id, a from t order by a limit 1) d', 'rows that tie'],
    ['select sum(id) from (select id, a from t order by a offset 1) d', 'rows that tie'],
    ['select id, row_number() over (order by a) from t', 'row_number'],
    [
      'select d.id from (select id from t order by id limit 2) d left join t on t.id > d.id limit 2',
      'without ORDER BY',
    ],
    [
      'select row_number() over (order by x desc), row_number() over (order by x) from (values (1), (1)) v (x)',
      'row_number',
    ],
    ['select id, sum(b) over (order by a rows 1 preceding) from t', 'sum'],
    [`select string_agg(s, ',') from t`, 'string_agg'],
    ['select 6 / b from t limit 1', 'division by zero'],
  ])('leaves the rows of %s open', async (sql, reason) => {
    expect((await allowed(sql)).unfixed).toContain(reason);
  });

  it.each([
    'select count(*) from t where random() < 2',
    'select sum(id) from (select id from t limit 10) d',
    'select sum(id) from (select id, a from t order by a limit 3) d',
    'select sum(a) from (select a from t order by a limit 1) d',
    'select id, row_number() over (order by a, id), rank() over (order by a) from t',
    `select string_agg(s, ',' order by s) from t`,
  ])('fixes the rows of %s', async (sql) => {
    expect((await allowed(sql)).unfixed).toBeUndefined();
  });
});
