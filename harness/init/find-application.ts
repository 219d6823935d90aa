import { basename, dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../../src/base/errors.js';
import type { Dialect } from '../../src/catalog/catalog.js';
import { entriesOf, entryAt } from '../suite/files.js';
import { displayPath } from '../suite/paths.js';
import type { Application, Recognizer } from './application.js';
import { sqlFolderIn, usualSchemaIn } from './own-files.js';
import { skim, skimJson } from './skim.js';
import { sqlcApplication } from './sqlc.js';
import { SUPABASE_PRELUDE } from './supabase-prelude.js';

const DEEPEST_LEVEL = 5;
const MOST_FOLDERS_A_LEVEL = 5000;
const NOT_THE_APPLICATION = /^(?:vendor|third_party|testdata|fixtures|venv|site-packages|dist|build|target|tmp)$/;
const PG_DUMP = 'pg_dump --schema-only --no-owner --no-privileges "$DATABASE_URL"';

function dialectNamed(name = 'postgresql'): Dialect | undefined {
  if (/^(?:pg|postg)/.test(name)) return 'postgres';
  return /^(?:mysql|trilogy)/.test(name) ? 'mysql' : undefined;
}

/** For a tool whose migrations are not SQL, or are not there: the file that its user must dump the schema to. */
function dumped(folder: string, cwd: string): Pick<Application, 'schema' | 'dumpCommand'> {
  const file = join(folder, 'schema.sql');
  return { schema: [file], dumpCommand: entryAt(file) ? undefined : `${PG_DUMP} > ${displayPath(file, cwd)}` };
}

const prisma: Recognizer = (file, cwd) => {
  const folder = dirname(file);
  const dialect = dialectNamed(/^\s*datasource\s[^}]*?provider\s*=\s*"(\w+)"/m.exec(skim(file, cwd))?.[1] ?? '');
  const migrations = sqlFolderIn(folder, ['migrations', '../migrations']);
  if (!dialect || (!migrations && dialect !== 'postgres')) return undefined;
  const schema = migrations ? { schema: [migrations] } : dumped(folder, cwd);
  return { tool: 'Prisma', dialect, ...schema, queries: sqlFolderIn(folder, ['sql']) };
};

/** The config is code, so only what it states as plain text is read. */
const drizzleConfig: Recognizer = (file, cwd) => {
  const code = skim(file, cwd).replace(/^\s*\/\/.*/gm, '');
  const stated = (key: string): string | undefined =>
    new RegExp(`\\b${key}["']?\\s*:\\s*["'\`]([^"'\`]+)`).exec(code)?.[1];
  const dialect = dialectNamed(stated('dialect'));
  const migrations = sqlFolderIn(dirname(file), [stated('out') ?? 'drizzle']);
  if (migrations) return dialect && { tool: 'Drizzle', dialect, schema: [migrations] };
  const isComputed = stated('out') === undefined && /\bout\s*[:,]/.test(code);
  return dialect === 'postgres' && !isComputed
    ? { tool: 'Drizzle', dialect, ...dumped(dirname(file), cwd) }
    : undefined;
};

const drizzleJournal: Recognizer = (file) => {
  const dialect = dialectNamed(skimJson(v.object({ dialect: v.string() }), file)?.dialect ?? '');
  return dialect && { tool: 'Drizzle', dialect, schema: [dirname(dirname(file))] };
};

const rails: Recognizer = (file, cwd) => {
  const structure = join(dirname(file), 'structure.sql');
  if (basename(dirname(file)) !== 'db' || (file !== structure && entryAt(structure))) return undefined;
  const dialect = dialectNamed(/^\s*adapter:\s*(\w+)/m.exec(skim(join(file, '../../config/database.yml'), cwd))?.[1]);
  const dumpCommand = file === structure ? undefined : 'SCHEMA_FORMAT=sql bin/rails db:schema:dump';
  return dialect && { tool: 'Rails', dialect, schema: [structure], dumpCommand };
};

const django: Recognizer = (file, cwd) =>
  skim(file, cwd).includes('DJANGO_SETTINGS_MODULE')
    ? { tool: 'Django', dialect: 'postgres', ...dumped(dirname(file), cwd) }
    : undefined;

const supabase: Recognizer = (folder) => {
  const migrations = sqlFolderIn(folder, ['migrations', 'schemas']);
  const prelude = { name: 'supabase-prelude.sql', text: SUPABASE_PRELUDE };
  return migrations === undefined
    ? undefined
    : { tool: 'Supabase', dialect: 'postgres', schema: [migrations], prelude };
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
    dialect: 'postgres',
    ...(schema.length > 0 ? { schema } : dumped(folder, cwd)),
    ...(include.length > 0 && { queries: resolve(folder, srcDir), include }),
  };
};

/** By the name of a file or folder. The first are those that also say where the queries are. */
const TOOLS: readonly (readonly [RegExp, Recognizer])[] = [
  [/^sqlc\.(?:ya?ml|json)$/, sqlcApplication],
  [/^(?:config|pgtyped.*)\.json$/, pgtyped],
  [/^supabase$/, supabase],
  [/\.prisma$/, prisma],
  [/^drizzle(?:\..+)?\.config\.(?:[cm]?[jt]s|json)$/, drizzleConfig],
  [/^_journal\.json$/, drizzleJournal],
  [/^(?:structure\.sql|schema\.rb)$/, rails],
  [/^manage\.py$/, django],
];

function readableEntriesOf(folder: string): { path: string; isFolder: boolean }[] {
  try {
    return entriesOf(folder).map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }));
  } catch (error) {
    // Such as a database's volume, which belongs to another user.
    if (error instanceof InputError) return [];
    throw error;
  }
}

export interface FoundApplication extends Application {
  /** The file or folder by which it was known. */
  readonly marker: string;
}

/** The applications nearest to the top of a folder, the one that names the most first. */
export function applicationsUnder(root: string, cwd: string): FoundApplication[] {
  let folders = [root];
  for (let level = 0; level <= DEEPEST_LEVEL && folders.length <= MOST_FOLDERS_A_LEVEL; level++) {
    const entries = folders.flatMap(readableEntriesOf).sort((a, b) => (a.path < b.path ? -1 : 1));
    const found = TOOLS.flatMap(([name, recognize]) =>
      entries
        .filter(({ path }) => name.test(basename(path)))
        .flatMap(({ path }) => {
          const application = recognize(path, cwd);
          return application ? [{ ...application, marker: path }] : [];
        }),
    );
    const worth = ({ queries, queryFiles, dumpCommand }: Application): number =>
      (queryFiles ?? Number(queries !== undefined)) - Number(dumpCommand !== undefined);
    if (found.length > 0) return found.sort((a, b) => worth(b) - worth(a));
    folders = entries.flatMap(({ path, isFolder }) =>
      isFolder && !NOT_THE_APPLICATION.test(basename(path)) ? [path] : [],
    );
  }
  return [];
}
