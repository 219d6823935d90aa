import { basename, dirname, join } from 'node:path';
import type { Config } from '../suite/config.js';
import { entriesOf, entryAt, filesUnder } from '../suite/files.js';
import { isInside, relativePath } from '../suite/paths.js';
import { readSource } from '../suite/read-source.js';
import type { Query } from './queries.js';

/** A file that an earlier capture wrote. */
export interface StoredCase {
  readonly path: string;
  /** That of the query in it, which after an edit is no longer the file's name. */
  readonly id: string;
  readonly text: string;
  readonly callSites: readonly string[];
  /** It still has the `-- calls:` line, without which the file is its user's. */
  readonly isCaptured: boolean;
}

const NAMED_BY_SHAPE = /-[\da-f]{8}$/;
const UNPLANNED = 'it does not plan';
const OWN_LINE = new RegExp(`^--\\s*(?:(?:calls|from|shape|assumed)\\s*:|skip: ${UNPLANNED})`);
const ASSUMED = "the server hid the values, and those that stand here are an index's";

const lineValues = (text: string, key: string): string[] =>
  [...text.matchAll(new RegExp(`^-- ${key}: (.+)`, 'gm'))].map(([, value = '']) => value.trim());

export function storedCasesIn(folder: string, config: Config): StoredCase[] {
  const files = entryAt(folder) === 'folder' ? filesUnder(folder, config.cwd) : [];
  return files
    .filter((path) => path.endsWith('.sql'))
    .sort()
    .map((path) => {
      const { text } = readSource(path, config);
      const id = lineValues(text, 'shape')[0] ?? relativePath(folder, path).normalize('NFC').slice(0, -'.sql'.length);
      const isCaptured = NAMED_BY_SHAPE.test(id) && lineValues(text, 'calls').length > 0;
      return { path, id, text, callSites: lineValues(text, 'from'), isCaptured };
    });
}

export function hasGolden({ path }: StoredCase, { golden, engine, queries, cwd }: Config): boolean {
  const folder = join(golden, engine.name, dirname(relativePath(queries, path)));
  const isOwn = ({ name }: { name: string }): boolean => name.startsWith(`${basename(path, '.sql')}.`);
  return isInside(queries, path) && entryAt(folder) === 'folder' && entriesOf(folder, cwd).some(isOwn);
}

export const parameterCount = (sql: string): number => new Set(sql.replace(/^--.*/gm, '').match(/\$\d+/g)).size;

/** The comments that a user added. Values are dropped if the parameters are no longer the same. */
function usersLines({ text }: StoredCase, sql: string): string[] {
  const keepsValues = parameterCount(text) === parameterCount(sql);
  const comments = text.split('\n').filter((line) => line.startsWith('--') && !OWN_LINE.test(line));
  return comments.filter((line) => keepsValues || !/^--\s*parameters\b/.test(line));
}

export function caseText({ calls, callSites, isAssumed }: Query, sql: string, why?: string, old?: StoredCase): string {
  const lines = [
    `-- calls: ${calls}`,
    ...callSites.map((callSite) => `-- from: ${callSite}`),
    ...(isAssumed ? [`-- assumed: ${ASSUMED}`] : []),
    ...(old ? usersLines(old, sql) : []),
    ...(why === undefined ? [] : [`-- skip: ${UNPLANNED}: ${why}`]),
  ];
  return `${lines.join('\n')}\n${sql};\n`;
}

/** The text for a file of this name. Where the name does not give the query's id, a line does. */
export function textAt(path: string, folder: string, id: string, text: string): string {
  const rest = text.replace(/^-- shape: .*\n/m, '');
  return path === join(folder, `${id}.sql`) ? rest : `-- shape: ${id}\n${rest}`;
}
