import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { uniqueBy } from '../../src/base/collections.js';
import type { Application } from './application.js';
import { TOOLS } from './tools.js';

const DEEPEST_LEVEL = 5;
const MOST_FOLDERS_A_LEVEL = 5000;
/** Of the hidden folders, only those in which projects keep their tools' settings are searched. */
const NOT_THE_APPLICATION =
  /^(?:node_modules|vendor|third_party|testdata|fixtures|venv|site-packages|dist|build|target|tmp|\.(?!tool|config|sqlc|db|dev|build|ci|gen).*)$/;

function readableEntriesOf(folder: string): { path: string; isFolder: boolean }[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }));
  } catch {
    // Such as a database's volume, which belongs to another user.
    return [];
  }
}

export interface FoundApplication extends Application {
  /** The file or folder by which it was known. */
  readonly marker: string;
}

const worth = ({ queries, queryFiles, dump }: Application): number =>
  (queryFiles ?? Number(queries !== undefined)) - Number(dump !== undefined);

/** The PostgreSQL applications nearest to the top of a folder, the one that names the most first. Failing those, any others. */
export function applicationsUnder(root: string, cwd: string): FoundApplication[] {
  const others: FoundApplication[] = [];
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
    const onPostgres = found.filter(({ otherDatabase }) => otherDatabase === undefined);
    if (onPostgres.length > 0) {
      return uniqueBy(
        onPostgres.sort((a, b) => worth(b) - worth(a)),
        ({ schema }) => schema.join(),
      );
    }
    others.push(...found);
    folders = entries.flatMap(({ path, isFolder }) =>
      isFolder && !NOT_THE_APPLICATION.test(basename(path)) ? [path] : [],
    );
  }
  return others;
}
