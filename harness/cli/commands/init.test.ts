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
  expect(suite.read('my suite/planlock.yaml')).not.toContain('fail-on');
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
    ['--schema', 'db/a: b.sql', '--queries', 'sql', '--engine', 'builtin'],
    { schema: 'db/a: b.sql', queries: 'sql', dialect: 'postgres' },
    [],
  ],
  [
    'a dump alone',
    { 'shop.sql': dump('mysql.sql') },
    ['--engine', 'builtin'],
    { schema: 'shop.sql', dialect: 'mysql' },
    ['queries/example.sql'],
  ],
  [
    'loose files',
    { 'dump.sql': dump('pg-dump.sql'), 'q.sql': 'select * from spent' },
    ['--engine', 'builtin'],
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
const POSTGRES = { engine: 'postgres', 'fail-on': 'harm' };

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
    'sqlc in a hidden folder, on SQLite too',
    {
      '.tools/sqlc.yaml': 'sql: [{ engine: sqlite, schema: ../o.sql, queries: ../q }, { schema: ../m, queries: ../q }]',
      'm/1.sql': MIGRATION,
      'q/t.sql': NAMED_QUERY,
    },
    { ...POSTGRES, schema: 'm', queries: 'q' },
  ],
  ['Sqitch', { 'db/sqitch.plan': 't 2024 A', 'db/deploy/t.sql': MIGRATION }, { ...POSTGRES, schema: 'db/deploy' }],
  [
    'Flyway',
    { 'app/src/main/resources/db/migration/postgresql/V1__t.sql': MIGRATION },
    { ...POSTGRES, schema: 'app/src/main/resources/db/migration/postgresql' },
  ],
  ['a dump', { 'shop.sql': `-- PostgreSQL database dump\n${MIGRATION}`, 'queries/q.sql': 'table t' }, POSTGRES],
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
      'db/m/meta/_journal.json': '{ "dialect": "postgresql", "entries": [{ "tag": "0000_a" }] }',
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

const stepsOf = (suite: ScratchSuite): { run?: string }[] => parse(suite.read(WORKFLOW)).jobs.planlock.steps;
const commandsOf = (suite: ScratchSuite): string =>
  stepsOf(suite)
    .flatMap(({ run }) => run ?? [])
    .join('\n');

test.each<[Files, RegExp]>([
  [
    { 'db/schema.rb': '' },
    /db:migrate\npg_dump .* > db\/schema.sql\n.*\n.* capture .*--prune -- bin\/rails test\n.* check /,
  ],
  [
    { 'web/manage.py': 'DJANGO_SETTINGS_MODULE' },
    /manage.py migrate\npg_dump[^]* capture --config \.\. .* -- python manage.py test/,
  ],
  [{ 'alembic.ini': '', 'uv.lock': '' }, /uv run alembic upgrade head\npg_dump[^]* -- uv run pytest/],
  [
    { 'package.json': '{ "dependencies": { "typeorm": "1" }, "scripts": { "migration:run": "x" } }' },
    /npm run migration:run\npg_dump[^]* -- npm run test/,
  ],
])(
  'where the migrations are code, as in %j, the workflow dumps the schema and captures the queries',
  async (files, commands) => {
    const suite = scratchSuite(files);
    expect((await suite.run('init')).stdout).toMatch(/pg_dump .*\n.*planlock capture/);
    expect(commandsOf(suite)).toMatch(commands);
  },
);

test.each<[Files, number]>([
  [{ 'compose.yaml': 'services:\n  db:\n    # image: postgres:13\n    image: postgis/postgis:16-3.4' }, 16],
  [
    { 'docker/docker-compose.dev.yml': 'url: pg://postgres:12@postgres:5432/a\nimage: pgvector/pgvector:0.8.0-pg17' },
    17,
  ],
  [{ '.github/workflows/ci.yml': 'image: postgres:${TAG:-14}-alpine' }, 14],
  [{ 'db/structure.sql': `-- Dumped from database version 15.4 (Debian)\n${MIGRATION}` }, 15],
  [{ 'supabase/config.toml': '[db]\nmajor_version = 17' }, 17],
])('it takes the version from %j, and the workflow installs it', async (files, version) => {
  const suite = scratchSuite({ 'db/structure.sql': MIGRATION, ...files });
  await suite.run('init');
  expect(parse(suite.read('planlock.yaml')).engine).toEqual({ name: 'postgres', version });
  expect(commandsOf(suite)).toContain(`install -y postgresql-${version}\n`);
});

test.each<[Files, string]>([
  [{ 'sqlc.yaml': 'sql: [{ engine: sqlite, queries: q.sql }]', 'q.sql': NAMED_QUERY }, 'SQLite'],
  [{ 'schema.prisma': 'datasource db {\n provider = "mysql"\n}' }, 'MySQL'],
  [{ 'manage.py': `"DJANGO_SETTINGS_MODULE", "a.settings"`, 'a/settings.py': 'django.db.backends.sqlite3' }, 'SQLite'],
  [{ 'shop.sql': dump('mysql.sql') }, 'MySQL'],
  [{ 'migrations/1.sql': MIGRATION, 'go.mod': 'require github.com/go-sql-driver/mysql v1' }, 'MySQL'],
])('it stops at another database: %#', async (files, database) => {
  const suite = scratchSuite(files);
  expect(await suite.run('init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`uses ${database}`) });
  expect(suite.list('.')).toEqual(Object.keys(files).sort());
});

test('a repository that is no Node project installs the tarball outside itself', async () => {
  const suite = scratchSuite({ 'go.mod': '', '.github/planlock-1.0.0.tgz': '' });
  await suite.run('init');
  expect(commandsOf(suite)).toMatch(
    /^npm install --prefix \S+ \.\/\.github\/planlock-1\.0\.0\.tgz\n"\$RUNNER_TEMP\S+ check /,
  );
});

const manifest = (specifier: string): string => JSON.stringify({ devDependencies: { planlock: specifier } });

function repository(files: Files): ScratchSuite {
  const suite = scratchSuite({ '.gitignore': 'node_modules\n', 'package-lock.json': '{}', ...files });
  execFileSync('git', ['init', '--quiet'], { cwd: suite.dir });
  return suite;
}

test("each suite's workflow is at the root, and names the suite's config", async () => {
  const suite = repository({
    'db/structure.sql': MIGRATION,
    'package.json': manifest('*'),
    'pnpm-lock.yaml': 'planlock',
  });
  await suite.run('init', 'plans');
  await suite.run('init', 'more/plans');
  expect(parse(suite.read('plans/planlock.yaml')).schema).toBe('../db/structure.sql');
  expect(suite.list('.github/workflows')).toEqual(['planlock-more-plans.yml', 'planlock.yml']);
  expect(commandsOf(suite)).toMatch(/pnpm install[^]*pnpm exec planlock check --config plans --format github/);
});

test('Yarn 2 and later start planlock themselves', async () => {
  const suite = repository({ 'package.json': manifest('*'), 'yarn.lock': '__metadata:\n"planlock@npm:*":' });
  await suite.run('init');
  expect(commandsOf(suite)).toMatch(/yarn install --immutable\n.*yarn run planlock check/);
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
