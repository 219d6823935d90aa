import { testRule } from '../../harness/vitest/rule-tester.js';
import { inferFilters } from './infer-filters.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { pushFilters } from './push-filters.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(inferFilters, {
  ...SAMPLE,
  after: [pruneColumns, mergeProjects, pushFilters],
  rewrites: {
    'a bound on one key bounds the other': {
      sql: 'select t.id from t join u on t.a = u.a where t.a > 2',
      shows: 'condition=[t.a = u.a, u.a > 2]',
    },
    'along a chain of joins, from its far end': {
      sql: 'select t.id from t join u on t.a = u.a join n on n.big = u.a where n.big in (2, 9)',
      shows: ['u.a IN (2, 9)', 't.a IN (2, 9)'],
    },
    'from a WHERE clause that has not been pushed': {
      sql: 'select t.id from t join u on t.a = u.a where u.a = 5',
      after: [],
      shows: 'condition=[t.a = u.a, t.a = 5]',
    },
    'out of a grouped subquery': {
      sql: 'select u.id from (select a as k from t where a < 5 group by a) g join u on u.a = g.k',
      shows: 'u.a < 5',
    },
    'to the padded side of a left join': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where t.a = 7',
      shows: 'condition=[t.a = u.a, u.a = 7]',
    },
    "each table's share of an OR": {
      sql: 'select t.id from t, u where (t.a = 2 and u.c = 40) or (t.a = 5 and u.c = 60)',
      shows: ['t.a = 2 OR t.a = 5', 'u.c = 40 OR u.c = 60'],
    },
    'a share of an OR, on through an equality above': {
      sql: 'select t.id from t join u on (t.a = 2 and u.c = 40) or (t.a = 5 and u.c = 60) join n on n.big = t.a',
      shows: 'n.big = 2 OR n.big = 5',
    },
    'only the table that every alternative restricts': {
      sql: 'select t.id from t, u where (t.a = 2 and u.c = 40) or t.b = 6',
      shows: ', t.a = 2 OR t.b = 6]',
    },
  },
  leavesAlone: {
    'a bound that both sides have': 'select t.id from t join u on t.a = u.a where t.a > 2 and u.a > 2',
    'from the padded side of a left join': 'select t.id from t left join u on t.a = u.a and u.a > 2',
    'through the condition of a left join below':
      'select t.id from t left join u on t.a = u.a and u.a = 5 join n on n.big = t.a',
    'a full join': 'select t.id from (select * from t where a > 2) t full join u on t.a = u.a',
    'a key that a rollup nulls':
      'select u.id from (select a from t where a > 2 group by rollup (a)) g join u on u.a = g.a',
    'a term that tells equal values apart': "select x.id from n x join n y on x.f = y.f where cast(x.f as text) = '0'",
    'a share that may fail': 'select t.id from t, u where (t.id = u.c and 8 / t.b > 1) or (t.a = 5 and u.c = 60)',
    "a share that calls a user's function":
      'select t.id from t, u where (udf(t.a) = 2 and t.b < u.c) or (udf(t.a) = 5 and t.b > u.c)',
  },
});
