import { testRule } from '../../harness/vitest/rule-tester.js';
import { foldConstants } from './fold-constants.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(foldConstants, {
  ...SAMPLE,
  rewrites: {
    'nested arithmetic': { sql: 'select id from t where a > 1 + 2 * 3', shows: 't.a > 7' },
    'exact decimals': { sql: 'select 0.1 + 0.2 = 0.3 as x from t', shows: 'TRUE AS x' },
    dates: { sql: "select date '2024-02-28' + 2 as x from t", shows: "date '2024-03-01' AS x" },
    'an IN list of constants with a NULL': { sql: 'select 3 in (1, null) as x from t', shows: 'NULL AS x' },
    'a strict function of NULL': { sql: 'select a + null as x from t', shows: 'NULL AS x: integer?' },
    'a comparison with NULL': { sql: 'select id from t where a = null', shows: 'filter=[NULL]' },
    'around an error in a branch that is not taken': {
      sql: 'select case when id > 9 then 1 / (2 - 2) else 0 end from t',
      shows: 'THEN 1 / 0',
    },
    'inside a subquery': { sql: 'select (select max(c) + (1 + 1) from u) from t', shows: ' + 2' },
  },
  leavesAlone: {
    'a volatile function': 'select random() from t',
    'the time': 'select now() from t',
    "a user's function": 'select udf(1), udf(null) from t',
    'IS DISTINCT FROM NULL': 'select a is distinct from null from t',
    'a function that takes NULLs': 'select concat(s, null) from t',
    'a text too long to print': "select repeat('x', 5000) from t",
  },
});
