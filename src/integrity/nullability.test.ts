import { describe, expect, test } from 'vitest';
import { evaluationOf } from '../../harness/engines/builtin/evaluation.js';
import { optimize } from '../optimizer/optimize.js';
import { defineRule } from '../optimizer/rule.js';
import { FALSE, refTo } from '../plan/make-expr.js';
import { filter, join } from '../plan/make-plan.js';
import { schemaOf } from '../plan/schema.js';
import { rebind } from '../plan/substitute.js';
import { SAMPLE } from '../rules/testing/sample-tables.js';
import { simplifyNullChecks } from '../rules/simplify-null-checks.js';
import { nullability } from './nullability.js';
import { catalog, failureIn, fromSql, fromYaml } from './testing/plans.js';
import { builtinChecks, validatorFor } from './validator.js';

const LEFT_JOIN = '{ join: { type: left, condition: t.a = u.a, left: { scan: t }, right: { scan: u } } }';
const project = (expr, input = '{ scan: t }') => `{ project: { exprs: ["${expr}"], input: ${input} } }`;
const withSubquery = (call) =>
  `{ project: { exprs: ["(TABLE s)"], subqueries: { s: { aggregate: { calls: ["${call}"], input: { scan: u } } } }, input: { scan: t } } }`;
const failureOf = (plan, options?) => failureIn(fromYaml(`plan: ${plan}`), options);

describe('flags a reference that is narrower than its input', () => {
  test.each([
    ['that passes a column through', project('ref(a, nullable => false)'), 'Project', 't.a'],
    ['nested in an expression', project('abs(1 + ref(a, nullable => false))'), 'Project', 't.a'],
    ['below the root', `{ limit: { count: 1, input: ${project('ref(b, nullable => false) + 1')} } }`, 'Project', 't.b'],
    [
      'to the null-extended side of a join',
      `{ aggregate: { calls: ["max(ref(u.id, nullable => false))"], input: ${LEFT_JOIN} } }`,
      'Aggregate',
      'u.id',
    ],
    ['inside a subquery', withSubquery('max(ref(c, nullable => false))'), 'Aggregate', 'u.c'],
    ['from a subquery to its operator', withSubquery('max(c + ref(t.b, nullable => false))'), 'Project', 't.b'],
  ])('%s', (_, plan, operator, column) => {
    expect(failureOf(plan)).toMatchObject({
      check: 'nullability',
      operator,
      column,
      message: `column ${column} is declared not nullable, but its input can produce NULL`,
    });
  });

  test('where two inputs produce the id, and either is nullable', () => {
    const { root } = fromSql('select id from t');
    const [id] = schemaOf(root.input);
    const values = (nullable) => ({ kind: 'values', columns: [{ ...id, nullable }], rows: [] });
    const over = (left, right) => {
      const condition = { ...FALSE, kind: 'is-null', operand: refTo(id), negated: false };
      const input = join('inner', values(left), values(right), condition);
      return failureIn({ shared: [], root: { ...root, input } }, { checks: [nullability] })?.operator;
    };
    expect([over(true, false), over(false, true), over(false, false)]).toEqual(['Join', 'Join', undefined]);
  });

  test('where a reader narrows a column of a shared subplan that it only passes on', () => {
    const query = fromSql('with c as (select a from t) select count(*) from c');
    const narrow = defineRule({
      name: 'narrow',
      description: '',
      on: 'reference',
      rewrite: (plan) => ({ ...plan, columns: plan.columns.map((column) => ({ ...column, nullable: false })) }),
    });
    expect(failureIn(narrow.prepare(undefined)(query))).toMatchObject({
      check: 'nullability',
      operator: 'Reference',
      column: 'c.a',
    });
  });

  test('to a With value', () => {
    expect(failureOf(project('let(v, a + 1, ref(v, nullable => false) * v)'))?.message).toContain(
      'a With value is declared not',
    );
  });
});

describe('accepts', () => {
  test.each([
    ['a faithful reference', project('ref(a, nullable => true) + ref(id, nullable => false)')],
    ['a wider reference', project('ref(id, nullable => true)')],
    [
      'a join condition, which sees its inputs before null extension',
      LEFT_JOIN.replace('u.a', '"ref(u.id, nullable => false)"').replace('t.a = "', '"t.a = '),
    ],
  ])('%s', (_, plan) => {
    expect(failureOf(plan)).toBeUndefined();
  });

  test('an id that no input produces, which is for another check to report', () => {
    const plan = project('ref(dangling(t.a), nullable => false)', project('id'));
    expect(failureOf(plan, { checks: [nullability] })).toBeUndefined();
    expect(failureOf(plan)?.check).toBe('dangling-reference');
  });

  test('anything when it is not switched on', () => {
    const plan = project('ref(a, nullable => false)');
    expect(failureOf(plan, { checks: builtinChecks({ nullability: false }) })).toBeUndefined();
  });
});

describe('an outer-join rule that forgets the null extension', () => {
  // An anti join is a left join that keeps the unmatched rows. The fault: the marker is read from below the join.
  const antiToLeftJoin = (faulty) =>
    defineRule({
      name: 'anti-to-left-join',
      description: '',
      on: 'join',
      rewrite(anti) {
        if (anti.type !== 'anti') return anti;
        const outer = join('left', anti.left, anti.right, anti.condition);
        const unmatched = {
          kind: 'is-null',
          type: FALSE.type,
          operand: refTo(schemaOf(anti.right)[0]),
          negated: false,
        };
        return filter(outer, faulty ? unmatched : rebind(unmatched, outer));
      },
    });
  const query = fromYaml(`plan: ${project('t.id', LEFT_JOIN.replace('left', 'anti'))}`);
  const rowsWith = (rules, checksNullability) => {
    const optimized = optimize(query, {
      batches: [{ name: 'joins', repeat: 'once', rules }],
      enabled: new Set(rules.map(({ name }) => name)),
      functions: catalog.functions,
      validate: validatorFor(builtinChecks({ nullability: checksNullability })),
    });
    const tables = ({ name }) => ({
      rowCount: SAMPLE.data[name].length,
      column: (at) => SAMPLE.data[name].map((row) => row[at]),
    });
    return evaluationOf(optimized.query, { tables, seed: '', workLimit: 1000 }).rows.flat();
  };

  test('returns the right rows on its own, so no comparison of rows can find it', () => {
    expect(rowsWith([antiToLeftJoin(true)], false)).toEqual(['4', '5']);
  });

  test('loses rows once null checks are simplified', () => {
    expect(rowsWith([antiToLeftJoin(true), simplifyNullChecks], false)).toEqual([]);
  });

  test('is named by the check', () => {
    expect(() => rowsWith([antiToLeftJoin(true), simplifyNullChecks], true)).toThrow(
      expect.objectContaining({
        violation: expect.objectContaining({ check: 'nullability' }),
        step: expect.objectContaining({ rule: 'anti-to-left-join', batch: 'joins' }),
      }),
    );
  });

  test('passes, with the right rows, once it reads the marker from the join', () => {
    expect(rowsWith([antiToLeftJoin(false), simplifyNullChecks], true)).toEqual(['4', '5']);
  });
});
