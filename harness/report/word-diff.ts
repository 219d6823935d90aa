import { align, stretchesOf } from '../drift/align.js';
import { shorten } from '../drift/wording.js';

/** A piece of a line, and whether the other version of the line lacks it. */
export interface Part {
  readonly text: string;
  readonly changed: boolean;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_.#$]+ ?|[^]/gu) ?? [];

function partsOf(words: readonly { mark: string; text: string }[]): Part[] {
  return stretchesOf(words).map((stretch) => ({
    text: stretch.map(({ text }) => text).join(''),
    changed: stretch.some(({ mark }) => mark !== 'same'),
  }));
}

export function markChanges(before: string, after: string): [before: Part[], after: Part[]] {
  const rows = align(wordsOf(before), wordsOf(after), String);
  const side = (key: 'before' | 'after'): Part[] =>
    partsOf(rows.map((row) => ({ mark: row.mark, text: row[key] ?? '' })));
  return [side('before'), side('after')];
}

const REACHES = [60, 32, 16, 8];
const lengthOf = (parts: readonly Part[]): number => parts.reduce((sum, { text }) => sum + text.length, 0);

function withoutMiddle(text: string, head: number, tail: number): string {
  if (text.length <= head + tail + 1) return text;
  return shorten(text, head + 1) + text.slice(text.length - tail).replace(/^[\udc00-\udfff]/, '');
}

function cutAt(parts: readonly Part[], width: number): Part[] {
  let room = width;
  return parts.flatMap((part) => {
    if (room <= 0) return [];
    const text = shorten(part.text, room);
    room -= part.text.length;
    return [{ ...part, text }];
  });
}

/** Fits a line into `width` by leaving out what did not change, and only then by cutting its end. */
export function focus(parts: readonly Part[], width: number): readonly Part[] {
  let shown = parts;
  for (const reach of parts.length > 1 ? REACHES : []) {
    if (lengthOf(shown) <= width) break;
    shown = parts.map((part, index) => {
      const head = index === 0 ? Math.max(reach, 24) : reach;
      return part.changed
        ? part
        : { ...part, text: withoutMiddle(part.text, head, index === parts.length - 1 ? 0 : reach) };
    });
  }
  return cutAt(shown, width);
}
