import { testRule } from '../../harness/vitest/rule-tester.js';
import { pruneColumns } from './prune-columns.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(pruneColumns, {
  ...SAMPLE,
  rewrites: {
    "scans, and a join's output": {
      sql: 'select t.s from t join u on t.a = u.a',
      becomes: `
        Result columns=[t.s AS s: text?]
          Project columns=[t.s]
            Join type=inner condition=[t.a = u.a] columns=[t.s]
              Scan table=t columns=[a: integer?, s: text?]
              Scan table=u columns=[a: integer?]`,
    },
    'a scan of which nothing is read': {
      sql: 'select count(*) from t',
      hides: 'id',
    },
    'a computed column': {
      sql: 'select id from (select id, udf(a) as x from t) d',
      evaluations: { udf: [5, 0] },
    },
    "an aggregate's call, but not its key": {
      sql: 'select n from (select a, count(*) as n, sum(b) as total from t group by a) g',
      shows: 'keys=[t.a',
      hides: 'sum',
    },
    'every call of a global aggregate': {
      sql: 'select 1 from (select max(a) from t) g',
      shows: 'Aggregate',
      hides: 'max',
    },
    'a window that is left with no call': {
      sql: 'select id from (select id, rank() over (order by a) from t) d',
      hides: 'Window',
    },
    'UNION ALL': {
      sql: 'select a from (select a, b from t union all select a, c from u) d',
      hides: ['b: ', 'c: '],
    },
    VALUES: {
      sql: "select x from (values (1, 'p'), (2, 'q')) v (x, y)",
      hides: "'p'",
    },
    'a subquery, and the outer columns that it no longer reads': {
      sql: 'select id from t where exists (select t.s from u where u.a = t.a)',
      hides: ['s: ', 'c: '],
    },
    'a shared subplan, to what its readers need between them': {
      sql: 'with w as materialized (select * from t) select x.a, y.b from w x, w y',
      shows: 'Scan table=t columns=[a: integer?, b: integer?]',
    },
    'a shared subplan of which nothing is read': {
      sql: 'with w as materialized (select * from t) select count(*) from w',
      hides: 'integer',
    },
  },
  leavesAlone: {
    'the columns that UNION compares': 'select id from (select * from u union select * from u) d',
    'a volatile column': 'select id, a, c from (select *, random() from u) d',
    'a generator that only multiplies rows': {
      sql: 'select id, a, c from (select *, unnest(array[1, 2]) from u) d',
      after: [pruneColumns],
    },
  },
});
