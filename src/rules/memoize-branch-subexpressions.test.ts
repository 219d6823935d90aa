import { testRule } from '../../harness/vitest/rule-tester.js';
import { memoizeBranchSubexpressions } from './memoize-branch-subexpressions.js';
import { SAMPLE } from './testing/sample-tables.js';
import { expect, test } from 'vitest';
import { builtinFunctions } from '../catalog/builtins.js';
import { IdSource } from '../plan/ids.js';
import { buildYamlPlan } from '../builder/yaml/read-plan.js';
import { parseYaml } from '../../harness/suite/yaml/parse-yaml.js';
import { loadParser } from '../sql/parser.js';
import { loadCatalog } from '../sql/schema/load-catalog.js';

const inBranch = (body) => `select case when id < 4 then ${body} end from t`;

testRule(memoizeBranchSubexpressions, {
  ...SAMPLE,
  rewrites: {
    'a repeat becomes one definition and two references, inside its branch': {
      sql: 'select case when id < 5 then udf(id) + udf(id) else 0 end from range(0, 10, 1, 1)',
      shows: 'THEN With(v1 := udf(id), v1 + v1) ELSE 0 END',
      evaluations: { udf: [10, 5] },
    },
    'the tallest repeat': { sql: inBranch('abs(a + b) * abs(a + b) + (a + b)'), shows: 'With(v1 := abs(t.a + t.b),' },
    'the costlier of two equally tall': {
      sql: inBranch('-a + -a + buffered(b) + buffered(b)'),
      shows: 'v1 := buffered(t.b),',
    },
    'the first of two that are alike': {
      sql: inBranch('(b + 1) * (a + 1) * (a + 1) * (b + 1)'),
      shows: 'v1 := t.b + 1,',
    },
    ELSE: { sql: 'select case when id < 4 then 0 else udf(id) * udf(id) end from t', evaluations: { udf: [4, 2] } },
    'a later condition': {
      sql: 'select case when id < 3 then 0 when udf(id) > 3 and udf(id) < 5 then 1 end from t',
      evaluations: { udf: [5, 3] },
    },
    'the tail of COALESCE': { sql: 'select coalesce(a, udf(id) + udf(id)) from t', evaluations: { udf: [2, 1] } },
    'a stateful function': { sql: inBranch('buffered(a) + buffered(a)'), evaluations: { buffered: [6, 3] } },
    'a NULL, which is kept like any value': {
      sql: 'select case when a is null then coalesce(udf(a), udf(a), 0) end from t',
      evaluations: { udf: [2, 1] },
    },
    'lazily, so that an inner guard still holds': {
      sql: inBranch('case when b <> 0 then 12 / b else 0 end + case when b > 0 then 12 / b else 1 end'),
      evaluations: { '/': [3, 2] },
    },
    "a branch in an aggregate's argument": {
      sql: 'select sum(case when id < 4 then udf(id) * udf(id) end) from t',
      evaluations: { udf: [6, 3] },
    },
    'a repeat beside a subquery that holds an aggregate': {
      sql: inBranch('udf(id) + udf(id) + (select max(c) from u)'),
      evaluations: { udf: [6, 3] },
    },
  },
  leavesAlone: {
    'a cheap subexpression': inBranch('a::bigint + a::bigint'),
    'a nondeterministic one': inBranch('random() + random()'),
    'one that holds a With reference': {
      yaml: 'plan: { project: { exprs: ["let(v, a + 1, case when b > 0 then udf(v) + udf(v) end)"], input: { scan: t } } }',
    },
    'one that holds a lambda variable':
      'select transform(array[a], x -> case when x > 0 then udf(x) + udf(x) end) from t',
    'one that holds a subquery': inBranch('udf((select max(c) from u)) + udf((select max(c) from u))'),
    'a body that already has a With': inBranch('nullif(udf(a), 0) + udf(id) + udf(id)'),
    'the first condition': 'select case when udf(id) + udf(id) > 4 then 1 end from t',
    'the head of COALESCE': 'select coalesce(udf(a) + udf(a), 0) from t',
    'a repeat across branches': 'select case when id < 4 then udf(id) else udf(id) + 1 end from t',
    'a repeat across inner branches, of which a row takes one': inBranch(
      '1 + case when a > 2 then udf(id) else -udf(id) end',
    ),
  },
});

// No valid plan has such a body, so these go to the rule directly.
test.each([
  ['nothing special', 'b', true],
  ['an aggregate', 'sum(b)', false],
  ['a window function', 'rank() over (order by b)', false],
  ['a generator', 'unnest(array[b])', false],
])('a body that holds %s', async (_, call, fires) => {
  const catalog = await loadCatalog([{ path: 'schema', text: SAMPLE.schema }], {
    dialect: 'postgres',
    functions: builtinFunctions(),
  });
  const text = `plan: { project: { exprs: ["case when id < 4 then udf(id) + udf(id) + ${call} end"], input: { scan: t } } }`;
  const query = buildYamlPlan(parseYaml({ path: 'case', text }), { catalog, parser: await loadParser('postgres') });
  const pass = memoizeBranchSubexpressions.prepare({ ids: new IdSource(1000), functions: catalog.functions });
  expect(pass(query) !== query).toBe(fires);
});
