import { testRule } from '../../harness/vitest/rule-tester.js';
import { pruneDuplicateColumns } from './prune-duplicate-columns.js';
import { SAMPLE } from './testing/sample-tables.js';

const JOIN = 't join u on t.a = u.a';
const sums = (sql, without, withRule) => ({ sql, evaluations: { sum: [without, withRule] } });

testRule(pruneDuplicateColumns, {
  ...SAMPLE,
  rewrites: {
    'sums of two join keys': sums(`select sum(t.a), sum(u.a) from ${JOIN}`, 8, 4),
    "a join's output list": {
      yaml: 'plan: { join: { condition: t.b < u.c, output: [0, 0], left: { scan: t }, right: { scan: u } } }',
      shows: 'condition=[t.b < u.c] columns=[t.id]',
    },
    'keys, but only above the join': {
      sql: `select t.a * 2, u.a from ${JOIN}`,
      shows: ['condition=[t.a = u.a]', 't.a AS a'],
    },
    'keys through two joins': sums(`select sum(t.a), sum(u.a), sum(w.a) from ${JOIN} join u w on w.a = u.a`, 18, 6),
    'keys, keeping the one that is not null': {
      sql: 'select t.a, u.id + 1 from t join u on t.a = u.id',
      shows: 'u.id AS a: integer,',
    },
    'equal expressions': { sql: 'select udf(a) as x, udf(a) as y from t', evaluations: { udf: [10, 5] } },
    'grouping keys': {
      sql: `select t.a, u.a, grouping(u.a) from ${JOIN} group by t.a, u.a`,
      shows: 'keys=[t.a: integer?]',
    },
    'window calls': { sql: `select max(t.a) over (), max(u.a) over () from ${JOIN}`, hides: 'max(u.a)' },
    'sort keys': { sql: `select t.id from ${JOIN} order by u.a, t.a, t.id`, shows: 'keys=[t.a, t.id]' },
    'a correlated subquery': {
      sql: `select (select count(*) from n where big = u.a) from ${JOIN}`,
      shows: 'outer(t.a)',
    },
    "a subquery's own output": `select id from n where big in (select u.a from ${JOIN})`,
    'a With definition': { sql: `select udf(u.a) between 1 and 3 from ${JOIN}`, hides: 'u.a AS bigint' },
    'a union whose inputs all have the duplicate': sums(
      `select sum(x), sum(y) from (select t.a x, u.a y from ${JOIN} union all select c, c from u) d`,
      16,
      8,
    ),
    'a shared subplan, for all its readers': sums(
      `with c as materialized (select t.a x, u.a y from ${JOIN}) select sum(x), sum(y) from c union all select sum(y), sum(x) from c`,
      16,
      8,
    ),
    'a materialized view, whose columns a Project keeps apart': {
      sql: `create materialized view v as select t.a as x, u.a as y from ${JOIN}`,
      shows: ['columns=[t.a AS x: integer?, y: integer?]', 't.a AS y: integer?'],
    },
    "a materialized view's key, which reuses an equal column": {
      yaml: `plan: { materialized-view: { name: v, columns: [t.a], key: [u.a], input: { join: { condition: t.a = u.a, left: { scan: t }, right: { scan: u } } } } }`,
      shows: 'key=[t.a]',
      hides: 'hidden',
    },
    'inputs of ROLLUP, but not its keys': {
      sql: `select t.a, u.a, count(*) from ${JOIN} group by rollup (t.a, u.a)`,
      shows: 'keys=[t.a: integer?, t.a AS u.a: integer?]',
    },
    'calls, but not those that differ in DISTINCT or FILTER': {
      sql: `select sum(t.a), sum(distinct u.a), sum(u.a) filter (where c > 40) from ${JOIN}`,
      shows: ['sum(t.a) AS', 'sum(DISTINCT t.a)', 'sum(t.a) FILTER'],
    },
  },
  leavesAlone: {
    'the keys of an outer join': 'select t.a, u.a from t left join u on t.a = u.a',
    'keys of different types': 'select t.a, big from t join n on t.a = big',
    'float keys': 'select x.f, y.f from n x join n y on x.f = y.f',
    'interval keys': 'select x.span, y.span from n x join n y on x.span = y.span',
    'decimal keys of different scales': 'select x.cents, y.mills from n x join n y on x.cents = y.mills',
    'an equality under OR': 'select t.a, u.a from t join u on t.a = u.a or b = 0',
    'volatile calls': 'select random(), random() from t',
    'equal constants across an outer join':
      'select p, q from (select 1 as p, a from t) x left join (select 1 as q, a from u) y on x.a = y.a',
    'a union of which one input has no duplicate': 'select a, a from t union all select a, c from u',
    'calls that differ in order': "select string_agg(s, ',' order by id), string_agg(s, ',' order by id desc) from t",
  },
});
