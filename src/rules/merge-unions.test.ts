import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { mergeUnions } from './merge-unions.js';
import { pruneColumns } from './prune-columns.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(mergeUnions, {
  ...SAMPLE,
  after: [pruneColumns, mergeProjects],
  rewrites: {
    'UNION ALL in UNION ALL': {
      sql: 'select a from t union all (select b from t union all select c from u)',
      becomes: `
        Result columns=[a: integer?]
          Union all=true columns=[(t.a, t.b, u.c) AS a: integer?]
            Scan table=t columns=[a: integer?]
            Scan table=t columns=[b: integer?]
            Scan table=u columns=[c: integer?]`,
    },
    'UNION ALL in UNION': {
      sql: 'select a from t union (select b from t union all select a from u)',
      hides: 'all=true',
    },
  },
  leavesAlone: {
    'UNION in UNION ALL': 'select a from t union all (select a from t union select a from u)',
    'EXCEPT in UNION': 'select a from t union (select a from t except select a from u)',
    'EXCEPT in EXCEPT': 'select a from t except (select a from t except select a from u)',
  },
});
