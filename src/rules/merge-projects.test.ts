import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(mergeProjects, {
  ...SAMPLE,
  rewrites: {
    'a computed column that is read once': {
      sql: 'select x * 2 as y from (select a + 1 as x from t) d',
      shows: '(t.a + 1) * 2',
      hides: 'Project',
    },
    'a renamed column that is read twice': {
      sql: 'select x + x as y from (select a as x from t) d',
      shows: 't.a + t.a',
    },
    'a projection that only passes columns on': {
      sql: 'select d.id from (select id, a from t) d join u on d.a = u.a',
      hides: 'Project',
    },
    'a renamed column that a subquery reads': {
      sql: 'select (select max(c) from u where u.a = d.x) as m from (select a as x from t) d',
      hides: 'd.x',
    },
    'only the outer projection, above a call that is read twice': {
      sql: 'select x + x as y from (select udf(a) as x from t) d',
      shows: 'Result columns=[x + x AS y',
      evaluations: { udf: [5, 5] },
    },
    'only the outer projection, above a call that a lambda reads': {
      sql: 'select transform(array[1, 2, 3], e -> e + x) as y from (select udf(a) as x from t) d',
      evaluations: { udf: [5, 5] },
    },
    'a call that only one branch needs': {
      sql: 'select case when id = 1 then x end as y from (select id, udf(a) as x from t) d',
      evaluations: { udf: [5, 1] },
    },
  },
  leavesAlone: {
    'a projection below another operator': 'select udf(a) as x, random() as r from t order by x',
    'a volatile column': {
      sql: 'select random() as x from t',
    },
  },
});
