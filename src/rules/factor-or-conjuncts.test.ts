import { testRule } from '../../harness/vitest/rule-tester.js';
import { factorOrConjuncts } from './factor-or-conjuncts.js';
import { SAMPLE } from './testing/sample-tables.js';

testRule(factorOrConjuncts, {
  ...SAMPLE,
  rewrites: {
    'a join key in every alternative': {
      sql: 'select t.id from t, u where (t.a = u.a and b > 0) or (c > 50 and t.a = u.a)',
      shows: 'filter=[t.a = u.a, t.b > 0 OR u.c > 50]',
    },
    'an alternative that is all common': {
      sql: 'select id from t where a > 2 or (a > 2 and b > 0)',
      shows: 'filter=[t.a > 2]',
    },
    'a guard together with what it guards': {
      sql: 'select id from t where (b <> 0 and 8 / b > 0 and a = 2) or (b <> 0 and 8 / b > 0 and id = 4)',
      shows: 'filter=[t.b <> 0, 8 / t.b > 0, t.a = 2 OR t.id = 4]',
    },
  },
  leavesAlone: {
    'a term that one alternative lacks': 'select id from t where (a = 2 and b = 4) or (a = 2 and b = 0) or id = 3',
    'a division behind different guards': 'select id from t where (b > 0 and 8 / b <> 1) or (b < 0 and 8 / b <> 1)',
    'a volatile term': 'select id from t where (random() < 2 and a = 2) or (random() < 2 and a = 5)',
  },
});
