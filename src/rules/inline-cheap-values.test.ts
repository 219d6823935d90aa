import { testRule } from '../../harness/vitest/rule-tester.js';
import { inlineCheapValues } from './inline-cheap-values.js';
import { SAMPLE } from './testing/sample-tables.js';

const project = (expr) => ({ yaml: `plan: { project: { exprs: ["${expr}"], input: { scan: t } } }` });

testRule(inlineCheapValues, {
  ...SAMPLE,
  rewrites: {
    'a column': { ...project('let(v, a, v + v)'), shows: 't.a + t.a' },
    'a value that is read once, in its branch': {
      ...project('let(v, 8 / b, case when b <> 0 then v end)'),
      shows: 'CASE WHEN t.b <> 0 THEN 8 / t.b END',
    },
    'a value that is never read': { ...project('let(v, udf(a), b)'), hides: 'udf' },
  },
  leavesAlone: {
    'a costly value that is read twice': 'select udf(a) between 1 and 3 from t',
    'a value that is read inside a lambda': project('let(v, udf(a), transform(array[1, 2], x -> x + v))'),
  },
});
