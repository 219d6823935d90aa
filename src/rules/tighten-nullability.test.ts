import { testRule } from '../../harness/vitest/rule-tester.js';
import { simplifyOuterJoins } from './simplify-outer-joins.js';
import { tightenNullability } from './tighten-nullability.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(tightenNullability, {
  ...SAMPLE,
  after: [simplifyOuterJoins],
  rewrites: {
    'a column of a join that is no longer outer': {
      sql: 'select u.id + 1 as next from t left join u on t.a = u.a where u.c > 0',
      shows: 'u.id + 1',
      hides: 'u.id?',
    },
  },
  leavesAlone: {
    'a column that a left join pads': 'select t.id, u.id from t left join u on t.a = u.a where u.id is null',
    'a column that a rollup nulls': 'select id from t group by rollup (id)',
  },
});
