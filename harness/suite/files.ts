import { readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { InputError, LimitError } from '../../src/base/errors.js';
import { displayPath } from './paths.js';

export const DATA_EXTENSION = /\.(?:(?:csv|tsv|psv)(?:\.gz)?|parquet)$/i;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  ENOTDIR: 'it is not a folder',
  ELOOP: 'its symbolic links form a loop',
};

/** Hidden files, and what editors, archivers and package managers leave behind. */
const CLUTTER = /^(?:\.|~\$|node_modules$|__MACOSX$)/;

function reading<T>(shown: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    throw new InputError(`cannot read ${shown}: ${REASONS[String(error.code)] ?? error.message}`);
  }
}

export function entryAt(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

export const tooLarge = (shown: string, limit: number): LimitError =>
  new LimitError(`${shown} is larger than the limit of ${limit / 2 ** 20} MB`);

export function readBytes(path: string, shown: string, limit: number): Buffer {
  const stats = reading(shown, () => statSync(path));
  if (!stats.isFile()) throw new InputError(`cannot read ${shown}: it is not a file`);
  if (stats.size > limit) throw tooLarge(shown, limit);
  return reading(shown, () => readFileSync(path));
}

export function entriesOf(folder: string, cwd?: string): Dirent[] {
  const entries = reading(displayPath(folder, cwd), () => readdirSync(folder, { withFileTypes: true }));
  return entries.filter((entry) => !CLUTTER.test(entry.name));
}

/** The files at any depth, in no particular order. Symbolic links are followed, except back into their own path. */
export function filesUnder(root: string, cwd?: string, skip: (folder: string) => boolean = () => false): string[] {
  const walk = (folder: string, ancestors: readonly string[]): string[] => {
    const real = reading(displayPath(folder, cwd), () => realpathSync.native(folder));
    if (ancestors.includes(real)) return [];
    return entriesOf(folder, cwd).flatMap((entry) => {
      const path = join(folder, entry.name);
      const isFolder = entry.isSymbolicLink() ? entryAt(path) === 'folder' : entry.isDirectory();
      if (!isFolder) return [path];
      return skip(path) ? [] : walk(path, [...ancestors, real]);
    });
  };
  return walk(root, []);
}
