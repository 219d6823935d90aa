import { readFileSync } from 'node:fs';

export interface CodeBlock {
  readonly language: string;
  /** From ```` ```ts title="plugin.ts" ````: the file that the reader is to save it as. */
  readonly file?: string;
  readonly text: string;
}

/** The fenced blocks of a doc page, so that its examples can be run. */
export function codeBlocksOf(page: string): CodeBlock[] {
  const blocks = readFileSync(page, 'utf8').matchAll(/^```(\w+)(?: title="(.+)")?\n([^]*?)^```$/gm);
  return [...blocks].map(([, language = '', file, text = '']) => ({ language, file, text }));
}
