import fc from 'fast-check';
import { safeParse } from 'valibot';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { toYamlCase } from '../index.js';
import { mutationsOf } from '../testing/mutations.js';
import { QUERIES } from '../testing/queries.js';
import { failedCheck, fromSql, fromYaml, refusalOf, rowsOf, run, treeOf } from '../testing/sample.js';
import { planSchema } from './plan-schema.js';

const plan = (text: string) => fromYaml(`plan: { ${text} }`);
const T = 'input: { scan: t }';
const SIDES = 'left: { scan: t }, right: { scan: u }';
const SMALL = '{ filter: { condition: id < 3, input: { scan: u } } }';
const MATCHES = '{ filter: { condition: u.a = t.a, input: { scan: u } } }';

describe('each operator', () => {
  test.each([
    ['scan: { table: u, alias: x, columns: [c, 0] }', ['40|1', 'NULL|2', '60|3', '70|7']],
    ['scan: { table: sales.Odd Names, columns: [\'"Mixed"\', order] }', ['ab |ab  ', 'cd|cd  ']],
    ['values: { rows: [[1, "\'a\'"], [2.50, null]] }', ['1|a', '2.50|NULL']],
    ['values: { columns: ["n decimal(3,1) not null", big], rows: [[1, 9007199254740993]] }', ['1.0|9007199254740993']],
    ['values: { columns: [n integer], rows: [] }', []],
    [`filter: { condition: $1 > 5, ${T} }`, ['5|7|NULL|r']],
    [`filter: { condition: null, ${T} }`, []],
    [`project: { exprs: [u.*, c + 1 AS d], input: ${SMALL} }`, ['1|2|40|41', '2|5|NULL|NULL']],
    [`project: { exprs: ["let(v, a * 2, v + v)"], input: ${SMALL} }`, ['8', '20']],
    [`filter: { condition: d.a = 2, input: { project: { alias: d, exprs: [a], input: { scan: u } } } }`, ['2']],
    [`join: { condition: $1 = $5, output: [0, c, 0], ${SIDES} }`, ['1|40|1', '2|40|2', '3|NULL|3', '3|60|3']],
    [`join: { type: anti, condition: t.a = u.a, output: [id], ${SIDES} }`, ['4', '5']],
    [`join: { type: cross, output: [0, 3], left: ${SMALL}, right: { values: { rows: [[9]] } } }`, ['1|9', '2|9']],
    [
      `aggregate: { calls: [sum($0), sum($1)], input: { join: { condition: t.a = u.a, output: [1, 1], ${SIDES} } } }`,
      ['14|14'],
    ],
    [
      `aggregate: { keys: [a], calls: [count(*)], grouping-sets: [[a], []], groupings: [grouping(a)], input: ${SMALL} }`,
      ['2|1|0', '5|1|0', 'NULL|2|1'],
    ],
    [`window: { calls: [rank() over (order by a desc)], input: ${SMALL} }`, ['1|2|40|2', '2|5|NULL|1']],
    ['generate: { calls: ["range(2, 4) AS n"], input: { values: { rows: [[]] } } }', ['2', '3']],
    [
      'limit: { count: 2, offset: 1, input: { sort: { keys: [c desc nulls last], input: { scan: u } } } }',
      ['3|5|60', '1|2|40'],
    ],
    ['union: { inputs: [{ values: { rows: [[1], [1]] } }, { values: { rows: [[2.5]] } }] }', ['1', '2.5']],
    ['intersect: { columns: [{ name: n, from: [b, 0] }], inputs: [{ scan: t }, { values: { rows: [[6]] } }] }', ['6']],
    ['except: { all: true, inputs: [{ values: { rows: [[1], [1]] } }, { values: { rows: [[1]] } }] }', ['1']],
    [`filter: { condition: x.id = 2, input: { cache: { alias: x, input: ${SMALL} } } }`, ['2|5|NULL']],
    [`result: { columns: [c AS x], input: ${SMALL} }`, ['40', 'NULL']],
    [`materialized-view: { name: m, columns: [a], key: [id], input: ${SMALL} }`, ['2', '5']],
  ])('%s', (text, rows) => {
    expect(rowsOf(plan(text)).sort()).toEqual(rows.toSorted());
    expect(failedCheck(plan(text))).toBeUndefined();
    expect(safeParse(planSchema, parse(`{ ${text} }`)).success).toBe(true);
  });
});

test.each([
  ['exists (table s)', MATCHES, ['1', '2', '3']],
  ['(select count(*) from u where u.a = t.a) = 2 and exists (table s)', SMALL, ['3']],
  ['a in (select a from s)', SMALL, ['1', '2', '3']],
  ['(id, a) not in (select $0, $1 from s)', SMALL, ['2', '3', '4', '5']],
  ['a > all (select a from s)', SMALL, ['5']],
  ['id * 1.0 = any (select id from s)', SMALL, ['1', '2']],
  ['(table s) = 4', '{ values: { rows: [[outer_ref($2)]] } }', ['1']],
])('an expression reads a nested plan: %s', (condition, nested, ids) => {
  const query = plan(
    `result: { columns: [id], input: { filter: { condition: "${condition}", subqueries: { s: ${nested} }, ${T} } } }`,
  );
  expect(rowsOf(query)).toEqual(ids);
  expect(failedCheck(query)).toBeUndefined();
});

test('shared subplans are pinned unless they say otherwise, in any order, and computed once', () => {
  const query = fromYaml(`
    shared:
      twice: { union: { all: true, inputs: [{ reference: once }, { reference: once }] } }
      once: { pinned: false, plan: ${SMALL} }
    plan: { reference: twice }`);
  expect(query.shared.map(({ name, pinned }) => [name, pinned])).toEqual([
    ['once', false],
    ['twice', true],
  ]);
  expect(run(query)).toMatchObject({ rows: { length: 4 }, rowsScanned: 4 });
});

test.each([
  ['resolved', `project: { exprs: ["ref(s, type => 'integer') + 1"], ${T} }`],
  ['dangling-reference', `filter: { condition: dangling(t.b) > 0, input: { project: { exprs: [a], ${T} } } }`],
  ['unique-ids', `project: { exprs: ["redefine(a, a + 1)"], ${T} }`],
  ['placement', `filter: { condition: sum(a) > 1, ${T} }`],
  ['placement', `sort: { keys: [rank() over ()], ${T} }`],
  ['placement', `project: { exprs: [range(3)], ${T} }`],
  ['variable-scope', `project: { exprs: ["let(v, a, v) + free_variable('integer')"], ${T} }`],
  [
    'nullability',
    `project: { exprs: ["ref(u.id, nullable => false) + 1"], input: { join: { type: left, condition: t.a = u.a, ${SIDES} } } }`,
  ],
  ['nullability', 'values: { columns: [n integer not null], rows: [[null]] }'],
])('a plan can fail %s on purpose: %s', (check, text) => {
  expect(failedCheck(plan(text))).toBe(check);
});

test('a typo is shown where it is', () => {
  const text = 'plan:\n  filter:\n    condition: a > 1 and idd < 3\n    input: { scan: t }';
  expect(refusalOf(() => fromYaml(text))).toMatchInlineSnapshot(`
    "case.yaml:3:26: column "idd" does not exist. Did you mean "id"?
      3 |     condition: a > 1 and idd < 3
        |                          ^^^"
  `);
});

test.each([
  ['fliter: {}', 'unknown operator "fliter". Did you mean "filter"?'],
  [`filter: { conditon: a, ${T} }`, '"filter" has no key "conditon". Did you mean "condition"?'],
  [`filter: { condition: a in (1, 2), ${T} }`, 'quote an expression that holds a comma'],
  ['filter: { condition: true }', '"filter" needs the key "input"'],
  ['filter: { condition: true, input: t }', 'expected a plan'],
  ['scan: t, alias: x', '"alias" stands beside "scan"'],
  ['scan: nn', 'table "nn" does not exist. Did you mean "n"?'],
  [`filter: { condition: , ${T} }`, 'a value is missing here'],
  ['scan: recent', '"recent" is a view'],
  ['scan: { table: n, columns: [cent] }', 'column "cent" does not exist. Did you mean "cents"?'],
  [`filter: { condition: a, ${T} }`, 'expected type boolean, but the expression has type integer'],
  [`filter: { condition: $4 > 1, ${T} }`, '$4 is out of range: the input has 4 columns'],
  [`project: { exprs: a, ${T} }`, '"exprs" of "project": expected a list'],
  [`project: { exprs: [x.*], ${T} }`, 'the input has no columns of "x"'],
  [`project: { exprs: ["ref(a, nulable => false)"], ${T} }`, 'Did you mean "nullable"?'],
  [`project: { exprs: ["ref(a + 1, nullable => false)"], ${T} }`, 'ref is written ref(column, nullable => false)'],
  [`project: { exprs: [outer_ref(a)], ${T} }`, 'further out than there are subqueries'],
  [`join: { type: lefty, condition: true, ${SIDES} }`, 'Did you mean "left"?'],
  [`join: { ${SIDES} }`, 'a join needs a condition'],
  [`join: { type: cross, output: [a], ${SIDES} }`, 'column "a" is ambiguous'],
  [`join: { type: semi, condition: true, output: [4], ${SIDES} }`, '$4 is out of range'],
  [`aggregate: { calls: [sum(a) + 1], ${T} }`, 'expected an aggregate call'],
  [`aggregate: { keys: [a], grouping-sets: [[b]], ${T} }`, 'column "b" does not exist'],
  [`limit: { count: -1, ${T} }`, 'expected a whole number, 0 or more'],
  ['values: { rows: [[1], [2, 3]] }', 'a row has 2 values for 1 column'],
  ['values: { columns: [n intger], rows: [[1]] }', 'Did you mean "integer"?'],
  ['union: { inputs: [{ scan: t }, { scan: u }] }', 'needs 4 columns, but input 2 has 3 columns'],
  [`filter: { condition: true, subqueries: { s: { scan: u } }, ${T} }`, 'no expression reads the subquery "s"'],
  [`filter: { condition: a in (table s), subqueries: { s: { scan: u } }, ${T} }`, 'has 3 columns, not 1'],
  [`filter: { condition: exists (table s limit 1), subqueries: { s: { scan: u } }, ${T} }`, 'with nothing more'],
  [`limit: { input: { result: { columns: [a], ${T} } } }`, 'can only be the root'],
])('%s is refused', (text, message) => {
  expect(refusalOf(() => plan(text))).toMatch(/^case\.yaml:1:\d+: /);
  expect(refusalOf(() => plan(text))).toContain(message);
});

test.each([
  ['{ shared: { recent: { scan: t } }, plan: { reference: recnt } }', 'Did you mean "recent"?'],
  ['{ shared: { a: { reference: b }, b: { reference: a } }, plan: { scan: t } }', 'in a cycle: a -> b -> a'],
  ['{ shared: [], plan: { scan: t } }', '"shared" must be a map'],
  ['{ shared: { a: { pined: false, plan: { scan: t } } }, plan: { scan: t } }', 'Did you mean "pinned"?'],
])('%s is refused', (text, message) => {
  expect(refusalOf(() => fromYaml(text))).toContain(message);
});

test('a mutated plan is refused or read, and can then be checked and printed', () => {
  const cases = QUERIES.map((sql) => toYamlCase(fromSql(sql)));
  let read = 0;
  const property = fc.property(
    mutationsOf(cases, (document) => stringify(document)),
    (text) => {
      refusalOf(() => {
        const query = fromYaml(text);
        expect(treeOf(query)).toMatch(/^Result/);
        if (!failedCheck(query)) run(query);
        read++;
      });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(read).toBeGreaterThan(50);
});
