import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchSuite, type Files, type ScratchSuite } from '../../testing/scratch-suite.js';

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

const MIGRATION = 'create table t (id int primary key);';
const NAMED_QUERY = '-- name: Get :one\nselect id from t where id = $1;';
const POSTGRES = { engine: 'postgres' };

test.each<[string, Files, object]>([
  [
    'sqlc, in a subfolder',
    {
      'api/sqlc.yml': 'version: "2"\nsql:\n- { engine: postgresql, schema: db/m/, queries: ./db/q }',
      'api/db/m/1.sql': MIGRATION,
      'api/db/q/t.sql': NAMED_QUERY,
    },
    { ...POSTGRES, schema: 'api/db/m', queries: 'api/db/q' },
  ],
  [
    'sqlc 1, with globs and two schemas',
    {
      'sqlc.json': JSON.stringify({
        packages: [
          { schema: 'other.sql', queries: 'x/other.sql' },
          { schema: ['s/*.sql'], queries: ['*/queries.sql'] },
        ],
      }),
      'other.sql': MIGRATION,
      'x/other.sql': NAMED_QUERY,
      's/a.sql': MIGRATION,
      'a/queries.sql': NAMED_QUERY,
      'b/queries.sql': NAMED_QUERY,
    },
    { ...POSTGRES, schema: 's/a.sql', queries: '.', include: ['*/queries.sql'] },
  ],
  [
    'sqlc on MySQL',
    {
      'sqlc.yaml': 'sql: [{ engine: mysql, schema: s.sql, queries: q.sql }]',
      's.sql': MIGRATION,
      'q.sql': NAMED_QUERY,
    },
    {
      engine: expect.toSatisfy((engine) => (engine.name ?? engine) === 'builtin'),
      dialect: 'mysql',
      include: ['q.sql'],
    },
  ],
  [
    'pgTyped',
    {
      'config.json': '{ "srcDir": "./src/", "transforms": [{ "mode": "sql", "include": "*.sql" }] }',
      'sql/schema.sql': MIGRATION,
      'src/a/t.sql': '/* @name Get */ select id from t where id = :id!;',
    },
    { ...POSTGRES, schema: 'sql/schema.sql', queries: 'src', include: ['**/*.sql'] },
  ],
  [
    'Prisma',
    {
      'packages/db/prisma/schema.prisma':
        'generator c {\n provider = "js"\n}\ndatasource db {\n provider = "postgresql"\n}',
      'packages/db/prisma/migrations/1_init/migration.sql': MIGRATION,
      'packages/db/prisma/sql/get.sql': 'select id from t where id = $1',
    },
    { ...POSTGRES, schema: 'packages/db/prisma/migrations', queries: 'packages/db/prisma/sql' },
  ],
  [
    'Drizzle, with a computed config',
    {
      'drizzle.config.ts': 'export default { out: join(here, "m") }',
      'db/m/0000_a.sql': MIGRATION,
      'db/m/meta/_journal.json': '{ "dialect": "postgresql" }',
    },
    { ...POSTGRES, schema: 'db/m', queries: 'queries' },
  ],
  ['Rails', { 'db/structure.sql': MIGRATION, 'db/schema.rb': '' }, { ...POSTGRES, schema: 'db/structure.sql' }],
  [
    'Supabase',
    { 'supabase/migrations/1_a.sql': MIGRATION, 'seed.sql': 'select 1' },
    { ...POSTGRES, schema: ['supabase-prelude.sql', 'supabase/migrations'], queries: 'queries' },
  ],
  [
    'no tool, but parameters',
    { 'db/migration/1.sql': MIGRATION, 'db/query/t.sql': NAMED_QUERY },
    { ...POSTGRES, schema: 'db/migration', queries: 'db/query' },
  ],
])('it reads the layout of an application: %s', async (_, files, config) => {
  const suite = scratchSuite(files);
  expect(await suite.run('init')).toMatchObject({ exitCode: 0 });
  expect(parse(suite.read('planlock.yaml'))).toMatchObject(config);
});

test.each([
  [{ 'db/schema.rb': '' }, 'SCHEMA_FORMAT=sql bin/rails db:schema:dump'],
  [{ 'web/manage.py': 'DJANGO_SETTINGS_MODULE' }, '"$DATABASE_URL" > web/schema.sql'],
])('where the schema is not SQL, as in %j, it says how to dump it and capture the queries', async (files, command) => {
  const { stdout } = await scratchSuite(files).run('init');
  expect(stdout).toContain(command);
  expect(stdout).toContain('planlock capture');
});

const manifest = (specifier: string): string => JSON.stringify({ devDependencies: { planlock: specifier } });

function repository(files: Files): ScratchSuite {
  const suite = scratchSuite({ '.gitignore': 'node_modules\n', 'package-lock.json': '{}', ...files });
  execFileSync('git', ['init', '--quiet'], { cwd: suite.dir });
  return suite;
}

test("each suite's workflow is at the root, and runs in the suite's folder", async () => {
  const suite = repository({
    'db/structure.sql': MIGRATION,
    'package.json': manifest('*'),
    'pnpm-lock.yaml': 'planlock',
  });
  await suite.run('init', 'plans');
  await suite.run('init', 'more/plans');
  expect(parse(suite.read('plans/planlock.yaml')).schema).toBe('../db/structure.sql');
  expect(suite.list('.github/workflows')).toEqual(['planlock-more-plans.yml', 'planlock.yml']);
  expect(parse(suite.read(WORKFLOW)).jobs.planlock.steps.slice(-3, -1)).toEqual([
    { run: expect.stringContaining('pnpm install') },
    { run: expect.stringContaining('planlock check --format github --also markdown='), 'working-directory': 'plans' },
  ]);
});

test.each<[Files, string]>([
  [{ 'package.json': '{ "scripts": { "planlock": "planlock" } }' }, 'add planlock to the devDependencies'],
  [{ 'package.json': manifest('file:p.tgz'), '.gitignore': 'node_modules\n*.tgz' }, 'git add --force p.tgz'],
  [{ 'package.json': manifest('file:../p.tgz') }, 'outside the repository'],
  [{ 'package.json': manifest('github:someone/planlock') }, 'npm 12 refuses'],
  [{ 'package.json': manifest('https://example.com/p.tgz') }, 'npm 12 refuses'],
  [{ 'package.json': manifest('*'), '.gitignore': '' }, 'Add node_modules to .gitignore'],
  [{ 'package.json': manifest('*'), '.gitignore': 'node_modules\n*-lock.json' }, 'git ignores package-lock.json'],
  [{ 'package.json': manifest('*'), '.gitignore': 'node_modules\n*.plan' }, 'git ignores the goldens'],
])('it warns that CI would fail with %j', async (files, warning) => {
  expect((await repository(files).run('init')).stdout).toContain(warning);
});

test.each<Files>([
  { 'package.json': manifest('file:p.tgz') },
  { 'package.json': manifest('git+https://example.com/p.git'), '.npmrc': 'allow-git=root' },
])('it has no warning for %j', async (files) => {
  expect((await repository(files).run('init')).stdout).toMatch(/# the gate\n$/);
});

test.each([
  [['--schema', 'gone.sql'], 'gone.sql does not exist'],
  [['--engine', 'duck'], 'Did you mean "duckdb"?'],
])('with %j it writes nothing', async (flags, message) => {
  const suite = scratchSuite();
  expect(await suite.run('init', ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(suite.list('.')).toEqual([]);
});
