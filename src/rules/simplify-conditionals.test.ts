import { testRule } from '../../harness/vitest/rule-tester.js';
import { simplifyConditionals } from './simplify-conditionals.js';
import { SAMPLE } from './testing/sample-tables.js';

const select = (expr, becomes) => ({ sql: `select ${expr} as x from t`, shows: `${becomes} AS x:` });

testRule(simplifyConditionals, {
  ...SAMPLE,
  rewrites: {
    'branches that are never taken': select(
      'case when false then 1 when null then 2 when a > 2 then 3 end',
      'CASE WHEN t.a > 2 THEN 3 END',
    ),
    'a branch that is always taken': select(
      'case when a > 2 then 1 when true then 2 else 3 end',
      'CASE WHEN t.a > 2 THEN 1 ELSE 2 END',
    ),
    'last branches that equal ELSE': select('case when a > 2 then b when a > 1 then b else b end', '[t.b'),
    'a CASE in ELSE': select(
      'case when a > 5 then 1 else case when a > 2 then 2 end end',
      'CASE WHEN t.a > 5 THEN 1 WHEN t.a > 2 THEN 2 END',
    ),
    'NULLs and unreachable arguments': select('coalesce(null, a, coalesce(b, 0), id)', 'coalesce(t.a, t.b, 0)'),
    'only NULLs': select('coalesce(null::integer, null)', 'NULL'),
  },
  leavesAlone: {
    'an early branch that equals ELSE, as it shields the next':
      'select case when b = 0 then 0 when 8 / b > 1 then 1 else 0 end from t',
    'equal volatile results': 'select case when a > 2 then random() else random() end from t',
    'a plain COALESCE': 'select coalesce(a, b, 0) from t',
  },
});
