import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import * as v from 'valibot';
import { at, groupBy } from '../../src/base/collections.js';
import { entryAt, filesUnder } from '../suite/files.js';
import { displayPath, isInside, relativePath } from '../suite/paths.js';
import { readSource } from '../suite/read-source.js';
import { parseYaml } from '../suite/yaml/parse-yaml.js';
import { validate } from '../suite/yaml/validate.js';
import type { OwnFiles, Recognizer } from './application.js';
import { otherDatabaseIn } from './databases.js';
import { sqlFolderIn } from './own-files.js';
import { foldersUp, nearestWith } from './repository.js';

const paths = v.nullish(v.union([v.string(), v.array(v.string())]), []);
const packages = v.optional(v.array(v.object({ engine: v.optional(v.string()), schema: paths, queries: paths })), []);
/** Version 1 has `packages`, and version 2 has `sql`. */
const sqlcConfig = v.object({ packages, sql: packages });

/** The files and folders that a path or glob names. */
function matchesOf(pattern: string, folder: string, cwd: string): string[] {
  const { base, glob } = picomatch.scan(pattern);
  const root = resolve(folder, base);
  if (!entryAt(root)) return [];
  if (glob === '') return [root];
  const matches = picomatch(glob);
  const files = filesUnder(root, cwd).filter((file) => /\.sql$/i.test(file));
  const found = files.flatMap((file) => [file, dirname(file)].find((path) => matches(relativePath(root, path))) ?? []);
  return [...new Set(found)].sort();
}

/** sqlc reads the SQL files of a folder, and not those of its subfolders. */
function queriesOf(patterns: readonly string[], folder: string, cwd: string): Pick<OwnFiles, 'queries' | 'include'> {
  const entries = patterns.map((pattern) => {
    const { base, glob } = picomatch.scan(pattern);
    const path = resolve(folder, base);
    if (glob === '' && entryAt(path) !== 'folder')
      return { root: dirname(path), glob: relativePath(dirname(path), path) };
    return { root: path, glob: glob === '' ? '*.sql' : /(?:\.sql|\*)$/i.test(glob) ? glob : `${glob}/*.sql` };
  });
  let queries = at(entries, 0).root;
  while (entries.some(({ root }) => root !== queries && !isInside(queries, root))) queries = dirname(queries);
  const include = [...new Set(entries.map(({ root, glob }) => relativePath(queries, join(root, glob))))];
  // A list that names every file stands for the folder, so that a new file is not missed.
  const files = filesUnder(queries, cwd).map((file) => relativePath(queries, file));
  const isListed = picomatch(include);
  const isOwn = (file: string): boolean => /^[^/]*\.sql$/.test(file);
  if (files.some((file) => isListed(file) !== isOwn(file))) return { queries, include };
  return { queries, include: files.every(isOwn) ? undefined : ['*.sql'] };
}

/** The nearest folder of migrations beside or above a schema that is only files. */
function migrationsNear(schema: readonly string[], root: string): string | undefined {
  const [first] = schema;
  if (first === undefined || schema.some((path) => entryAt(path) === 'folder')) return undefined;
  const found = foldersUp(dirname(first), root).flatMap(
    (folder) => sqlFolderIn(folder, ['migrations', 'migration']) ?? [],
  );
  return found.find((folder) => !isInside(folder, first));
}

/** A suite has one schema. Of several, it takes the one with the most files of queries. */
export const sqlcApplication: Recognizer = (file, cwd) => {
  const folder = dirname(file);
  const config = validate(sqlcConfig, parseYaml(readSource(file, { cwd })), "sqlc's config");
  const expand = (patterns: readonly string[]): string[] => patterns.flatMap((one) => matchesOf(one, folder, cwd));
  const usable = [...config.packages, ...config.sql].flatMap(({ engine = 'postgresql', schema, queries }) => {
    const otherDatabase = otherDatabaseIn(engine);
    const patterns = [queries].flat().filter((pattern) => expand([pattern]).length > 0);
    return patterns.length > 0 ? [{ otherDatabase, schema: expand([schema].flat()), patterns }] : [];
  });
  const onPostgres = usable.filter(({ otherDatabase }) => otherDatabase === undefined);
  const [chosen, ...others] = [
    ...groupBy(onPostgres.length > 0 ? onPostgres : usable, ({ schema }) => schema.join('\n')).values(),
  ]
    .map((group) => ({ ...at(group, 0), patterns: group.flatMap(({ patterns }) => patterns) }))
    .map((group) => ({ ...group, size: expand(group.patterns).length }))
    .sort((a, b) => b.size - a.size);
  if (!chosen) return undefined;
  const notes = others.map(
    ({ patterns }) =>
      `${displayPath(file, cwd)} gives ${patterns.join(', ')} another schema. To gate them against it, start a second suite with "planlock init FOLDER --schema … --queries …".`,
  );
  return {
    tool: 'sqlc',
    otherDatabase: chosen.otherDatabase,
    schema: chosen.schema,
    migrations: migrationsNear(chosen.schema, nearestWith('.git', folder) ?? folder),
    queryFiles: chosen.size,
    ...queriesOf(chosen.patterns, folder, cwd),
    notes,
  };
};
