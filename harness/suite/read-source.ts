import { LIMITS } from '../../src/plan/limits.js';
import type { Source } from '../../src/plan/source.js';
import { decodeText } from './decode-text.js';
import { readBytes } from './files.js';
import { displayPath } from './paths.js';

/** Reads a text file however it was saved. Messages about it show its path relative to `cwd`. */
export function readSource(path: string, cwd?: string): Source {
  const shown = displayPath(path, cwd);
  return { path: shown, text: decodeText(readBytes(path, shown, LIMITS.textFileBytes), shown) };
}
