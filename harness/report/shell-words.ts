import { printable } from './printable.js';

function quoteWord(word: string): string {
  if (/^[\p{L}\p{N}_@+:,./-][\p{L}\p{N}_@+=:,./-]*$/u.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${printable(word.replace(/[\\']/g, '\\$&').replaceAll('\t', '\\t'))}'`;
}

/** A command that can be pasted into a POSIX shell. */
export const commandLine = (words: readonly string[]): string => words.map(quoteWord).join(' ');
