import { testRule } from '../../harness/vitest/rule-tester.js';
import { inlineCtes } from './inline-ctes.js';
import { mergeProjects } from './merge-projects.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(mergeProjects, {
  ...SAMPLE,
  rewrites: {
    'a computed column that is read once': {
      sql: 'select x * 2 as y from (select a + 1 as x from t) d',
      shows: 'Project columns=[(t.a + 1) * 2 AS y',
      hides: 'AS x',
    },
    'a renamed column that is read twice': {
      sql: 'with d as (select a as x from t) select x + x as y from d',
      after: [inlineCtes],
      shows: 't.a + t.a',
    },
    'a projection that only passes columns on': {
      sql: 'select d.id from (select id, a from t) d join u on d.a = u.a',
      hides: 'Project',
    },
    'a renamed column that a subquery reads': {
      sql: 'with d as (select a as x from t) select (select max(c) from u where u.a = d.x) as m from d',
      after: [inlineCtes],
      hides: 'd.x',
    },
    'a renaming under the result': {
      sql: 'with d as (select a from t) select a from d',
      after: [inlineCtes],
      hides: 'Project',
    },
    'a call that only one branch needs': {
      sql: 'select case when id = 1 then x end as y from (select id, udf(a) as x from t) d',
      evaluations: { udf: [5, 1] },
    },
  },
  leavesAlone: {
    'a computed column that is read twice': 'select x + x from (select udf(a) as x from t) d',
    'a computed column that a lambda reads':
      'select transform(array[1, 2], e -> e + x) from (select udf(a) as x from t) d',
    'a computed column that a subquery reads':
      'select (select u.c + x from u where u.id = 1) from (select udf(a) as x from t) d',
    'a volatile column': 'select case when id = 1 then x end from (select id, random() as x from t) d',
    'the computed columns of the result': 'select a + 1 from t',
  },
});
