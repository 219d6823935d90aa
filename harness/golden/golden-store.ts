import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, LimitError, PlanlockError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import { isAbandoned, writeAtomically } from '../model/atomic-write.js';
import { reasonOf } from '../model/failure.js';
import type { Golden } from '../model/golden.js';
import { entryAt } from '../suite/files.js';
import { displayPath } from '../suite/paths.js';
import { keyOfPath, pathOfKey, staysInside, type GoldenKey } from './golden-path.js';
import { parseGolden } from './parse-golden.js';
import { printGolden } from './print-golden.js';

/** One engine's goldens: `<golden>/<engine>/<case id>.<variant>.plan`. Nothing outside that folder is touched. */
export class GoldenStore {
  readonly folder: string;

  constructor(
    goldenFolder: string,
    private readonly engine: string,
    private readonly cwd: string,
  ) {
    this.folder = join(goldenFolder, engine);
  }

  /** The path under the golden folder, with forward slashes. */
  nameOf(key: GoldenKey): string {
    return `${this.engine}/${pathOfKey(key)}`;
  }

  /** The path as a message shows it. */
  shownPath(key: GoldenKey): string {
    return displayPath(this.pathOf(key), this.cwd);
  }

  /** Undefined when there is none. Throws `DamagedGoldenError` or `NewerGoldenError` for one that cannot be read. */
  read(key: GoldenKey): Golden | undefined {
    const text = this.readText(key);
    return text === undefined ? undefined : parseGolden(text, this.shownPath(key));
  }

  readText(key: GoldenKey): string | undefined {
    return this.attempt('read', key, (path) => {
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (size === undefined) return undefined;
      this.checkSize(key, size);
      return readFileSync(path, 'utf8');
    });
  }

  write(key: GoldenKey, golden: Golden): void {
    const text = printGolden(golden);
    this.checkSize(key, Buffer.byteLength(text));
    this.attempt('write', key, (path) => {
      if (this.isBehindLink(path))
        throw new Error('a folder on the way is a link, which may lead out of the golden folder');
      writeAtomically(path, text);
    });
  }

  /** False for a golden behind a linked folder, which is not ours to delete. Of a linked file, only the link goes. */
  remove(key: GoldenKey): boolean {
    return this.attempt('delete', key, (path) => {
      if (this.isBehindLink(path)) return false;
      rmSync(path, { force: true });
      try {
        for (const folder of this.foldersAbove(path)) rmdirSync(folder);
      } catch {
        // The first folder that holds something else stays, with those above it.
      }
      return true;
    });
  }

  /** Every file that is named like a golden, also behind a link, since `read` would find it there. */
  list(): GoldenKey[] {
    return this.files().flatMap((path) => keyOfPath(path) ?? []);
  }

  /** True for two spellings of one file, on a file system that ignores letter case or how accents are composed. */
  isSameFile(a: GoldenKey, b: GoldenKey): boolean {
    const inode = (key: GoldenKey): bigint | undefined =>
      statSync(this.pathOf(key), { bigint: true, throwIfNoEntry: false })?.ino;
    return inode(a) === inode(b);
  }

  removeAbandonedFiles(): void {
    const paths = this.files().map((path) => join(this.folder, path));
    for (const path of paths) if (isAbandoned(path) && !this.isBehindLink(path)) rmSync(path, { force: true });
  }

  private files(): string[] {
    const under = (prefix: string, ancestors: readonly string[]): string[] => {
      const real = realpathSync(join(this.folder, prefix));
      if (ancestors.includes(real)) return [];
      return readdirSync(real, { withFileTypes: true }).flatMap((entry) => {
        const kind = entry.isFile() ? 'file' : entryAt(join(real, entry.name));
        if (kind === 'folder') return under(`${prefix}${entry.name}/`, [...ancestors, real]);
        return kind ? [prefix + entry.name] : [];
      });
    };
    try {
      return existsSync(this.folder) ? under('', []).sort() : [];
    } catch (error) {
      throw new InputError(`cannot list ${displayPath(this.folder, this.cwd)}: ${reasonOf(error)}`);
    }
  }

  private pathOf(key: GoldenKey): string {
    if (!staysInside(`${this.engine}/${key.id}`)) {
      throw new InputError(`the golden of "${key.id}" would not be inside the golden folder. Rename the case.`);
    }
    return join(this.folder, pathOfKey(key));
  }

  private isBehindLink(path: string): boolean {
    return this.foldersAbove(path).some((folder) => lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink());
  }

  /** The folders between the file and the engine's folder, nearest first. */
  private foldersAbove(path: string): string[] {
    const folder = dirname(path);
    return folder.length <= this.folder.length ? [] : [folder, ...this.foldersAbove(folder)];
  }

  private checkSize(key: GoldenKey, bytes: number): void {
    if (bytes <= LIMITS.textFileBytes) return;
    throw new LimitError(`${this.shownPath(key)} is past the limit of ${LIMITS.textFileBytes} bytes for a golden.`);
  }

  private attempt<T>(verb: string, key: GoldenKey, action: (path: string) => T): T {
    try {
      return action(this.pathOf(key));
    } catch (error) {
      if (error instanceof PlanlockError) throw error;
      throw new InputError(`cannot ${verb} ${this.shownPath(key)}: ${reasonOf(error)}`);
    }
  }
}
