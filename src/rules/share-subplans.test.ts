import { testRule } from '../../harness/vitest/rule-tester.js';
import { shareSettledSubplans, shareSubplans } from './share-subplans.js';
import { SAMPLE } from './testing/sample-tables.js';

const TOTALS = 'select a, sum(b) as total from t group by a';
const once = (sql) => ({ sql, shows: 'Shared defines=', evaluations: { sum: [10, 5] } });

testRule(shareSubplans, {
  ...SAMPLE,
  rewrites: {
    'a CTE that is read twice': `with c as (${TOTALS}) select x.a from c x join c y on x.total = y.total`,
    'a derived table that is written twice': once(
      `select x.a from (${TOTALS}) x join (${TOTALS}) y on x.total = y.total`,
    ),
    'a CTE that crosses its rows with one row': {
      sql: 'with c as (select id, top from t, (select max(c) as top from u) m) select x.top from c x join c y on x.id = y.id',
      shows: 'Shared defines=c',
    },
    'only the input of a select list that may fail': {
      sql: 'select x.q, y.q from (select b, 10 / b as q from t where b <> 0) x, (select b, 10 / b as q from t where b <> 0) y',
      shows: 'Shared defines=shared_t',
      evaluations: { '/': [6, 6], '<>': [10, 5] },
    },
    'twins under other aliases': once('select sum(p.b) from t p union all select sum(q.b) from t q'),
    'a scalar subquery that is written twice': once('select (select sum(b) from t), (select sum(b) from t) + 1'),
    'two CTEs with one body': once(
      `with c as (${TOTALS}), d as (${TOTALS}) select c.a from c, d where c.total < d.total`,
    ),
    'twins inside twins': {
      sql: `select max(total) from (${TOTALS}) x union all select max(total) from (${TOTALS}) y union all select total from (${TOTALS}) z`,
      evaluations: { sum: [15, 5], max: [8, 4] },
    },
    'a join of two copies of one table, read through different columns': {
      sql: `select x.id from u x join u y on x.a = y.a where x.id < y.id
            union all select y.id from u x join u y on x.a = y.a where x.id < y.id`,
      shows: 'Shared defines=shared_u',
    },
    'the uncorrelated part of a correlated subquery': once(
      `select (select count(*) from (${TOTALS}) x where x.a = u.a), (select max(total) from (${TOTALS}) y where y.a < u.a) from u where id = 1`,
    ),
  },
  leavesAlone: {
    'a CTE that is read once': `with c as (${TOTALS}) select * from c`,
    'a self-join of a table': 'select x.id from t x join t y on x.a = y.b',
    'volatile twins': 'select random() from t union all select random() from t',
    'different tables': 'select max(a) from t union all select max(a) from u',
    'filters on different columns': 'select id from t where a > 2 union all select id from t where b > 2',
    'correlated twins':
      'select (select max(c) from u where u.a = t.a), (select max(c) from u where u.a = t.a) + 1 from t',
    'constants, which cost nothing': 'with c as (select 1 as x) select * from c p, c q',
    'a cross product that its readers make a join':
      'with c as (select t.a as x, u.a as y, b, c from t, u) select b from c where x = y union all select c from c where b = c',
  },
});

testRule(shareSettledSubplans, {
  ...SAMPLE,
  rewrites: {
    'a join that is written twice': {
      sql: 'select b from t join u on t.a = u.a union all select c from t join u on t.a = u.a',
      shows: 'Shared defines=shared_t',
    },
  },
});
