import { testRule } from '../../harness/vitest/rule-tester.js';
import { simplifyOuterJoins } from './simplify-outer-joins.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(simplifyOuterJoins, {
  ...SAMPLE,
  rewrites: {
    'a comparison on the padded side': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where u.c > 0',
      shows: 'type=inner',
    },
    'a strict function of it': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where abs(u.c) + 1 in (41, 61)',
      shows: 'type=inner',
    },
    'IS NOT NULL': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where u.id is not null',
      shows: 'type=inner',
    },
    'an OR in which each alternative needs it': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where u.c > 50 or u.id = 1',
      shows: 'type=inner',
    },
    'BETWEEN on a computed value': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a where u.c + 1 between 0 and 100',
      shows: 'type=inner',
    },
    'a right join': {
      sql: 'select t.id, u.id from t right join u on t.a = u.a where t.b > 0',
      shows: 'type=inner',
    },
    'a full join whose left side is needed': {
      sql: 'select t.id, u.id from t full join u on t.a = u.a where t.b > 0',
      shows: 'type=left',
    },
    'a full join whose right side is needed': {
      sql: 'select t.id, u.id from t full join u on t.a = u.a where u.c > 0',
      shows: 'type=right',
    },
    'a full join whose sides are both needed': {
      sql: 'select t.id, u.id from t full join u on t.a = u.a where t.b < u.c',
      shows: 'type=inner',
    },
    'the condition of an inner join above': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a join n on n.id = u.id',
      hides: 'type=left',
    },
    'a chain of left joins, in one pass': {
      sql: 'select t.id, u.id from t left join u on t.a = u.a left join n on n.id = u.id where n.big > 0',
      hides: 'type=left',
    },
  },
  leavesAlone: {
    'IS NULL': 'select t.id, u.id from t left join u on t.a = u.a where u.id is null',
    COALESCE: 'select t.id, u.id from t left join u on t.a = u.a where coalesce(u.c, 0) < 50',
    'IS DISTINCT FROM': 'select t.id, u.id from t left join u on t.a = u.a where u.c is distinct from 40',
    'an OR with an alternative on the other side':
      'select t.id, u.id from t left join u on t.a = u.a where u.c > 50 or t.b = 6',
    'NOT over an AND': 'select t.id, u.id from t left join u on t.a = u.a where not (u.c > 50 and t.b < 0)',
    'an item of an IN list': 'select t.id, u.id from t left join u on t.a = u.a where t.b in (u.c, 6)',
    "a user's function that is not strict": 'select t.id, u.id from t left join u on t.a = u.a where udf(u.c) > 0',
    'NOT IN, which is TRUE over no rows':
      'select t.id, u.id from t left join u on t.a = u.a where u.c not in (select big from n where big > 99)',
    'the condition of a left join above':
      'select t.id, u.id from t left join u on t.a = u.a left join n on n.id = u.id',
    'a limit in between': 'select * from (select u.c from t left join u on t.a = u.a limit 3) d where c > 0',
    'a volatile term that sees the padded rows':
      'select t.id, u.id from t left join u on t.a = u.a where random() < 2 and u.c > 0',
  },
});
