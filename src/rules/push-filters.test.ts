import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { pushFilters } from './push-filters.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(pushFilters, {
  ...SAMPLE,
  after: [pruneColumns, mergeProjects],
  rewrites: {
    'a With, to an input in which its value can be NULL': {
      sql: 'select x from (select id as x from t except select a from u) d where nullif(nullif(x + 1, 2) + x, 3) between 0 and 9 or x + 1 between 0 and 3',
      shows: 'With(v1 := u.a + 1,',
    },
    'to each side of an inner join, and into its condition': {
      sql: 'select t.id from t, u where t.b > 0 and t.a = u.a and u.c > 50',
      becomes: `
        Result columns=[t.id AS id: integer]
          Join type=inner condition=[t.a = u.a]
            Filter filter=[t.b > 0]
              Scan table=t columns=[id: integer, a: integer?, b: integer?]
            Filter filter=[u.c > 50]
              Scan table=u columns=[a: integer?, c: integer?]`,
    },
    'through several operators in one pass': {
      sql: 'select k from (select x as k, count(*) as n from (select t.a as x from t, u order by u.c) d group by x) g where k > 2',
      becomes: `
        Result columns=[t.a AS k: integer?]
          Aggregate keys=[t.a: integer?]
            Sort keys=[u.c]
              Join type=cross
                Filter filter=[t.a > 2]
                  Scan table=t columns=[a: integer?]
                Scan table=u columns=[c: integer?]`,
    },
    'to the preserved side of a left join only': {
      sql: 'select t.id from t left join u on t.a = u.a where t.b > 0 and u.c is null',
      becomes: `
        Result columns=[t.id AS id: integer]
          Filter filter=[u.c IS NULL]
            Join type=left condition=[t.a = u.a] columns=[t.id, t.b, u.c]
              Filter filter=[t.b > 0]
                Scan table=t columns=[id: integer, a: integer?, b: integer?]
              Scan table=u columns=[a: integer?, c: integer?]`,
    },
    'to the preserved side of a right join only': {
      sql: 'select t.id from t right join u on t.a = u.a where t.b is null and u.c > 0',
      becomes: `
        Result columns=[t.id AS id: integer?]
          Filter filter=[t.b IS NULL]
            Join type=right condition=[t.a = u.a] columns=[t.id, t.b, u.c]
              Scan table=t columns=[id: integer, a: integer?, b: integer?]
              Filter filter=[u.c > 0]
                Scan table=u columns=[a: integer?, c: integer?]`,
    },
    "out of a left join's condition, to the padded side only": {
      sql: 'select t.id, u.id from t left join u on t.a = u.a and t.b > 0 and u.c > 50',
      becomes: `
        Result columns=[t.id AS id: integer, u.id AS id: integer?]
          Join type=left condition=[t.a = u.a, t.b > 0] columns=[t.id, u.id]
            Scan table=t columns=[id: integer, a: integer?, b: integer?]
            Filter filter=[u.c > 50]
              Scan table=u columns=[id: integer, a: integer?, c: integer?]`,
    },
    'a guard, but not the division that it guards': {
      sql: 'select t.id from t, u where t.b <> 0 and t.a = u.a and 8 / t.b > 0',
      becomes: `
        Result columns=[t.id AS id: integer]
          Join type=inner condition=[t.a = u.a, 8 / t.b > 0]
            Filter filter=[t.b <> 0]
              Scan table=t columns=[id: integer, a: integer?, b: integer?]
            Scan table=u columns=[a: integer?]`,
    },
    'a division that only the join guards': {
      sql: 'select t.id from t, u where t.id = u.id and u.c is not null and 8 / t.b > 0',
      shows: 'condition=[t.id = u.id, 8 / t.b > 0]',
    },
    'a subquery on a shared subplan stays behind the join that guards it': {
      sql: `with w as materialized (select 8 / b as q from t)
        select t.id from t, u where t.id = u.c and t.a in (select q from w)`,
      shows: 'condition=[t.id = u.c, t.a IN subquery1]',
    },
    'the terms before a volatile one': {
      sql: 'select t.id from t, u where t.b > 0 and random() < 2 and u.c > 50',
      shows: 'filter=[random() < 2, u.c > 50]',
      evaluations: { random: [8, 8] },
    },
    'through a cheap computed column': {
      sql: 'select x from (select a + 1 as x from t) d where x > 3',
      shows: 'filter=[t.a + 1 > 3]',
    },
    'a key of every grouping set': {
      sql: 'select a, s, count(*) from t group by a, rollup (s) having a > 2 and s is null',
      becomes: `
        Result columns=[t.a AS a: integer?, t.s AS s: text?, count: bigint]
          Filter filter=[t.s IS NULL]
            Aggregate keys=[t.a: integer?, t.s: text?] sets=[(t.a, t.s), (t.a)] calls=[count(*) AS count: bigint]
              Filter filter=[t.a > 2]
                Scan table=t columns=[a: integer?, s: text?]`,
    },
    'a column that partitions every window': {
      sql: 'select id, n from (select id, a, b, count(*) over (partition by a) as n from t) d where a = 2 and b > 0',
      becomes: `
        Result columns=[t.id AS id: integer, n: bigint]
          Filter filter=[t.b > 0]
            Window calls=[count(*) OVER (PARTITION BY t.a) AS n: bigint]
              Filter filter=[t.a = 2]
                Scan table=t columns=[id: integer, a: integer?, b: integer?]`,
    },
    'into every input of a union': {
      sql: 'select a from (select a from t union all select c from u) d where a > 4',
      shows: ['filter=[t.a > 4]', 'filter=[u.c > 4]'],
    },
    'into both inputs of EXCEPT, with ids of their own': {
      sql: 'select a from (select a from t except select a from u) d where nullif(udf(a), 5) > 0',
      shows: ['udf(t.a)', 'udf(u.a)'],
    },
    'below unnest, for a column of its input': {
      sql: 'select x from (select id, unnest(array[a, b]) as x from t) d where id > 2 and x > 0',
      becomes: `
        Result columns=[x: integer?]
          Filter filter=[x > 0]
            Generate calls=[unnest(ARRAY[t.a, t.b]) AS x: integer?]
              Filter filter=[t.id > 2]
                Scan table=t columns=[id: integer, a: integer?, b: integer?]`,
    },
    'inside a subquery': {
      sql: 'select id from t where exists (select 1 from u, n where u.id = n.id and u.a = t.a)',
      shows: 'condition=[u.id = n.id]',
    },
  },
  leavesAlone: {
    'a limit': 'select id from (select id, a from t order by id limit 2) d where a > 2',
    'a full join': 'select t.id from t full join u on t.a = u.a and t.b > 0 where u.c is null',
    "a user's function that would run twice": 'select x from (select udf(a) as x from t) d where x > 2',
    'a projection with a volatile column': 'select r from (select id, random() as r from t) d where id > 2',
    'an aggregate with an empty grouping set': 'select count(*) from t having 1 = 0',
    'a key that some grouping set lacks':
      'select a, count(*) from t group by grouping sets ((a), (s)) having a is null',
    'a term that tells equal keys apart': "select f from n group by f having cast(f as text) = '0'",
    'a column that a window is only ordered by':
      'select n from (select id, sum(a) over (order by id) as n from t) d where id > 2',
    'a division whose guard cannot move': 'select b from t group by b having max(id) <> 2 and 8 / b > 0',
    'a division on rows that INTERSECT drops':
      'select b from (select b from t intersect select id from u) d where 8 / b > 0',
    'a correlated subquery above a join':
      'select t.id from t join u on t.a = u.a where exists (select 1 from n where n.big > t.b)',
  },
});
