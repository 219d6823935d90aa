import { fileURLToPath } from 'node:url';
import { codeBlocksOf } from '../../../scripts/code-blocks.js';
import type { Files } from '../../testing/scratch-suite.js';

/** The files that a page under docs/ tells its reader to save. */
export function docExample(page: string): Files {
  const blocks = codeBlocksOf(fileURLToPath(new URL(`../../../docs/${page}`, import.meta.url)));
  return Object.fromEntries(blocks.flatMap(({ file, text }) => (file === undefined ? [] : [[file, text]])));
}
