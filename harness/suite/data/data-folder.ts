import { groupBy, memoize } from '../../../src/base/collections.js';
import { InputError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { TableData } from '../../../src/evaluate/table-data.js';
import type { Table } from '../../../src/plan/table.js';
import { digestOf, hashOf } from '../digest.js';
import { DATA_EXTENSION, entryAt, filesUnder, readBytes } from '../files.js';
import { displayPath, relativePath } from '../paths.js';
import type { ReadSettings } from '../read-source.js';
import { DataFile } from './data-file.js';
import { tableFromCells } from './table-from-cells.js';

/** A table's name as part of a file name, on any system. */
export const fileStemOf = (tableName: string): string =>
  tableName.replace(/[\p{Cc}<>:"/\\|?*%]|^\./gu, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`);

const folded = (stem: string): string => stem.normalize('NFC').toLowerCase();

/** The folder of table data. Nothing is read until it is asked for, and nothing twice. */
export class DataFolder {
  private paths?: readonly string[];
  private readonly digested = new Map<string, Buffer>();
  private index?: ReadonlyMap<string, readonly string[]>;
  private readonly files = new Map<string, DataFile>();

  constructor(
    private readonly dir: string,
    private readonly reading: ReadSettings,
  ) {}

  readonly read = memoize(async (table: Table): Promise<TableData> => {
    const file = this.fileOf(table.name);
    if (!file) throw this.missing(table.name);
    return tableFromCells(table, await file.cells(table));
  });

  async digest(tableNames: Iterable<string>): Promise<string> {
    const names = [...new Set(tableNames)].sort();
    return digestOf(names.map((name) => `${name} ${this.fileOf(name)?.digest}`).join('\n'));
  }

  /** Of every file's name and bytes, and of how they are decoded. Those very bytes are what is read later. */
  wholeDigest(): string {
    const files = this.dataFiles().map((path) => {
      const bytes = this.bytesOf(path);
      this.digested.set(path, bytes);
      return [relativePath(this.dir, path), hashOf('sha256', bytes).toString('hex')];
    });
    return JSON.stringify([this.reading.encoding, files]);
  }

  /** Every file that could be the table's. Letter case counts only where it tells two apart. */
  pathsOf(tableName: string): readonly string[] {
    this.index ??= groupBy(this.dataFiles(), (path) => folded(this.stemOf(path)));
    const stem = fileStemOf(tableName);
    const paths = this.index.get(folded(stem)) ?? [];
    const exact = paths.filter((path) => this.stemOf(path) === stem);
    return exact.length > 0 ? exact : paths;
  }

  private dataFiles(): readonly string[] {
    if (!entryAt(this.dir)) return (this.paths ??= []);
    return (this.paths ??= filesUnder(this.dir, this.reading.cwd)
      .filter((path) => DATA_EXTENSION.test(path))
      .sort());
  }

  private bytesOf(path: string): Buffer {
    return this.digested.get(path) ?? readBytes(path, displayPath(path, this.reading.cwd), LIMITS.dataFileBytes);
  }

  /** `sales/orders.csv` and `sales.orders.csv` both hold `sales.orders`. */
  private stemOf(path: string): string {
    return relativePath(this.dir, path)
      .replace(DATA_EXTENSION, '')
      .replaceAll('/', '.')
      .replace(/^public\./, '');
  }

  private fileOf(tableName: string): DataFile | undefined {
    const [path, another] = this.pathsOf(tableName);
    if (path === undefined) return undefined;
    if (another !== undefined) {
      const both = [path, another].map((file) => displayPath(file, this.reading.cwd)).join(' and ');
      throw new InputError(`both ${both} hold the table "${tableName}": delete one`);
    }
    const file =
      this.files.get(path) ?? new DataFile(this.bytesOf(path), displayPath(path, this.reading.cwd), this.reading);
    this.files.set(path, file);
    return file;
  }

  private missing(tableName: string): InputError {
    const expected = `${displayPath(this.dir, this.reading.cwd)}/${fileStemOf(tableName)}.csv`;
    const advice = 'Add it (a header alone is an empty table), run "planlock data", or pass --no-eval.';
    return new InputError(`the table "${tableName}" has no data file, such as ${expected}. ${advice}`);
  }
}

export const openData = (dir: string, reading: ReadSettings = {}): DataFolder => new DataFolder(dir, reading);
