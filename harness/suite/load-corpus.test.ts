import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import fc from 'fast-check';
import type { Corpus } from '../model/case.js';
import { selectCases } from '../session/selection.js';
import { scratchSuite, type Files, type ScratchSuite } from '../testing/scratch-suite.js';
import { loadConfig } from './load-config.js';
import { loadCorpus } from './load-corpus.js';

const corpusIn = async (suite: ScratchSuite, patterns?: string[]): Promise<Corpus> =>
  loadCorpus(await loadConfig(undefined, { cwd: suite.dir, env: {} }), { patterns });

const load = (files: Files, patterns?: string[]): Promise<Corpus> =>
  corpusIn(scratchSuite({ 'planlock.yaml': 'queries: .', ...files }), patterns);

const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);

const sqlById = ({ cases }: Corpus): Record<string, string> =>
  Object.fromEntries(cases.map(({ id, input }) => [id, input.kind === 'sql' ? input.sql.text : input.kind]));

test.each<[string, Files, Record<string, string>]>([
  ['one statement', { 'a b/Cafe\u0301.SQL': '-- why\nselect 1; -- so' }, { 'a b/Café': 'select 1' }],
  [
    'numbers and names',
    { 'a.sql': 'select 1;\n-- name: Top ten :many\nselect 2; select 3' },
    { 'a/1': 'select 1', 'a/Top ten': 'select 2', 'a/3': 'select 3' },
  ],
  [
    'names with no semicolons',
    { 'a.sql': '-- name: x\nselect 1\n\n--name:y\nselect 2' },
    { 'a/x': 'select 1', 'a/y': 'select 2' },
  ],
  [
    'a comment that only looks like a name',
    { 'a.sql': 'select\n-- name: in full\nb; -- name: no' },
    { a: 'select\n-- name: in full\nb' },
  ],
  ['a name that is markup', { 'a.sql': '-- name: <b>|]]>\nselect 1' }, { 'a/<b>|]]>': 'select 1' }],
  ['a YAML map', { 'a.yml': 'sql: select 1; -- done' }, { a: 'select 1' }],
  ['a YAML list', { 'a.yaml': '- { name: 007, sql: x }\n- { plan: { scan: t } }' }, { 'a/007': 'x', 'a/2': 'plan' }],
  ['Substrait', { 'a.json': '{}' }, { a: 'substrait' }],
])('%s', async (_, files, expected) => {
  expect(sqlById(await load(files))).toEqual(expected);
});

test('what planlock writes among the cases is not read as one', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'queries: .',
    'a.sql': 'select 1',
    'fuzz-findings/seed-1-query-2/queries/seed-1-query-2.yaml': 'sql: select 2',
  });
  await suite.run('update', '--format', 'json', '--output', 'report.json');
  await suite.run('impact', '--rule', 'push-filters', '--format', 'json', '--output', 'impact.json');
  expect(suite.list('.')).toEqual(expect.arrayContaining(['report.json', 'impact.json']));
  expect(await corpusIn(suite)).toMatchObject({ cases: [{ id: 'a' }], failures: [] });
});

test("the suite's other files are never cases", async () => {
  const others = [
    'm/1.up.sql',
    'm/1.down.sql',
    'data/a.json',
    'golden/a.json',
    'package.json',
    '.github/a.yml',
    '._a.sql',
  ];
  const files = Object.fromEntries([...others, 'a.sql'].map((name) => [name, 'select 1']));
  const { cases, failures } = await load({ ...files, 'planlock.yaml': '{ queries: ., schema: m, data: data }' });
  expect([idsOf(cases), failures]).toEqual([['a'], []]);
});

test('links are followed, but not in a circle, and a broken one is a failure', async () => {
  const suite = scratchSuite({ 'planlock.yaml': '', 'queries/a.sql': 'select 1', 'more/b.sql': 'select 2' });
  for (const [target, link] of [
    ['more', 'linked'],
    ['queries', 'loop'],
    ['gone', 'broken.sql'],
  ] as const) {
    symlinkSync(suite.path(target), suite.path(`queries/${link}`));
  }
  const { cases, failures } = await corpusIn(suite);
  expect([idsOf(cases), idsOf(failures)]).toEqual([['a', 'linked/b'], ['broken']]);
});

test("a case's settings", async () => {
  const { cases } = await load({
    'a.sql': '-- parameters: [5, x, 9007199254740993]\nselect 1',
    'b.yaml': `{ sql: x, description: y, parameters: { $1: 1.5, day: null }, enable: [e], disable: [d],
      policies: { forbid: [Sort] }, expect: { fires: [f], not-fires: [g], evaluations: { udf: { on: 5 } } } }`,
  });
  expect(cases).toMatchObject([
    { parameters: { 1: 5, 2: 'x', 3: '9007199254740993' } },
    {
      parameters: { 1: 1.5, day: null },
      enable: ['e'],
      disable: ['d'],
      policies: { forbid: ['Sort'] },
      expect: { fires: ['f'], notFires: ['g'], evaluations: { udf: { on: 5 } } },
    },
  ]);
});

test("pgTyped's names", async () => {
  const { cases } = await load({
    'a.sql':
      '/* why */ /* @name X */ select 1;\n/*\n @name Y\n @param r -> ((a!, b)...)\n @param s -> (...)\n*/ select 2',
    'alone.sql': '/* @name Z */ select 3',
  });
  const shapes = { r: { isList: true, fields: ['a', 'b'] }, s: { isList: true, fields: undefined } };
  expect(cases).toMatchObject([{ id: 'a/X' }, { id: 'a/Y', input: { shapes } }, { id: 'alone' }]);
});

test('each set of values is a case', async () => {
  const { cases } = await load({
    'a.sql': '-- parameters: [1]\n-- parameters: [[2, { k: 3 }]]\nselect $1',
    'b.sql': '-- parameters: { n: 1 }\n-- parameters [rare]: { s: x }\nselect :s, :n',
    'c.yaml': '{ sql: x, parameters: { n: 1 }, parameter-sets: { few: { s: x }, many: { n: 2 } } }',
  });
  expect(Object.fromEntries(cases.map(({ id, parameters }) => [id, parameters]))).toEqual({
    'a/1': { 1: 1 },
    'a/2': { 1: [2, { k: 3 }] },
    'b/rare': { n: 1, s: 'x' },
    'c/few': { n: 1, s: 'x' },
    'c/many': { n: 2 },
  });
});

test('a schema file holds only the cases that sqlc would find there', async () => {
  const corpus = await load({
    'schema.sql': 'create table t (a int);\nselect 1;\n-- name: All :many\nselect a from t',
  });
  expect([sqlById(corpus), corpus.skipped]).toEqual([{ 'schema/All': 'select a from t' }, []]);
});

describe('skipping', () => {
  const FILES = {
    'asked.sql': '-- skip: too slow\n-- calls: 12\nselect 1',
    'asked-too.yaml': '{ sql: select 1, skip: later }',
    'ddl.sql': '/* x */ CREATE INDEX i ON t (a); analyze t; call p()',
    'misspelt.sql': 'selcet 1',
    'refused.yaml': '{ sql: vacuum, expect: { error: not supported } }',
    'view.sql': 'create materialized view v as select 1',
  };

  test('is for what asks for it, and for statements with no plan', async () => {
    const { cases, skipped } = await load(FILES);
    expect(idsOf(cases)).toEqual(['misspelt', 'refused', 'view']);
    expect(skipped).toMatchObject([
      { id: 'asked', skip: 'too slow', calls: 12 },
      { id: 'asked-too', skip: 'later' },
      { id: 'ddl/1', skip: 'CREATE has no plan' },
      { id: 'ddl/2', skip: 'ANALYZE has no plan' },
      { id: 'ddl/3', skip: 'CALL has no plan' },
    ]);
  });

  test('takes in a materialized view on a real engine', async () => {
    const { dir } = scratchSuite({ ...FILES, 'planlock.yaml': '{ queries: ., engine: postgres }' });
    const { skipped } = await selectCases(await loadConfig(undefined, { cwd: dir, env: {} }), []);
    expect(idsOf(skipped)).toContain('view');
  });
});

test.each([
  ['admin/**', 'a/x a/y b'],
  ['admin', 'a/x a/y b'],
  ['"**/*.json"', 'a/x a/y b admin/bad'],
  ['a/x, ./queries/b.sql, admin/bad.sql', 'a/y admin/c'],
])('exclude: [%s]', async (patterns, kept) => {
  const { cases, failures } = await load({
    'planlock.yaml': `exclude: [${patterns}]`,
    'queries/a.sql': '-- name: x\nselect 1;\n-- name: y\nselect 2',
    'queries/b.sql': 'select 1',
    'queries/admin/bad.sql': "'",
    'queries/admin/c.json': '{}',
  });
  expect(idsOf([...cases, ...failures]).join(' ')).toBe(kept);
});

test.each([
  ['a.sql', '-- nothing yet', '1:1: this file holds no case'],
  ['a.yaml', '[]', '1:1: this file holds no case'],
  ['a.sql', "select 1;\nselect 'x", '2:8: this quote is never closed'],
  ['a.sql', '-- name: x\n-- name: y\nselect 1', '1:10: the case "x" has no query'],
  ['a.sql', 'select 1;\n-- name: x', '2:10: the case "x" has no query'],
  ['a.sql', '-- name: ../../x\nselect 1', '1:10: "../../x" cannot name a case'],
  ['a.yaml', '- { name: "a\\\\b", sql: x }', '1:11: "a\\\\b" cannot name a case'],
  ['a.sql', `-- name: ${'é'.repeat(101)}\nselect 1`, 'longer than 200 bytes'],
  ['a.sql', '-- name: x\nselect 1;\n-- name: x\nselect 2', '4:1: the id "a/x" is already taken by a.sql:2'],
  ['a.sql', '-- name: x\nselect 1;\n-- name: X\nselect 2', '4:1: the id "a/X" differs only in letter case from "a/x"'],
  ['a.sql', '\n-- parameters: { a: [1 }\nselect 1', '2:24: this is not valid YAML'],
  ['a.sql', '-- skip:\nselect 1', '1:9: "skip" needs a reason'],
  ['a.yaml', 'sql: x\nexpect: { not_fires: [] }', '2:11: unknown key "not_fires". Did you mean "not-fires"?'],
  ['a.yaml', '- name: x', '1:3: a case needs "sql" or "plan"'],
  ['a.yaml', '- select 1', '1:3: a case must be a map'],
  ['a.yaml', 'sql: x\nplan: {}', '2:1: a case with "sql" cannot also have "plan"'],
  ['a.yaml', 'sql: a; b', '1:7: a case holds one statement'],
])('%s with %j fails alone', async (file, text, message) => {
  const { cases, failures } = await load({ [file]: text, 'good.sql': 'select 1' });
  expect(idsOf(cases)).toEqual(['good']);
  expect(failures[0]?.error.describe()).toContain(message);
});

describe('patterns', () => {
  const FILES = { 'a/q1.sql': 'x', 'a/q[2].sql': 'x', 'b.sql': '-- name: q1\nx;\n-- name: r\ny', 'bad.sql': '' };

  test.each([
    ['a/q1', ['a/q1'], []],
    ['./a/q1.sql', ['a/q1'], []],
    ['a/q[2]', ['a/q[2]'], []],
    ['b', ['b/q1', 'b/r'], []],
    ['b/r', ['b/r'], []],
    ['?/q1', ['a/q1', 'b/q1'], []],
    ['**/r', ['b/r'], ['bad']],
    ['{a/q1,b/r}', ['a/q1', 'b/r'], ['bad']],
    ['bad/x', [], ['bad']],
  ])('%s', async (pattern, cases, failures) => {
    const corpus = await load(FILES, [pattern]);
    expect([idsOf(corpus.cases), idsOf(corpus.failures)]).toEqual([cases, failures]);
  });

  test('selecting one of two colliding cases does not hide the collision', async () => {
    const { cases, failures } = await load({ 'q.sql': 'x', 'Q.yaml': 'sql: x' }, ['q']);
    expect([cases, idsOf(failures)]).toEqual([[], ['q']]);
  });
});

test('a damaged YAML file gives cases or a failure', async () => {
  const text =
    '- name: a\n  sql: |\n    select 1\n  expect: &e { fires: [x] }\n- { sql: "b\\n", expect: *e, parameters: [1] }\n';
  const suite = scratchSuite({ 'planlock.yaml': '' });
  const inserted = fc.constantFrom('', ...'-:?[]{}&*!|>"\'#,\n\t', '<<: ', '!!set ', '!!omap ', '!!binary ', '---\n');
  const property = fc.asyncProperty(fc.nat(text.length), fc.nat(6), inserted, async (start, length, piece) => {
    suite.write({ 'queries/a.yaml': text.slice(0, start) + piece + text.slice(start + length) });
    const { cases, failures } = await corpusIn(suite);
    expect(cases.length + failures.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
