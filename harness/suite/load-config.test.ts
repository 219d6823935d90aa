import { describe, expect, test } from 'vitest';
import { scratchSuite, type Files } from '../testing/scratch-suite.js';
import type { Config } from './config.js';
import { loadConfig, loadConfigOrDefault, type ConfigOptions } from './load-config.js';
import { relativePath } from './paths.js';
import { refusalOf } from './testing/refusal.js';

function load(text: string, options: Partial<ConfigOptions> = {}, files: Files = {}): Promise<Config> {
  return loadConfig(undefined, { cwd: scratchSuite({ 'planlock.yaml': text, ...files }).dir, env: {}, ...options });
}

test('it is found above the working folder, with its defaults, and paths relative to itself', async () => {
  const suite = scratchSuite({ 'planlock.yml': 'data: in\\csv', 'schema.sql': '', 'deep/er/file': '' });
  expect(await loadConfig(undefined, { cwd: suite.path('deep/er'), env: {}, golden: 'out' })).toMatchObject({
    engine: { name: 'builtin' },
    dialect: 'postgres',
    schema: [suite.path('schema.sql')],
    data: suite.path('in/csv'),
    queries: suite.path('queries'),
    golden: suite.path('deep/er/out'),
    validation: { enabled: true, nullability: true },
  });
});

test('a missing config says how to get one, unless none is needed', async () => {
  const options = { cwd: scratchSuite().dir, env: {}, engine: 'duckdb' };
  await expect(loadConfig(undefined, options)).rejects.toThrow('Run "planlock init"');
  expect(await loadConfigOrDefault(undefined, options)).toMatchObject({ engine: { name: 'duckdb' }, schema: [] });
});

test('variants', async () => {
  expect((await load('variants: { base: , eager: { enable: [a] } }')).variants).toEqual({
    base: { enable: [], disable: [] },
    eager: { enable: ['a'], disable: [] },
  });
});

test.each([
  [
    ['10_c.sql', '2_b.up.sql', '2_b.down.sql', '1_a.SQL', 'notes.md'],
    ['1_a.SQL', '2_b.up.sql', '10_c.sql'],
  ],
  [
    ['1_a_up.sql', '1_a_down.sql', '2_scale_down.sql'],
    ['1_a_up.sql', '2_scale_down.sql'],
  ],
  [
    ['2_b/up.sql', '2_b/down.sql', '1_a/migration.sql'],
    ['1_a/migration.sql', '2_b/up.sql'],
  ],
  [
    ['R__v.sql', 'V1.1__b.sql', 'U1__a.sql', 'V1__a.sql', 'V2__c.sql'],
    ['V1__a.sql', 'V1.1__b.sql', 'V2__c.sql', 'R__v.sql'],
  ],
])('migrations %j', async (names, expected) => {
  const { schema, cwd } = await load('schema: m', {}, Object.fromEntries(names.map((name) => [`m/${name}`, ''])));
  expect(schema.map((file) => relativePath(`${cwd}/m`, file))).toEqual(expected);
});

describe('variables', () => {
  const POSTGRES = 'engine: { name: postgres, url: ${PG_URL} } # ${UNSET}';

  test('work in a flow map, and stay text', async () => {
    const url = 'postgres://u:p, }#: [x@h/db';
    expect((await load(POSTGRES, { env: { PG_URL: url } })).engine).toEqual({ name: 'postgres', url });
  });

  test('have fallbacks and an escape', async () => {
    expect((await load('review: ["${A:-x}-${B}", "$${B}"]', { env: { B: 'y' } })).review).toEqual(['x-y', '${B}']);
  });

  test('must be set, unless --engine replaces the engine that needs them', async () => {
    expect(await refusalOf(() => load(POSTGRES, { engine: 'postgres' }))).toContain(
      'planlock.yaml:1:32: the environment variable PG_URL is not set',
    );
    expect((await load(POSTGRES, { engine: 'duckdb' })).engine).toEqual({ name: 'duckdb' });
  });

  test.each([
    'dialect: ${SECRET}',
    'limits: { work: ${SECRET} }',
    'engine: { name: postgres, url: "postgres://me:hunter2@host/db", colour: red }',
    'engine: { name: postgres, url: "host=h password=hunter2", colour: red }',
    'engine: { name: postgres, url: postgres://me:hunter2@host/db ]',
    'engine: |postgres://me:hunter2@host/db',
    'engine: postgres://me:hunter2@host/db',
  ])('no secret shows in the error for %s', async (text) => {
    const refusal = await refusalOf(() => load(text, { env: { SECRET: 'hunter2' } }));
    expect(refusal).toContain('planlock.yaml:1:');
    expect(refusal).not.toContain('hunter2');
  });
});

test.each([
  ['golden: g\nquerys: q', '2:1: unknown key "querys". Did you mean "queries"?'],
  ['validation: { nulability: true }', '1:15: unknown key "nulability". Did you mean "nullability"?'],
  ['engine: { name: duckdb, url: x }', '1:25: unknown key "url". The keys here are name, database, settings, counts.'],
  ['policies: { forbid: [{ operater: x }] }', '1:24: unknown key "operater". Did you mean "operator"?'],
  [
    'engine: duckbd',
    '1:9: "engine" must be "builtin" or "duckdb" or "postgres" or "spark" or "command". Did you mean "duckdb"?',
  ],
  ['engine: command', '1:9: "engine" needs the key "command"'],
  ['review: push-filters', '1:9: "review" must be a list'],
  ['plugins: [1]', '1:11: an item of "plugins" must be text'],
  ['validation: { enabled: yes }', '1:24: "enabled" must be true or false'],
  ['validation: [enabled]', '1:13: "validation" must be a map, not a list'],
  ['- a', '1:1: the config must be a map'],
  ['data:', '1:1: "data" has no value'],
  ['limits: { work: 0 }', '1:17: "work" must be more than 0'],
  ['variants: { none: {} }', '1:13: "none" always exists'],
  ['variants: { ../x: {} }', '1:13: "../x" goes into file names'],
  ['variants: { a: {} }\nreview: [b]', '2:1: "review" has no effect beside "variants"'],
  ['data: a\ndata: b', '2:1: the key "data" is given twice'],
  ['schema: [planlock.yaml, gone.sql]', '1:25: the schema gone.sql does not exist'],
])('refuses %j', async (text, message) => {
  expect(await refusalOf(() => load(text))).toContain(`planlock.yaml:${message}`);
});

test('an unknown --engine gets the nearest name', async () => {
  await expect(load('', { engine: 'postgre' })).rejects.toThrow('unknown engine "postgre". Did you mean "postgres"?');
});

test.each([1, 2])('a stored config with ruleset %i loads as one without the key', async (edition) => {
  const suite = scratchSuite({
    'planlock.yaml': `ruleset: ${edition}`,
    'schema.sql': 'create table t (a int, b int); create table u (id int primary key)',
    'queries/q.sql': 'select a from t left join u on id = b',
  });
  expect((await loadConfig(undefined, { cwd: suite.dir, env: {} })).validation).toEqual({
    enabled: true,
    nullability: true,
  });
  const explained = await suite.run('explain', 'q');
  expect(explained).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining('Join') });
  suite.write({ 'planlock.yaml': '' });
  expect(await suite.run('explain', 'q')).toEqual(explained);
});
