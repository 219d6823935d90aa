import { align, stretchesOf } from '../drift/align.js';

/** A piece of a line, and whether the other version of the line lacks it. */
export interface Part {
  readonly text: string;
  readonly changed: boolean;
}

const WORD = /[\p{L}\p{N}_.#$]+|[^]/gu;

/** Joins neighbours that are alike. */
export function mergeParts(parts: readonly Part[]): Part[] {
  const merged: Part[] = [];
  for (const { text, changed } of parts.filter((part) => part.text !== '')) {
    const before = merged.at(-1)?.changed === changed ? merged.pop()?.text : '';
    merged.push({ text: before + text, changed });
  }
  return merged;
}

/** The operator, each `key=[` and `]`, and each item of a list with the comma after it. */
export function piecesOf(line: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const [token] of line.matchAll(/'[^']*'|"[^"]*"|, |=\[|[^'",=()[\]]+|[^]/g)) {
    if (token === ']' && depth === 1) pieces.push('');
    pieces.push(pieces.pop() + token);
    if (token === '(' || token === '[' || token === '=[') depth++;
    else if (token === ')' || token === ']') depth--;
    if (depth === 1 && (token === ', ' || token === '=[')) pieces.push('');
  }
  return pieces;
}

type Sides = [before: Part[], after: Part[]];

function markWords(before: string, after: string): Sides {
  const stretches = stretchesOf(align(before.match(WORD) ?? [], after.match(WORD) ?? [], String));
  const side = (key: 'before' | 'after'): Part[] =>
    stretches.map((stretch, index) => {
      const text = stretch.map((row) => row[key] ?? '').join('');
      // Punctuation that happens to match between two changes would only chop them up.
      const isGlue = index > 0 && index < stretches.length - 1 && !/[\p{L}\p{N}]/u.test(text);
      return { text, changed: isGlue || stretch.some(({ mark }) => mark !== 'same') };
    });
  return [side('before'), side('after')];
}

/** Compares the items of lists first, and words only where one item became another. */
export function markChanges(before: string, after: string): Sides {
  const rows = align(piecesOf(before), piecesOf(after), (piece) => piece.replace(/, $/, ''));
  const marked = stretchesOf(rows).map((stretch, index): Sides => {
    const pieces = (key: 'before' | 'after'): string[] => stretch.flatMap((row) => row[key] ?? []);
    const [was, is] = [pieces('before'), pieces('after')];
    const changed = stretch.some(({ mark }) => mark !== 'same');
    const isInList = index > 0 && ![...was, ...is].some((piece) => piece.startsWith(']'));
    if (changed && (was.length === is.length || !isInList)) return markWords(was.join(''), is.join(''));
    return [[{ text: was.join(''), changed }], [{ text: is.join(''), changed }]];
  });
  return [mergeParts(marked.flatMap(([was]) => was)), mergeParts(marked.flatMap(([, is]) => is))];
}
