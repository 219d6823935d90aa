import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { pushFilters } from './push-filters.js';
import { pushFiltersIntoShared } from './push-filters-into-shared.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(pushFiltersIntoShared, {
  ...SAMPLE,
  after: [pruneColumns, mergeProjects, pushFilters],
  rewrites: {
    "the OR of two readers' filters, each of which stays": {
      sql: 'with w as materialized (select id, a, b from t) select x.id, y.id from w x, w y where x.a < 3 and y.a > 5',
      becomes: `
        Result columns=[x.id AS id: integer, y.id AS id: integer]
          Shared defines=w
            Filter filter=[t.a < 3 OR t.a > 5]
              Scan table=t columns=[id: integer, a: integer?]
          Join type=cross columns=[x.id, y.id]
            Filter filter=[x.a < 3]
              Reference reads=w columns=[t.id AS x.id: integer, t.a AS x.a: integer?]
            Filter filter=[y.a > 5]
              Reference reads=w columns=[t.id AS y.id: integer, t.a AS y.a: integer?]`,
    },
    'the same filter twice': {
      sql: 'with w as materialized (select id, a, b from t) select x.id from w x, w y where x.a > 2 and y.a > 2',
      shows: 'filter=[t.a > 2]',
    },
    'what the OR says of one column': {
      sql: 'with w as materialized (select id, a, b from t) select x.id from w x, w y where x.a = 2 and x.b > 0 and y.a = 5',
      shows: 'filter=[t.a = 2 OR t.a = 5, ',
    },
    'only the terms that cannot fail': {
      sql: 'with w as materialized (select id, a, b from t) select id from w where b <> 0 and 8 / b > 0',
      shows: 'filter=[t.b <> 0]',
    },
    'down a chain of definitions': {
      sql: 'with w as materialized (select id, a, b from t), v as materialized (select * from w) select id from v where a > 2',
      shows: 'filter=[t.a > 2]',
    },
  },
  leavesAlone: {
    'one reader without a filter':
      'with w as materialized (select id, a, b from t) select x.id from w x, w y where x.a < 3',
    'a reader in a subquery without a filter':
      'with w as materialized (select id, a, b from t) select id from w where a < 3 and b < (select max(b) from w)',
    'a filter on an outer column':
      'with w as materialized (select id, a, b from t) select (select max(b) from w where w.a = u.a) from u',
    'a filter behind a volatile term':
      'with w as materialized (select id, a, b from t) select id from w where random() < 2 and a > 2',
    "a filter that calls a user's function":
      'with w as materialized (select id, a, b from t) select id from w where udf(a) > 2',
  },
});
