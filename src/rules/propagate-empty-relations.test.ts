import { testRule } from '../../harness/vitest/rule-tester.js';
import { propagateEmptyRelations } from './propagate-empty-relations.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(propagateEmptyRelations, {
  ...SAMPLE,
  rewrites: {
    'a filter that is never TRUE, and all above it': {
      sql: 'select a, count(*) from t where b > 0 and null group by a order by a',
      hides: ['Scan', 'Aggregate', 'Sort'],
    },
    'LIMIT 0': {
      sql: 'select id from t limit 0',
      hides: 'Scan',
    },
    'a global aggregate keeps its row': {
      sql: 'select count(*) from t where false',
      shows: 'Aggregate',
      hides: 'Scan',
    },
    'so does a rollup': {
      sql: 'select a, count(*) from t where false group by rollup (a)',
      shows: 'Aggregate',
      hides: 'Scan',
    },
    'an inner join': {
      sql: 'select t.id from t join (select * from u where false) u on t.a = u.a',
      hides: 'Scan',
    },
    'a left join keeps its left rows': {
      sql: 'select t.id, u.id from t left join (select * from u where false) u on t.a = u.a',
      shows: 'NULL AS u.id',
      hides: 'Join',
    },
    'a full join keeps its other side': {
      sql: 'select t.id, u.id from (select * from u where false) u full join t on t.a = u.a',
      shows: 'table=t',
      hides: 'Join',
    },
    'a left join on FALSE': {
      sql: 'select t.id, u.id from t left join u on false',
      hides: 'table=u',
    },
    'one input of three in UNION ALL': {
      sql: 'select a from t union all select a from (select * from u where false) u union all select b from t',
      shows: 'Union',
      hides: 'table=u',
    },
    'UNION still removes duplicates': {
      sql: 'select a from t union select a from (select * from u where false) u',
      shows: 'Aggregate',
      hides: 'Union',
    },
    'a union keeps the type of its column': {
      sql: 'select cents from n union all select mills from n where false',
      hides: 'Union',
    },
    'what EXCEPT takes away': {
      sql: 'select a from t except select a from (select * from u where false) u',
      hides: 'table=u',
    },
    INTERSECT: {
      sql: 'select a from t intersect select a from (select * from u where false) u',
      hides: 'Scan',
    },
    subqueries: {
      sql: 'select exists (select 1 from (select * from u where false) u), a not in (select a from (select * from u where false) u), (select c from (select * from u where false) u) from t',
      hides: 'Subquery',
    },
  },
  leavesAlone: {
    'a full join on FALSE': 'select t.id, u.id from t full join u on false',
    'an OR with one FALSE alternative': 'select id from t where false or a > 2',
  },
});
