import { expect, test } from 'vitest';
import { fromSql } from '../integrity/testing/plans.js';
import { expressionKey, planFingerprint } from './fingerprint.js';
import { literal } from './make-expr.js';
import { idsAfter, idsDefinedIn } from './references.js';
import { copyPlan } from './rename.js';
import { BIGINT, DECIMAL, DOUBLE, TEXT } from './types.js';
import { Decimal } from './values.js';

const fingerprint = (sql) => planFingerprint(fromSql(sql).root.input);

test('names and ids do not count', () => {
  expect(fingerprint('select x.a + 1 as p from t x')).toBe(fingerprint('select y.a + 1 as q from t y'));
});

test.each([
  ['tables', 'select id from t', 'select id from u'],
  ['filtered columns', 'select id from t where a > 1', 'select id from t where b > 1'],
  ['two copies of one table', 'select x.id from t x, t y', 'select y.id from t x, t y'],
  ['join types', 'select b from t join u using (id)', 'select b from t left join u using (id)'],
  ['null order', 'select a from t order by a', 'select a from t order by a nulls first'],
  ['DISTINCT', 'select sum(a) from t', 'select sum(distinct a) from t'],
  ['frames', 'select sum(a) over (rows 1 preceding) from t', 'select sum(a) over (rows 2 preceding) from t'],
  ['grouping sets', 'select 1 from t group by rollup (a, b)', 'select 1 from t group by cube (a, b)'],
  ['correlated columns', 'select (select t.a) from t', 'select (select t.b) from t'],
])('it tells apart %s', (_, first, second) => {
  expect(fingerprint(first)).not.toBe(fingerprint(second));
});

test.each(['reference', 'values'])('it tells apart a %s that declares another nullability', (kind) => {
  const leaf = (nullable) => ({
    kind,
    shared: 1,
    rows: [],
    columns: [{ id: 2, source: 3, name: 'a', type: TEXT, nullable }],
  });
  expect(planFingerprint(leaf(true))).not.toBe(planFingerprint(leaf(false)));
});

test('literals that are equal, or that JSON confuses, get their own keys', () => {
  const literals = [
    ...[0, -0, NaN, Infinity, null].map((value) => literal(value, DOUBLE)),
    ...[2n ** 53n, 2n ** 53n + 1n].map((value) => literal(value, BIGINT)),
    ...[new Decimal(10, 1), new Decimal(100, 2)].map((value) => literal(value, DECIMAL)),
    ...['null', null].map((value) => literal(value, TEXT)),
  ];
  expect(new Set(literals.map(expressionKey)).size).toBe(literals.length);
});

test('a copy has the same fingerprint and none of the same ids', () => {
  const query = fromSql(`
    select udf(a) between 1 and 2, transform(array[a], x -> x + 1), rank() over (order by a), grouping(a),
           (select max(c) from u where u.a = d.a)
    from (select a from t union select a from u) d group by rollup (a)`);
  const { plan } = copyPlan(query.root, idsAfter(query));
  expect(planFingerprint(plan)).toBe(planFingerprint(query.root));
  expect(idsDefinedIn(plan).filter((id) => idsDefinedIn(query.root).includes(id))).toEqual([]);
});
