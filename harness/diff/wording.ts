// Holds the texts of two equal trees against each other, so that nothing passes which a reader overlooked.
import { isWithin } from '../golden/compare-goldens.js';
import type { Notation } from './formats/format.js';

const DIGITS = /\d+/g;
const FIGURE = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

interface Skeleton {
  /** Without indentation, blank lines, or the numbers that may differ. */
  readonly text: string;
  readonly ids: readonly string[];
  readonly figures: readonly number[];
}

function masked(written: string, notation: Notation, isLenient: boolean): Skeleton {
  const [ids, figures]: [string[], number[]] = [[], []];
  let text = written;
  if (isLenient) for (const [spelling, usual] of notation.spellings ?? []) text = text.replace(spelling, usual);
  if (notation.ignored) text = text.replace(notation.ignored, '');
  const generated = [notation.ids, notation.serials, notation.positions, isLenient ? notation.likelyIds : undefined];
  generated.forEach((pattern, family) => {
    if (!pattern) return;
    text = text.replace(pattern, (id, offset: number, whole: string) => {
      // A serial is the bare number, so the letters before it say what it counts.
      const counted =
        pattern === notation.serials ? /[A-Za-z]*$/.exec(whole.slice(Math.max(0, offset - 2), offset))?.[0] : '';
      ids.push(`${family} ${counted}${id}`);
      return id.replace(pattern === notation.serials ? DIGITS : /\d+(?=\D*$)/, '0');
    });
  });
  if (notation.estimates) {
    text = text.replace(notation.estimates, (found) =>
      found.replace(FIGURE, (figure) => (figures.push(Number(figure)), '0')),
    );
  }
  return { text, ids, figures };
}

const flush = (text: string): string => text.replace(/ *\n\s*/g, '\n').trim();

function isOneToOne(before: readonly string[], after: readonly string[]): boolean {
  const pairs = new Set(before.map((id, index) => `${id}\n${after[index]}`));
  return before.length === after.length && pairs.size === new Set(before).size && pairs.size === new Set(after).size;
}

export type Likeness = 'renumbered' | 'remeasured' | 'reestimated' | 'respelled' | 'different';

/** How the texts differ, by the least that explains it. */
export function compareWording(before: string, after: string, notation: Notation, tolerance: number): Likeness {
  for (const isLenient of [false, true]) {
    const [was, is] = [masked(before, notation, isLenient), masked(after, notation, isLenient)];
    const isSame =
      (was.text === is.text || flush(was.text) === flush(is.text)) &&
      isOneToOne(was.ids, is.ids) &&
      was.figures.every((figure, index) => isWithin(tolerance, figure, is.figures[index] ?? NaN));
    if (!isSame) continue;
    if (isLenient) return 'respelled';
    if (was.figures.join() !== is.figures.join()) return notation.hasSteadyEstimates ? 'reestimated' : 'remeasured';
    return before.includes('(actual time') || before === after ? 'remeasured' : 'renumbered';
  }
  return 'different';
}

/** A line without what may differ in it. Empty for one that only tells what was measured. */
export const skeletonOf = (line: string, notation: Notation): string => masked(line, notation, false).text.trim();
