import { testRule } from '../../harness/vitest/rule-tester.js';
import { removeRedundantSorts } from './remove-redundant-sorts.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(removeRedundantSorts, {
  ...SAMPLE,
  rewrites: {
    'below a join': {
      sql: 'select d.id from (select id, a from t order by b) d join u on d.a = u.a',
      hides: 'Sort',
    },
    'below a filter and an aggregate': {
      sql: 'select sum(a) from (select a from t order by b) d where a > 2',
      hides: 'Sort',
    },
    'below another sort': {
      sql: 'select id from (select id from t order by b) d order by id',
      shows: 'keys=[t.id]',
      hides: 'keys=[t.b]',
    },
  },
  leavesAlone: {
    'the order of the result': 'select id from (select id from t order by b) d where id > 1',
    'a sort that a limit picks rows by': 'select sum(a) from (select a from t order by id limit 2) d',
    'an aggregate that depends on the order': "select string_agg(s, ',') from (select s from t order by id desc) d",
    'a window': 'select row_number() over () from (select id from t order by b) d',
  },
});
