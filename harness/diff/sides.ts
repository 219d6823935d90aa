import { basename, dirname, resolve } from 'node:path';
import { InputError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import type { Source } from '../../src/base/source.js';
import { nearestWith } from '../init/repository.js';
import type { Surroundings } from '../model/surroundings.js';
import { entryAt, filesUnder, readBytes, tooLarge } from '../suite/files.js';
import { displayPath, relativePath } from '../suite/paths.js';
import { decodeText, type ReadSettings } from '../suite/read-source.js';

export interface StoredFile {
  readonly bytes: Buffer;
  decode(): Source;
}

/** The old or the new plans. */
export interface Side {
  readonly isFolder: boolean;
  /** By the path under the folder, or else by the file's name. */
  readonly files: ReadonlyMap<string, () => StoredFile>;
}

type Wanted = (path: string) => boolean;

const isHidden = (path: string): boolean => /(?:^|\/)\./.test(path);

const storedFile = (path: string, bytes: Buffer, reading: ReadSettings): StoredFile => ({
  bytes,
  decode: () => ({ path, text: decodeText(bytes, path, reading) }),
});

function onDisk(path: string, wanted: Wanted, reading: ReadSettings): Side {
  const isFolder = entryAt(path) === 'folder';
  const found = isFolder ? filesUnder(path, reading.cwd).filter((file) => wanted(relativePath(path, file))) : [path];
  const nameOf = (file: string): string => relativePath(isFolder ? path : dirname(path), file);
  const read = (file: string): StoredFile => {
    const shown = displayPath(file, reading.cwd);
    return storedFile(shown, readBytes(file, shown, LIMITS.textFileBytes), reading);
  };
  return { isFolder, files: new Map(found.map((file) => [nameOf(file), () => read(file)])) };
}

async function inGit(
  ref: string,
  typed: string,
  wanted: Wanted,
  reading: ReadSettings,
  { cwd, env }: Surroundings,
): Promise<Side> {
  const { filesAt } = await import('../impact/git-files.js');
  const sideOf = (isFolder: boolean, files: Map<string, Buffer>, folder: string): Side => {
    const read = (name: string, bytes: Buffer): StoredFile => {
      const path = `${ref}:${displayPath(resolve(folder, name), cwd)}`;
      if (bytes.length > LIMITS.textFileBytes) throw tooLarge(path, LIMITS.textFileBytes);
      return storedFile(path, bytes, reading);
    };
    return { isFolder, files: new Map([...files].map(([name, bytes]) => [name, () => read(name, bytes)])) };
  };
  // git itself takes the path from the repository's root, unless it starts with a dot. People type it from here too.
  const starts = /^\.\.?(?:\/|$)/.test(typed) ? [cwd] : [nearestWith('.git', cwd) ?? cwd, cwd];
  for (const path of new Set(starts.map((start) => resolve(start, typed)))) {
    const files = await filesAt(ref, path, (name) => !isHidden(name) && wanted(name), env);
    if (files.size > 0) return sideOf(true, files, path);
    const file = await filesAt(ref, dirname(path), (name) => name === basename(path), env);
    if (file.size > 0) return sideOf(false, file, dirname(path));
  }
  throw new InputError(`git has no files to compare under "${typed}" at ${ref}.`);
}

/** A file, a folder, or `REF:PATH` in git. */
export async function openSide(
  typed: string,
  wanted: Wanted,
  reading: ReadSettings,
  surroundings: Surroundings,
): Promise<Side> {
  const path = resolve(surroundings.cwd, typed);
  if (typed !== '' && entryAt(path)) return onDisk(path, wanted, reading);
  const [, ref, inside] = /^([^:]+):(.*)$/s.exec(typed) ?? [];
  if (ref === undefined) throw new InputError(`"${typed}" does not exist. Name a file, a folder, or REF:PATH in git.`);
  return inGit(ref, inside ?? '', wanted, reading, surroundings);
}
