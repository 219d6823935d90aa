import { join } from 'node:path';
import { partition } from '../../src/base/collections.js';
import { PlanlockError } from '../../src/base/errors.js';
import { statementOf } from '../engines/common/case-sql.js';
import { CASE_EXTENSION } from '../suite/cases/case-id.js';
import { sqlCases } from '../suite/cases/sql-cases.js';
import { DATA_EXTENSION, entriesOf, entryAt, filesUnder } from '../suite/files.js';
import { migrationsIn } from '../suite/migrations.js';
import type { OwnFiles } from './application.js';
import { skim } from './skim.js';

const under = (parents: readonly string[], names: readonly string[]): string[] =>
  parents.flatMap((parent) => names.map((name) => join(parent, name)));

const PARENTS = ['', 'db', 'database', 'sql', 'src/db', 'src/main/resources/db', 'resources'];
const MIGRATION_FOLDERS = [...under(PARENTS, ['migrations', 'migration', 'schema']), 'prisma/migrations', 'drizzle'];
const QUERY_FOLDERS = [...under(PARENTS.slice(1), ['queries', 'query']), 'resources/sql'];
const SQL_FILE = /\.sql$/i;
const CREATES_TABLE = /^\s*create\s+(?:\w+\s+){0,3}table\b/im;
const NAMES_QUERIES = /^--\s*(?:name\s*:|:name\b)|\/\*[\s*]*@name\b/m;

function folderWith(dir: string, names: readonly string[], kind: RegExp): string | undefined {
  const holdsOne = (folder: string): boolean =>
    entryAt(folder) === 'folder' && filesUnder(folder).some((file) => kind.test(file));
  return names.map((name) => join(dir, name)).find(holdsOne);
}

/** The first of the folders that holds SQL. */
export const sqlFolderIn = (dir: string, names: readonly string[]): string | undefined =>
  folderWith(dir, names, SQL_FILE);

function looseFilesIn(dir: string, cwd: string): [dumps: string[], queries: string[]] {
  const loose = entriesOf(dir, cwd).filter((entry) => !entry.isDirectory() && SQL_FILE.test(entry.name));
  const paths = loose.map(({ name }) => join(dir, name)).sort();
  return partition(paths, (path) => {
    const text = skim(path, cwd);
    const created = text.search(CREATES_TABLE);
    return created >= 0 && !NAMES_QUERIES.test(text.slice(0, created));
  });
}

/** A dump in the folder itself, or else migrations or a dump in one of their usual places. */
export function usualSchemaIn(dir: string, cwd: string): string[] {
  const [dumps] = looseFilesIn(dir, cwd);
  if (dumps.length > 0) return dumps;
  const dump = under(PARENTS, ['schema.sql']).find((name) => entryAt(join(dir, name)));
  const found = sqlFolderIn(dir, MIGRATION_FOLDERS) ?? (dump && join(dir, dump));
  return found ? [found] : [];
}

/** What already lies in the folder: a dump or migrations, queries, and data. */
export function ownFilesIn(dir: string, cwd: string): OwnFiles {
  if (entryAt(dir) !== 'folder') return { schema: [] };
  const [, loose] = looseFilesIn(dir, cwd);
  const queries = folderWith(dir, ['queries'], CASE_EXTENSION) ?? sqlFolderIn(dir, QUERY_FOLDERS);
  const isProject = entriesOf(dir, cwd).some((entry) => entry.isDirectory() && entry.name !== 'data');
  return {
    schema: usualSchemaIn(dir, cwd),
    ...(queries || loose.length === 0 ? { queries } : { queries: dir, include: isProject ? ['*.sql'] : undefined }),
    data: folderWith(dir, ['data'], DATA_EXTENSION),
  };
}

export const schemaFilesOf = (schema: readonly string[], cwd: string): string[] =>
  schema.flatMap((path) => (entryAt(path) === 'folder' ? migrationsIn(path, cwd).files : [path]));

/** Whether some query writes, or has a parameter with no value. The built-in engine takes neither. */
export function holdsApplicationQueries({ queries, schema }: OwnFiles, cwd: string): boolean {
  if (queries === undefined) return false;
  const files =
    entryAt(queries) === 'folder' ? filesUnder(queries, cwd, (folder) => schema.includes(folder)) : [queries];
  const unlessRefused = (test: () => boolean): boolean => {
    try {
      return test();
    } catch (error) {
      if (error instanceof PlanlockError) return false;
      throw error;
    }
  };
  const needsDatabase = (file: string): boolean =>
    sqlCases({ path: file, text: skim(file, cwd) }, '', 'postgres').some((testCase) =>
      unlessRefused(() => {
        const { write, open } = statementOf(testCase, 'postgres', 'postgres');
        return write !== undefined || open.length > 0;
      }),
    );
  return files.some(
    (file) => SQL_FILE.test(file) && !schema.includes(file) && unlessRefused(() => needsDatabase(file)),
  );
}
