import { testRule } from '../../harness/vitest/rule-tester.js';
import { simplifyBooleans } from './simplify-booleans.js';
import { SAMPLE } from './testing/sample-tables.js';

const where = (condition, becomes) => ({ sql: `select id from t where ${condition}`, shows: `filter=[${becomes}]` });

testRule(simplifyBooleans, {
  ...SAMPLE,
  rewrites: {
    'a term that becomes TRUE in AND': where('a > 1 and not false', 't.a > 1'),
    'FALSE in AND': where('a > 1 and false', 'FALSE'),
    'a term that becomes FALSE in OR': where('not true or a > 1', 't.a > 1'),
    'TRUE in OR': where('a > 1 or true', 'TRUE'),
    'a repeated term, keeping the guard first': where('b <> 0 and 8 / b > 1 and b <> 0', 't.b <> 0, 8 / t.b > 1'),
    'a negated comparison': where('not a < 3', 't.a >= 3'),
    'a double negation': where('not not a < 3', 't.a < 3'),
    'NOT over OR, in order': where('not (b = 0 or 8 / b is null)', 't.b <> 0, 8 / t.b IS NOT NULL'),
    'a comparison with FALSE': where('(a > 2) = false', 't.a <= 2'),
    'a list of one': where('a in (2, 2)', 't.a = 2'),
    'repeats in a list': where('a in (2, 5, 2)', 't.a IN (2, 5)'),
  },
  leavesAlone: {
    'a term and its opposite, which may both be NULL': 'select a > 1 or a <= 1 from t',
    'repeated volatile terms': 'select random() < 0.5 and random() < 0.5 from t',
    'NULL in AND': 'select a > 2 and null from t',
    'NOT IN': 'select a not in (1, 2) from t',
  },
});
