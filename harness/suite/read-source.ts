import { isUtf8 } from 'node:buffer';
import { InputError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import type { Source } from '../../src/base/source.js';
import { readBytes } from './files.js';
import { withPlaceholdersFilled } from './fill-placeholders.js';
import { displayPath } from './paths.js';

/** How a run reads its files. A config is one. */
export interface ReadSettings {
  /** Messages show paths relative to this. */
  readonly cwd?: string;
  /** Of the files that are not Unicode. */
  readonly encoding?: string;
  /** The values of `${name}`, by the path of each migration whose tool fills those in. */
  readonly placeholders?: ReadonlyMap<string, Readonly<Record<string, string>>>;
}

export const BY_MARK: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

function decode(bytes: Buffer, shown: string, stated = 'utf-8'): string {
  const encoding = BY_MARK[bytes.toString('hex', 0, 2)] ?? (isUtf8(bytes) ? 'utf-8' : stated);
  try {
    // Without `stream`, some versions of Node read windows-1252 as Latin-1.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: encoding !== 'utf-8' });
  } catch {
    const advice = 'Save it as UTF-8, or name its "encoding" in the config (for diff, with --encoding)';
    throw new InputError(`${shown} is not text in the encoding ${encoding}. ${advice}`);
  }
}

/** Text with no byte order mark, and with `\n` for every line end. */
export function decodeText(bytes: Buffer, shown: string, reading: ReadSettings = {}): string {
  const text = decode(bytes, shown, reading.encoding).replace(/^\ufeff+/, '');
  if (text.includes('\0'))
    throw new InputError(`${shown} holds NUL bytes: it is not text, or is UTF-16 with no mark. Save it as UTF-8`);
  const lines = text.includes('\r') ? text.replace(/\r{0,2}\n|\r/g, '\n') : text;
  // Old Windows tools end a file with Ctrl-Z.
  return lines.endsWith('\x1a') ? lines.slice(0, -1) : lines;
}

export function readSource(path: string, reading: ReadSettings = {}, limit: number = LIMITS.textFileBytes): Source {
  const shown = displayPath(path, reading.cwd);
  const source = { path: shown, text: decodeText(readBytes(path, shown, limit), shown, reading) };
  const values = reading.placeholders?.get(path);
  return values ? withPlaceholdersFilled(source, values) : source;
}
