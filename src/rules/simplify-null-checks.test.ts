import { testRule } from '../../harness/vitest/rule-tester.js';
import { simplifyNullChecks } from './simplify-null-checks.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(simplifyNullChecks, {
  ...SAMPLE,
  rewrites: {
    'IS NULL on a NOT NULL column': { sql: 'select a from t where id is null', shows: 'filter=[FALSE]' },
    'IS NOT NULL on arithmetic': { sql: 'select id + 1 is not null as x from t', shows: 'TRUE AS x' },
    'a count': { sql: 'select coalesce(count(a), 0) from t', hides: 'coalesce(' },
    'the tail of COALESCE': { sql: 'select coalesce(a, id, b) from t', shows: 'coalesce(t.a, t.id)' },
    'a null-safe comparison': { sql: 'select id is not distinct from 2 from t', shows: 't.id = 2' },
    'a comparison with NULL': { sql: 'select a is distinct from null from t', shows: 't.a IS NOT NULL' },
    "a join's condition, which sees no null extension": {
      sql: 'select t.id from t left join u on u.id is not null and t.a = u.a',
      hides: 'IS NOT NULL',
    },
  },
  leavesAlone: {
    'a nullable column': 'select a is null from t',
    'the null-extended side of a join': 'select u.id is null from t left join u on t.a = u.a',
    'a key under ROLLUP': 'select id is null from t group by rollup (id)',
    'an aggregate over no rows': 'select max(id) is null from t where a > 99',
    'a filtered aggregate': 'select max(id) filter (where b > 99) is null from t group by a',
    'a scalar subquery': 'select (select id from u where c > 99) is null from t',
    'CASE without ELSE': 'select (case when a > 2 then id end) is null from t',
    NULLIF: 'select nullif(id, 1) is null from t',
    lag: 'select lag(id) over (order by id) is null from t',
    'a frame that can be empty':
      'select sum(id) over (order by id rows between 1 following and 2 following) is null from t',
    'a union with one nullable input': 'select x is null from (select id as x from t union all select a from u) d',
  },
});
