import { expect, test } from 'vitest';
import { catalog, fromSql } from '../integrity/testing/plans.js';
import { builtinChecks, validatorFor } from '../integrity/validator.js';
import { TRUE } from '../plan/make-expr.js';
import { join } from '../plan/make-plan.js';
import { optimize } from './optimize.js';
import { defineRule } from './rule.js';

const limitRule = (name, change) =>
  defineRule({
    name,
    description: '',
    on: 'limit',
    rewrite: (plan) => (change(plan.count) === plan.count ? plan : { ...plan, count: change(plan.count) }),
  });
const countDown = limitRule('count-down', (count) => Math.max(1, count - 1));
const idle = limitRule('idle', (count) => count);

function run(
  rules,
  {
    repeat = 'fixed-point',
    sql = 'select a + 1 from t limit 3',
    enabled = rules.map(({ name }) => name),
    validate = validatorFor(builtinChecks({ nullability: true })),
  } = {},
) {
  const batches = [{ name: 'main', repeat, rules }];
  return optimize(fromSql(sql), { batches, enabled: new Set(enabled), functions: catalog.functions, validate });
}

test('a fixed-point batch runs until nothing changes, and traces only the steps that did something', () => {
  const { steps, idleAtEnd } = run([idle, countDown]);
  expect(steps.map(({ rule, batch, idleBefore }) => [rule, batch, idleBefore])).toEqual([
    ['count-down', 'main', ['idle']],
    ['count-down', 'main', ['idle']],
  ]);
  expect(idleAtEnd).toEqual(['idle', 'count-down']);
});

test('a batch that runs once does', () => {
  expect(run([countDown], { repeat: 'once' }).steps).toHaveLength(1);
});

test('a rule that is not enabled does not run', () => {
  expect(run([countDown, idle], { enabled: ['idle'] }).steps).toEqual([]);
});

test('rules reach subqueries and shared subplans', () => {
  const sql = 'with c as (select a from t limit 2) select (select a from u limit 2) from c';
  const { query } = run([countDown], { sql });
  expect(JSON.stringify(query).match(/"count":\d/g)).toEqual(['"count":1', '"count":1']);
});

test('a cycle names its rules, and only those', () => {
  const rules = [limitRule('to-odd', () => 3), idle, limitRule('to-even', () => 4)];
  expect(() => run(rules)).toThrow(/batch main is in a cycle.*Rules that keep firing: to-odd, to-even\./);
});

test('a rule that always returns a copy is a cycle, not convergence', () => {
  const copy = defineRule({ name: 'copy', description: '', on: 'limit', rewrite: (plan) => ({ ...plan }) });
  expect(() => run([copy])).toThrow(/in a cycle.*firing: copy\./);
});

test('the cap on rounds names the rules', () => {
  expect(() => run([limitRule('count-up', (count) => count + 1)])).toThrow(/after 100 rounds.*firing: count-up\./);
});

test('a rule that doubles an expression in each round is stopped early', () => {
  const double = defineRule({
    name: 'double',
    description: '',
    on: 'project',
    rewrite: (plan) => ({
      ...plan,
      items: plan.items.map((item) => ({ ...item, expr: { ...item.expr, args: [item.expr, item.expr] } })),
    }),
  });
  expect(() => run([double], { validate: null })).toThrow(
    /still changing the plan after \d\d rounds.*firing: double\./,
  );
});

test('a plan that grows past the limit names the rule', () => {
  const double = defineRule({
    name: 'double',
    description: '',
    on: 'result',
    rewrite: (plan) => ({
      ...plan,
      input: Array(16)
        .fill(0)
        .reduce((input) => join('semi', input, input, TRUE), plan.input),
    }),
  });
  expect(() => run([double])).toThrow(/after rule double the plan has \d+ operators; the limit is 50000/);
});

test.each([
  ['throws', () => JSON.parse('{'), /^rule broken \(batch main\) failed: .*JSON/],
  ['returns nothing', () => undefined, /^rule broken \(batch main\) failed: rewrite must return a node/],
])('a rule that %s is named', (_, rewrite, message) => {
  expect(() => run([defineRule({ name: 'broken', description: '', on: 'limit', rewrite })])).toThrow(message);
});
