import { testRule } from '../../harness/vitest/rule-tester.js';
import { eliminateCommonSubexpressions } from './eliminate-common-subexpressions.js';
import { SAMPLE } from './testing/sample-tables.js';

const calls = (sql, without, withRule) => ({ sql, evaluations: { udf: [without, withRule] } });

testRule(eliminateCommonSubexpressions, {
  ...SAMPLE,
  rewrites: {
    'a repeat in one expression': { ...calls('select udf(id) + udf(id) from t', 10, 5), shows: 'common + common' },
    'a repeat across columns': calls('select udf(id) + 1, udf(id) * 2, s from t', 10, 5),
    'a repeat inside a repeat': calls('select udf(udf(id)) + 1, udf(udf(id)) + 2, udf(id) + 3 from t', 25, 10),
    'what every branch shares': calls(
      'select case when id < 3 then udf(id) + udf(id) else udf(id) * udf(id) end from t',
      10,
      5,
    ),
    'the first condition, for its branch too': calls('select case when udf(id) > 3 then udf(id) end from t', 7, 5),
    "aggregates' arguments": calls('select s, sum(udf(id)), max(udf(id) + 1) from t group by s', 10, 5),
    'a filter': { ...calls('select id from t where udf(id) > 1 and udf(id) < 4', 9, 5), shows: 'With(' },
    'a correlated subquery': 'select (select sum((c + t.b) * (c + t.b)) from u) from t',
  },
  leavesAlone: {
    'a repeat inside one branch': 'select case when id < 3 then udf(id) + udf(id) else 0 end from t',
    'a guarded division in two columns':
      'select case when b <> 0 then 8 / b end, case when b > 0 then 8 / b + 1 end from t',
    'what every THEN has but ELSE lacks': 'select case when b > 0 then 8 / b + 1 when b < 0 then 8 / b - 1 end from t',
    'later conditions': 'select case when b = 0 then 0 when 8 / b > 1 then 1 when 8 / b < 0 then 2 end from t',
    'the tail of COALESCE': 'select coalesce(a, udf(id) + udf(id)) from t',
    'the tail of AND': 'select id from t where b <> 0 and 8 / b > 0 and 8 / b < 9',
    'arguments behind FILTER': 'select sum(8 / b) filter (where b > 0), max(8 / b) filter (where b < 0) from t',
    'volatile calls': 'select random() + random() from t',
    'the body of a lambda': 'select transform(array[a, b], x -> udf(x) + udf(x)) from t',
    'decimals that only compare equal': 'select cents * 1.0, cents * 1.00 from n',
  },
});
