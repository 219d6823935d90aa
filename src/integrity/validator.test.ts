import { expect, test } from 'vitest';
import { defineRule } from '../optimizer/rule.js';
import { literal, TRUE } from '../plan/make-expr.js';
import { join } from '../plan/make-plan.js';
import { INTEGER, TEXT, UNKNOWN } from '../plan/types.js';
import { asOuter } from '../plan/substitute.js';
import { failureIn, fromSql, fromYaml } from './testing/plans.js';
import { validatorFor } from './validator.js';

const on = (kind, rewrite) => defineRule({ name: 'broken', description: '', on: kind, rewrite });
const onExpression = (kind, rewrite) => defineRule({ name: 'broken', description: '', onExpression: kind, rewrite });

const FILTERED = 'select id from t where a > 1';
const SHARED = 'with c as (select a, b from t) select b from c';

test.each([
  ['resolved', 'a literal has no type', 'select udf(1) from t', onExpression('literal', () => literal(null, UNKNOWN))],
  [
    'resolved',
    'the condition has type integer',
    FILTERED,
    on('filter', (plan) => ({ ...plan, condition: literal(1, INTEGER) })),
  ],
  ['resolved', 'an operand of > has type text', FILTERED, onExpression('literal', () => literal('1', TEXT))],
  [
    'resolved',
    'column t.a is read as text, but is integer',
    'select a is null from t',
    onExpression('is-null', (expr) => ({ ...expr, operand: { ...expr.operand, type: TEXT } })),
  ],
  ['resolved', 'a row has 0 values for 1 columns', 'values (1)', on('values', (plan) => ({ ...plan, rows: [[]] }))],
  [
    'dangling-reference',
    'is read, but no input produces it',
    FILTERED,
    on('scan', (plan) => ({ ...plan, columns: plan.columns.slice(0, 1) })),
  ],
  [
    'dangling-reference',
    'column u.id is read, but no input',
    'select u.id from t, u',
    on('join', (plan) => ({ ...plan, type: 'semi' })),
  ],
  [
    'dangling-reference',
    'column t.a is read as an outer column',
    FILTERED,
    on('filter', (plan) => ({ ...plan, condition: asOuter(plan.condition) })),
  ],
  [
    'dangling-reference',
    'no operator around it has it',
    'select (select max(c + t.b) from u) from t',
    on('scan', (plan) => ({
      ...plan,
      columns: plan.columns.filter(({ ordinal }) => plan.alias === 'u' || ordinal !== 2),
    })),
  ],
  [
    'dangling-reference',
    'is not a grouping key',
    'select count(*) from t group by rollup (a)',
    on('aggregate', (plan) => ({ ...plan, keys: [] })),
  ],
  ['dangling-reference', 'not defined before it', SHARED, on('query', (query) => ({ ...query, shared: [] }))],
  [
    'dangling-reference',
    'column c.a is not produced by the shared subplan',
    SHARED,
    on('project', (plan) => ({ ...plan, items: plan.items.slice(-1) })),
  ],
  ['unique-ids', 'column t.id is defined twice', FILTERED, on('scan', (plan) => join('semi', plan, plan, TRUE))],
  [
    'unique-ids',
    'is defined twice',
    'select udf(a) between 1 and 2 from t',
    onExpression('with', (expr) => ({ kind: 'or', type: expr.type, args: [expr, expr] })),
  ],
  [
    'result-schema',
    'was "id" integer and is now "a" integer',
    'select id, a from t',
    on('result', (plan) => ({ ...plan, columns: plan.columns.toReversed() })),
  ],
  [
    'result-schema',
    'result column "a" integer is gone',
    'select id, a from t',
    on('result', (plan) => ({ ...plan, columns: plan.columns.slice(0, 1) })),
  ],
  ['placement', 'a Result may only be the root', FILTERED, on('result', (plan) => ({ ...plan, input: plan }))],
  [
    'variable-scope',
    'is read outside the body',
    'select udf(a) between 1 and 2 from t',
    onExpression('with', (expr) => expr.body),
  ],
])('%s: %s', (check, message, sql, rule) => {
  const input = fromSql(sql);
  expect(failureIn(input)).toBeUndefined();
  expect(failureIn(rule.prepare(undefined)(input), { input })).toMatchObject({
    check,
    message: expect.stringContaining(message),
  });
});

test.each([
  [
    '{ filter: { condition: "sum(a) > 1", input: { scan: t } } }',
    'aggregate sum may only be one of the calls of an Aggregate',
  ],
  [
    '{ project: { exprs: ["rank() over ()"], input: { scan: t } } }',
    'window function rank may only be one of the calls of a Window',
  ],
  [
    '{ sort: { keys: ["unnest(array[a])"], input: { scan: t } } }',
    'generator unnest may only be one of the calls of a Generate',
  ],
])('placement: %s', (plan, message) => {
  expect(failureIn(fromYaml(`plan: ${plan}`))).toMatchObject({ check: 'placement', message });
});

test('an unchanged subtree is judged once', () => {
  const judged = [];
  const validate = validatorFor([{ name: 'spy', operator: (plan) => void judged.push(plan.kind) }]);
  const query = fromSql(FILTERED);
  validate(query, query);
  judged.length = 0;
  validate({ ...query, root: { ...query.root } }, query);
  expect(judged).toEqual(['result']);
});
