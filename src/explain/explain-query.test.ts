import { expect, test } from 'vitest';
import { printTree } from '../../harness/golden/tree-text.js';
import { fromSql, fromYaml } from '../integrity/testing/plans.js';
import { idsAfter } from '../plan/references.js';
import { copyPlan } from '../plan/rename.js';
import { explainQuery } from './explain-query.js';

const text = (query) => printTree(explainQuery(query)).join('\n');

test.each([
  't.a - (t.b - 1) - 2',
  '(t.a + 1) * -t.b',
  '-(-t.a)',
  't.a > 1 OR (t.b > 1 AND t.id > 1)',
  'NOT (t.a = 1)',
  '(t.a > 1) = (t.b IS NULL)',
  "t.s || 'it''s #12'",
  "t.s LIKE 'a%'",
  't.a IN (1, NULL)',
  'CAST(t.s AS decimal(5,2))',
  'transform(ARRAY[t.a, 1], x -> x + 1)',
])('an expression reads as it was written: %s', (sql) => {
  expect(explainQuery(fromSql(`select ${sql} as x from t`)).children[0].attributes.columns[0]).toContain(
    `${sql} AS x: `,
  );
});

test('a label gets a suffix only where one operator sees two namesakes', () => {
  expect(text(fromSql('select a from t union all select a from t'))).not.toContain('#');
  expect(text(fromSql('select 1 from (select a from t) x join (select a from t) y on x.a < y.a'))).toContain(
    't.a < t.a#2',
  );
});

test('ids never show', () => {
  const query = fromSql('select a, (select max(c) from u where u.a = t.a) from t where udf(b) between 1 and 2');
  expect(text({ ...query, root: copyPlan(query.root, idsAfter(query)).plan })).toBe(text(query));
});

test('a reference shows its declaration where that differs from its input', () => {
  const exprs = '["ref(a, nullable => false) + ref(id, nullable => true) + b AS x"]';
  expect(text(fromYaml(`plan: { project: { exprs: ${exprs}, input: { scan: t } } }`))).toContain(
    't.a! + t.id? + t.b AS x: integer?',
  );
});

test('shared subplans and subqueries are subtrees', () => {
  const sql = 'with c as (select id from u) select id from c where exists (select from t where t.b = c.id)';
  expect(text(fromSql(sql))).toMatchInlineSnapshot(`
    "Result columns=[c.id AS id: integer]
      Shared defines=c
        Project columns=[u.id]
          Scan table=u columns=[id: integer, a: integer?, c: integer?]
      Project columns=[c.id]
        Filter filter=[EXISTS subquery1]
          Reference reads=c columns=[u.id AS c.id: integer]
          Subquery name=subquery1
            Project
              Filter filter=[t.b = outer(c.id)]
                Scan table=t columns=[id: integer, a: integer?, b: integer?, s: text?]"
  `);
});
