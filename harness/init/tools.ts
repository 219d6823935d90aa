// One recognizer for each tool whose files say where an application's schema and queries are.
import { basename, dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { entriesOf, entryAt } from '../suite/files.js';
import { sqitchProjectIn } from '../suite/migration-tools/sqitch.js';
import type { Application, Orm, Recognizer } from './application.js';
import { manifestsIn, otherDatabaseIn } from './databases.js';
import { sqlFolderIn, usualSchemaIn } from './own-files.js';
import { nearestWith } from './repository.js';
import { NODE, pythonIn, RUBY } from './runtimes.js';
import { skim, skimJson } from './skim.js';
import { sqlcApplication } from './sqlc.js';
import { SUPABASE_PRELUDE } from './supabase-prelude.js';

const dumpedTo = (file: string): Pick<Application, 'schema' | 'dump'> => ({ schema: [file], dump: file });

const entries = v.optional(v.record(v.string(), v.string()), {});
const manifest = v.object({ scripts: entries, dependencies: entries, devDependencies: entries });
const MIGRATING_SCRIPT = /^(?:db:)?migrat(?:e|ions?)(?::(?:run|up|latest|deploy))?$/;

/** `usual` is the tool's own command, for a project that has no script which migrates. */
function nodeOrm(from: string, usual: string): Orm {
  const folder = nearestWith('package.json', from) ?? from;
  const scripts = Object.entries(skimJson(manifest, join(folder, 'package.json'))?.scripts ?? {});
  const [script] = scripts.find(([name, run]) => MIGRATING_SCRIPT.test(name) && !/\bdev\b/.test(run)) ?? [];
  return { folder, runtime: NODE, migrate: script ? `run ${script}` : `exec ${usual}`, test: 'run test' };
}

const prisma: Recognizer = (file, cwd) => {
  const folder = dirname(file);
  const provider = /^\s*datasource\s[^}]*?provider\s*=\s*"(\w+)"/m.exec(skim(file, cwd))?.[1];
  if (provider === undefined) return undefined;
  const migrations = sqlFolderIn(folder, ['migrations', '../migrations']);
  return {
    tool: 'Prisma',
    otherDatabase: otherDatabaseIn(provider),
    ...(migrations ? { schema: [migrations] } : dumpedTo(join(folder, 'schema.sql'))),
    queries: sqlFolderIn(folder, ['sql']),
    orm: nodeOrm(folder, migrations ? 'prisma migrate deploy' : 'prisma db push'),
  };
};

/** The config is code, so only what it states as plain text is read. */
const drizzleConfig: Recognizer = (file, cwd) => {
  const folder = dirname(file);
  const code = skim(file, cwd).replace(/^\s*\/\/.*/gm, '');
  const stated = (key: string): string | undefined =>
    new RegExp(`\\b${key}["']?\\s*:\\s*["'\`]([^"'\`]+)`).exec(code)?.[1];
  const migrations = sqlFolderIn(folder, [stated('out') ?? 'drizzle']);
  if (!migrations && stated('out') === undefined && /\bout\s*[:,]/.test(code)) return undefined;
  return {
    tool: 'Drizzle',
    otherDatabase: otherDatabaseIn(stated('dialect')),
    ...(migrations ? { schema: [migrations] } : dumpedTo(join(folder, 'schema.sql'))),
    orm: nodeOrm(folder, migrations ? 'drizzle-kit migrate' : 'drizzle-kit push'),
  };
};

const drizzleJournal: Recognizer = (file) => {
  const journal = skimJson(v.object({ dialect: v.string() }), file);
  const folder = dirname(dirname(file));
  const orm = nodeOrm(folder, 'drizzle-kit migrate');
  return journal && { tool: 'Drizzle', otherDatabase: otherDatabaseIn(journal.dialect), schema: [folder], orm };
};

/** Those whose migrations are code. */
const NODE_ORMS = [
  { dependency: 'typeorm', tool: 'TypeORM', migrate: 'typeorm-ts-node-commonjs migration:run -d src/data-source.ts' },
  { dependency: '@mikro-orm/core', tool: 'MikroORM', migrate: 'mikro-orm migration:up' },
  { dependency: 'sequelize', tool: 'Sequelize', migrate: 'sequelize-cli db:migrate' },
  { dependency: 'knex', tool: 'Knex', migrate: 'knex migrate:latest' },
];

const nodePackage: Recognizer = (file, cwd) => {
  const folder = dirname(file);
  const { dependencies = {} } = skimJson(manifest, file) ?? {};
  const found = NODE_ORMS.find(({ dependency }) => dependency in dependencies);
  if (!found) return undefined;
  const inSql = usualSchemaIn(folder, cwd).filter((path) => entryAt(path) === 'folder');
  return {
    tool: found.tool,
    otherDatabase: otherDatabaseIn(manifestsIn(folder)),
    ...(inSql.length > 0 ? { schema: inSql } : dumpedTo(join(folder, 'schema.sql'))),
    orm: nodeOrm(folder, found.migrate),
  };
};

const rails: Recognizer = (file, cwd) => {
  const structure = join(dirname(file), 'structure.sql');
  if (basename(dirname(file)) !== 'db' || (file !== structure && entryAt(structure))) return undefined;
  const folder = dirname(dirname(file));
  const adapters = skim(join(folder, 'config/database.yml'), cwd).match(/^\s*adapter:.*/gm);
  const test = entryAt(join(folder, 'spec')) ? 'bundle exec rspec' : 'bin/rails test';
  return {
    tool: 'Rails',
    otherDatabase: otherDatabaseIn(adapters?.join()),
    ...(file === structure ? { schema: [structure] } : dumpedTo(join(folder, 'db/schema.sql'))),
    orm: { folder, runtime: RUBY, migrate: 'bin/rails db:schema:load db:migrate', test, env: { RAILS_ENV: 'test' } },
  };
};

function pythonApplication(tool: string, folder: string, settings: string, migrate: string, test: string): Application {
  return {
    tool,
    otherDatabase: otherDatabaseIn(
      [settings.replace(/#.*/g, ''), manifestsIn(folder), manifestsIn(dirname(folder))].join(),
    ),
    ...dumpedTo(join(folder, 'schema.sql')),
    orm: { folder, runtime: pythonIn(folder), migrate, test },
  };
}

const django: Recognizer = (file, cwd) => {
  const code = skim(file, cwd);
  if (!code.includes('DJANGO_SETTINGS_MODULE')) return undefined;
  const folder = dirname(file);
  const module = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)/.exec(code)?.[1] ?? 'settings';
  const settings = skim(join(folder, `${module.replaceAll('.', '/')}.py`), cwd);
  // Where the database comes from a variable, the one that is written is only a default.
  const stated = /DATABASE_URL|dj_database_url|env\.db/.test(settings) ? '' : settings;
  const test = /pytest-django/.test(manifestsIn(folder)) ? 'pytest' : 'python manage.py test --noinput';
  return pythonApplication('Django', folder, stated, 'python manage.py migrate', test);
};

const alembic: Recognizer = (file, cwd) => {
  const url = /^sqlalchemy\.url.*/m.exec(skim(file, cwd))?.[0] ?? '';
  return pythonApplication('Alembic', dirname(file), url, 'alembic upgrade head', 'pytest');
};

const supabase: Recognizer = (folder) => {
  const migrations = sqlFolderIn(folder, ['migrations', 'schemas']);
  const prelude = { name: 'supabase-prelude.sql', text: SUPABASE_PRELUDE };
  return migrations === undefined ? undefined : { tool: 'Supabase', schema: [migrations], prelude };
};

const sqitch: Recognizer = (file, cwd) => {
  const project = sqitchProjectIn(dirname(file), cwd);
  return project && { tool: 'Sqitch', otherDatabase: otherDatabaseIn(project.engine), schema: [project.deploy] };
};

/** Its usual folder, which Spring may divide by database. */
const flyway: Recognizer = (folder, cwd) => {
  const migrations = entryAt(join(folder, 'resources')) && join(folder, 'resources/db/migration');
  if (!migrations || !sqlFolderIn(migrations, ['.'])) return undefined;
  const own = entriesOf(migrations, cwd).find(({ name }) => /^postgres(?:ql)?$/.test(name));
  const otherDatabase = own ? undefined : otherDatabaseIn(manifestsIn(join(folder, '../..')));
  return { tool: 'Flyway', otherDatabase, schema: [join(migrations, own?.name ?? '')] };
};

const pgtypedConfig = v.object({
  srcDir: v.string(),
  transforms: v.array(v.object({ mode: v.string(), include: v.optional(v.string(), '**/*.sql') })),
});

/** pgTyped asks a live database for its types, so its config names no schema. */
const pgtyped: Recognizer = (file, cwd) => {
  const config = skimJson(pgtypedConfig, file);
  if (!config) return undefined;
  const folder = dirname(file);
  const { srcDir, transforms } = config;
  const include = transforms
    .filter(({ mode }) => mode === 'sql')
    .map(({ include }) => include.replace(/^(?!\*\*)/, '**/'));
  const schema = usualSchemaIn(folder, cwd);
  return {
    tool: 'pgTyped',
    ...(schema.length > 0 ? { schema } : dumpedTo(join(folder, 'schema.sql'))),
    ...(include.length > 0 && { queries: resolve(folder, srcDir), include }),
  };
};

/** By the name of a file or folder. The first are those that also say where the queries are. */
export const TOOLS: readonly (readonly [RegExp, Recognizer])[] = [
  [/^sqlc\.(?:ya?ml|json)$/, sqlcApplication],
  [/^(?:config|pgtyped.*)\.json$/, pgtyped],
  [/^supabase$/, supabase],
  [/\.prisma$/, prisma],
  [/^drizzle(?:\..+)?\.config\.(?:[cm]?[jt]s|json)$/, drizzleConfig],
  [/^_journal\.json$/, drizzleJournal],
  [/^sqitch\.(?:conf|plan)$/, sqitch],
  [/^main$/, flyway],
  [/^(?:structure\.sql|schema\.rb)$/, rails],
  [/^manage\.py$/, django],
  [/^alembic\.ini$/, alembic],
  [/^package\.json$/, nodePackage],
];
