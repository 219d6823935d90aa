import { expect, test } from 'vitest';
import { openRuleBench } from '../../harness/vitest/rule-bench.js';
import { testRule } from '../../harness/vitest/rule-tester.js';
import { inlineCtes } from './inline-ctes.js';
import { propagateEmptyRelations } from './propagate-empty-relations.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(inlineCtes, {
  ...SAMPLE,
  rewrites: {
    'a CTE read once': {
      sql: 'with w as (select a from t) select a from w',
      hides: ['Shared', 'Reference'],
    },
    'a CTE read twice, once in a subquery': {
      sql: 'with w as (select udf(a) as x from t) select x from w where x < (select max(x) from w)',
      hides: 'Shared',
      evaluations: { udf: [5, 10] },
    },
    'a chain': {
      sql: 'with v as (select a from t), w as (select x.a from v x join v y on x.a = y.a) select * from w p, w q',
      hides: 'Shared',
    },
    'a limit that is read once': {
      sql: 'with w as (select id from t order by a limit 1) select id from w',
      hides: 'Shared',
    },
    'a reader of a pinned CTE': {
      sql: 'with v as materialized (select a from t), w as (select a from v) select * from w p, w q',
      shows: 'defines=v',
      hides: 'defines=w',
    },
    'a pinned CTE whose reader has been optimized away': {
      sql: 'with v as materialized (select a from t), w as materialized (select a from v) select a from w where false',
      after: [propagateEmptyRelations],
      hides: 'Shared',
    },
  },
  leavesAlone: {
    MATERIALIZED: 'with w as materialized (select a from t) select a from w',
    'a volatile CTE, even read once': 'with w as (select random() as r from t) select r from w',
    'a limit over ties, read twice': 'with w as (select id from t order by a limit 1) select * from w p, w q',
    'row_number over ties, read twice':
      'with w as (select id, row_number() over (order by a) as n from t) select * from w p, w q',
    'a sum of floats, read twice':
      'with w as (select sum(f) as total from n) select * from w p join w q on p.total = q.total',
  },
});

function chain(length: number, link: (previous: string) => string): { sql: string } {
  const links = Array.from({ length }, (_, index) => `w${index + 1} as (${link(`w${index}`)})`);
  return { sql: `with w0 as (select a from t), ${links.join(', ')} select a from w${length}` };
}

test('refuses a chain that doubles at each link', async () => {
  const doubling = chain(40, (previous) => `select a from ${previous} union all select a from ${previous}`);
  await expect(openRuleBench(inlineCtes, SAMPLE)(doubling)).rejects.toThrow(/more than 50000 operators.*MATERIALIZED/);
});

test('cuts a chain that would nest too deeply', async () => {
  const { after, again } = await openRuleBench(
    inlineCtes,
    SAMPLE,
  )(chain(500, (previous) => `select a from ${previous}`));
  expect(after.query.shared).toHaveLength(2);
  expect(after.evaluate().rows).toHaveLength(5);
  expect(again.fired).toBe(false);
});
