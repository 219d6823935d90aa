import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchSuite, type Files } from '../../testing/scratch-suite.js';

const dump = (name: string): string =>
  readFileSync(new URL(`../../../src/sql/schema/fixtures/${name}`, import.meta.url), 'utf8');

const WORKFLOW = '.github/workflows/planlock.yml';

test('the sample suite passes, and meets its own expectations of the opt-in rules', async () => {
  const suite = scratchSuite();
  expect((await suite.run('init', 'my suite')).stdout).toContain('Next, in my suite:\n  npx planlock update');
  expect((await suite.run('update', '--config', 'my suite')).exitCode).toBe(0);
  const { exitCode, cases } = await suite.json('check', '--config', 'my suite/planlock.yaml');
  expect([exitCode, cases.length]).toEqual([0, 12]);
});

test('it overwrites nothing', async () => {
  const suite = scratchSuite({ '.gitattributes': 'mine' });
  expect((await suite.run('init')).stdout).toContain('kept   .gitattributes');
  suite.write({ 'planlock.yaml': '# edited' });
  const before = suite.contents('.');
  expect(await suite.run('init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('already exists') });
  expect(suite.contents('.')).toEqual({ ...before, '.gitattributes': 'mine' });
});

test.each<[string, Files, string[], object, string[]]>([
  [
    'a dump and queries that are named',
    { 'db/a: b.sql': dump('pg-dump.sql'), 'sql/q.sql': 'select times(id) from happy' },
    ['--schema', 'db/a: b.sql', '--queries', 'sql'],
    { schema: 'db/a: b.sql', queries: 'sql', dialect: 'postgres' },
    [],
  ],
  [
    'a dump alone',
    { 'shop.sql': dump('mysql.sql') },
    [],
    { schema: 'shop.sql', dialect: 'mysql' },
    ['queries/example.sql'],
  ],
  [
    'loose files',
    { 'dump.sql': dump('pg-dump.sql'), 'q.sql': 'select * from spent' },
    [],
    { schema: 'dump.sql', queries: '.' },
    [],
  ],
  [
    'migrations and data',
    { 'migrations/1.sql': 'create table t (a int)', 'queries/q.sql': 'select a from t', 'data/t.csv': 'a\n1' },
    [],
    { schema: 'migrations', data: 'data' },
    [],
  ],
])('it builds a gate around %s', async (_, files, flags, config, added) => {
  const suite = scratchSuite(files);
  await suite.run('init', ...flags);
  expect(suite.list('.')).toEqual([...Object.keys(files), ...added, 'planlock.yaml', WORKFLOW].sort());
  expect(parse(suite.read('planlock.yaml'))).toMatchObject(config);
  expect(await suite.run('update')).toMatchObject({ exitCode: 0 });
  expect(await suite.run('check')).toMatchObject({ exitCode: 0 });
});

test('the sample suite works on another engine', async () => {
  const suite = scratchSuite();
  await suite.run('init', '--engine', 'duckdb');
  expect(await suite.run('update')).toMatchObject({ exitCode: 0 });
  expect(suite.list('golden')).toContain('duckdb/revenue-by-region.on.plan');
});

test('inside a repository, the workflow runs in the folder of the suite', async () => {
  const suite = scratchSuite({ '.git/HEAD': '', 'package.json': '{ "devDependencies": { "planlock": "*" } }' });
  const { stdout } = await suite.run('init', 'plans');
  expect(stdout).toContain(`move ours to ${WORKFLOW}`);
  expect(parse(suite.read(`plans/${WORKFLOW}`)).jobs.planlock.steps.slice(-2)).toEqual([
    { run: 'npm ci' },
    { run: 'npx --no-install planlock check --format github', 'working-directory': 'plans' },
  ]);
});

test.each([
  [['--schema', 'gone.sql'], 'gone.sql does not exist'],
  [['--engine', 'duck'], 'Did you mean "duckdb"?'],
])('with %j it writes nothing', async (flags, message) => {
  const suite = scratchSuite();
  expect(await suite.run('init', ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(suite.list('.')).toEqual([]);
});
