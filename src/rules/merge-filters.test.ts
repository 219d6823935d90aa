import { testRule } from '../../harness/vitest/rule-tester.js';
import { foldConstants } from './fold-constants.js';
import { mergeFilters } from './merge-filters.js';
import { mergeProjects } from './merge-projects.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(mergeFilters, {
  ...SAMPLE,
  after: [mergeProjects],
  rewrites: {
    'the inner condition stays first, as a guard': {
      sql: 'select id from (select * from t where b <> 0) d where 8 / b > 0',
      shows: 'filter=[t.b <> 0, 8 / t.b > 0]',
    },
    'a guard that is NULL for the row that would fail': {
      sql: 'select id from (select * from t where nullif(b, 0) > 0) d where 8 / b > 0',
      shows: ', 8 / t.b > 0]',
    },
    'three filters': {
      sql: 'select id from (select * from (select * from t where a > 1) x where b > 0) y where id < 3',
      shows: 'filter=[t.a > 1, t.b > 0, t.id < 3]',
    },
    'a filter that has folded to TRUE': {
      sql: 'select id from t where 1 = 1',
      after: [foldConstants],
      hides: 'Filter',
    },
  },
  leavesAlone: {
    'a volatile inner condition': 'select id from (select * from t where random() < 2) d where a > 2',
    'filters with a limit between them': 'select id from (select * from t where a > 1 limit 2) d where b > 0',
  },
});
