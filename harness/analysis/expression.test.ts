import { expect, test } from 'vitest';
import { Expression } from './expression.js';

const read = (text) => new Expression(text);

test.each([
  ['cast(x as varchar(16))', ['x'], []],
  ['CAST(t.a AS decimal(7,2)) > f(b)', ['a', 'b'], ['f']],
  ['cast(day#12 as bigint) = 3', ['day'], []],
  ["(a)::character varying(8) = 'b(c)'::text", ['a'], []],
  ['t.at < now()::timestamp with time zone', ['at'], ['now']],
  ['lower(name) COLLATE "C" > $1', ['name'], ['lower']],
  ['id = (InitPlan 1).col1 OR (hashed SubPlan exists_2)', ['id'], []],
  ['sum(o.total) AS spent: decimal(9,2)?', ['total', 'spent'], ['sum']],
])('%s has the columns %j and calls %j', (text, names, calls) => {
  expect([read(text).names, read(text).calls.map(({ name }) => name)]).toEqual([names, calls]);
});

test.each([
  ['(a = ANY ($1))', ['a', '= ANY', '$1'], true],
  ["(t.f ->> 'k'::text) = $1", ["t.f ->> 'k'::text", '=', '$1'], true],
  ['a % 2 = 0', ['a % 2', '=', '0'], true],
  ['a IS NOT DISTINCT FROM b', ['a', 'IS NOT DISTINCT FROM', 'b'], true],
  ['a IS NOT NULL', ['a', 'IS NOT NULL', ''], false],
  ["name ~~* 'a=%'::text", ['name', '~~*', "'a=%'::text"], false],
  ['f(a = 1) >= 2', ['f(a = 1)', '>=', '2'], false],
  ['a = 1 OR b = 2', undefined, false],
  ['CASE WHEN a = 1 THEN b END', undefined, false],
  ['', undefined, false],
])('%s compares %j', (text, parts, isEquality) => {
  const { comparison } = read(text);
  expect(comparison && [comparison.left.text, comparison.operator, comparison.right.text]).toEqual(parts);
  expect(read(text).isEquality).toBe(isEquality);
});

test('a condition comes apart at its own ORs and ANDs', () => {
  const parts = read('(($1 IS NULL) OR ((a = $1) AND f(b OR c)))').disjuncts;
  expect(parts.map(({ conjuncts }) => conjuncts.map(({ text }) => text))).toEqual([
    ['$1 IS NULL'],
    ['a = $1', 'f(b OR c)'],
  ]);
});

test('a cast is found only where it covers the whole', () => {
  expect(read('((t.a)::text)').cast).toMatchObject({ operand: { text: 't.a' }, type: 'text' });
  expect(read("a || 'b'::text").cast).toBeUndefined();
});
