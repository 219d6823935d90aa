import { gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { Table } from '../../../src/plan/table.js';
import { digestOf } from '../digest.js';
import { tooLarge } from '../files.js';
import { decodeText, type ReadSettings } from '../read-source.js';
import type { Cells } from './cells.js';
import { CsvCells } from './csv-cells.js';
import { requireMemory } from './memory.js';

/** The bytes of a large file, which may be compressed with gzip. */
export function unpacked(bytes: Buffer, shown: string): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.dataFileBytes });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(`${shown}, unpacked,`, LIMITS.dataFileBytes);
    throw new InputError(`cannot unpack ${shown}: ${messageOf(error)}`);
  }
}

/** One table's file, read once. What it holds decides how it is read, and not what it is called. */
export class DataFile {
  /** Text, or the bytes of Parquet. */
  private readonly content: string | Buffer;
  private knownDigest?: string;

  constructor(
    stored: Buffer,
    private readonly shown: string,
    reading: ReadSettings,
  ) {
    const bytes = unpacked(stored, shown);
    const isParquet = bytes.toString('latin1', 0, 4) === 'PAR1' && bytes.includes(0);
    if (!isParquet) requireMemory(2 * bytes.length, this.shown);
    this.content = isParquet ? bytes : decodeText(bytes, this.shown, reading);
  }

  /** The same whatever the file's encoding, line ends and compression. */
  get digest(): string {
    return (this.knownDigest ??= digestOf(typeof this.content === 'string' ? this.content.trimEnd() : this.content));
  }

  async cells(table: Table): Promise<Cells> {
    const { shown, content } = this;
    if (typeof content === 'string') return new CsvCells({ path: shown, text: content }, table);
    return (await import('./parquet-cells.js')).parquetCells(content, shown, table);
  }
}
