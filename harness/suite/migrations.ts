import { filesUnder } from './files.js';
import { drizzle } from './migration-tools/drizzle.js';
import { flyway } from './migration-tools/flyway.js';
import type { MigrationFolder, Migrations } from './migration-tools/migration-tool.js';
import { sqitch } from './migration-tools/sqitch.js';
import { relativePath } from './paths.js';

/** As golang-migrate, Diesel, Postgrator, yoyo and Flyway name them. */
const DOWN = /(?:^|[./])(?:down|undo|rollback)\.sql$|\.undo\.[^/]*\.sql$|(?:^|\/)U\d[\d._]*__[^/]*$/i;
const SUFFIXED_DOWN = /(?<=[_-])down(?=\.sql$)/i;

const TOOLS = [drizzle, sqitch, flyway];

/** Digits compare as numbers. A `__` after a version sorts first, so that 1 comes before 1.1. */
function sortKey(name: string): string {
  const padded = name.replace(/\d+/g, (digits) => digits.padStart(24, '0')).replace('__', ' ');
  return `${padded.toLowerCase()} ${name}`;
}

export function isDownMigration(name: string, siblings: ReadonlySet<string>): boolean {
  // `007_scale_down.sql` goes forward, unless there is a `007_scale_up.sql` for it to undo.
  return DOWN.test(name) || (SUFFIXED_DOWN.test(name) && siblings.has(name.replace(SUFFIXED_DOWN, 'up')));
}

/** As most tools apply them. */
function inNameOrder({ path, files }: MigrationFolder): string[] {
  const named = files.map((file) => ({ file, name: relativePath(path, file) }));
  const names = new Set(named.map(({ name }) => name));
  return named
    .filter(({ name }) => !isDownMigration(name, names))
    .map(({ file, name }) => ({ file, key: sortKey(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file);
}

/** What the folder's own tool would apply to a new database. */
export function migrationsIn(path: string, cwd: string, skip?: (folder: string) => boolean): Migrations {
  const folder = { path, cwd, files: filesUnder(path, cwd, skip).filter((file) => /\.(?:sql|ddl)$/i.test(file)) };
  for (const tool of TOOLS) {
    const migrations = tool(folder);
    if (migrations) return migrations;
  }
  return { files: inNameOrder(folder) };
}
