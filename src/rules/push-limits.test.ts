import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { pushLimits } from './push-limits.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(pushLimits, {
  ...SAMPLE,
  after: [pruneColumns, mergeProjects],
  rewrites: {
    'below a projection': {
      sql: 'select * from (select udf(a) as x from t) d limit 2 offset 1',
      becomes: `
        Result columns=[x: bigint?]
          Project columns=[udf(t.a) AS x: bigint?]
            Limit count=2 offset=1
              Scan table=t columns=[a: integer?]`,
    },
    'two limits': {
      sql: 'select id from (select id from t order by id limit 4 offset 1) d limit 5 offset 2',
      shows: 'Limit count=2 offset=3',
    },
    'an offset past the end of a limit': {
      sql: 'select id from (select id from t limit 1) d offset 3',
      shows: 'count=0',
    },
    'into UNION ALL, with room for the offset': {
      sql: 'select a from t union all select a + 1 from u limit 2 offset 1',
      becomes: `
        Result columns=[a: integer?]
          Limit count=2 offset=1
            Union all=true columns=[(t.a, expr) AS a: integer?]
              Limit count=3
                Scan table=t columns=[a: integer?]
              Project columns=[u.a + 1 AS expr: integer?]
                Limit count=3
                  Scan table=u columns=[a: integer?]`,
    },
    'to the preserved side of a left join': {
      sql: 'select t.id from t left join u on t.a = u.a limit 2',
      becomes: `
        Result columns=[t.id AS id: integer]
          Limit count=2
            Join type=left condition=[t.a = u.a] columns=[t.id]
              Limit count=2
                Scan table=t columns=[id: integer, a: integer?]
              Scan table=u columns=[a: integer?]`,
    },
  },
  leavesAlone: {
    'a sort': 'select id from t order by a limit 2',
    'a filter': 'select id from t where a > 2 limit 1',
    UNION: 'select a from t union select a from u limit 2',
    'an inner join': 'select t.id from t join u on t.a = u.a limit 2',
    'a volatile projection': 'select random() from t limit 2 offset 1',
  },
});
