/** A scalar ends before the next ` key=`. A list's item ends before `, ` or `]`. */
export type Place = 'scalar' | 'item';

export const BARE_KEY = /[A-Za-z_][\w.-]*/;

const NESTING = /['"`()[\]{}]/;
const LANDMARKS: Record<Place, RegExp> = {
  scalar: new RegExp(`${NESTING.source}| (?=~?${BARE_KEY.source}=|e")`, 'g'),
  item: new RegExp(`${NESTING.source}|, `, 'g'),
};

/**
 * Where unquoted text ends: at the first delimiter outside SQL's quotes and brackets, or else with the line.
 * Undefined when these do not pair up. The printer and the parser both ask here, so they cannot disagree.
 */
export function endOfBareText(line: string, start: number, place: Place): number | undefined {
  const landmarks = LANDMARKS[place];
  let depth = 0;
  landmarks.lastIndex = start;
  for (let found = landmarks.exec(line); found; found = landmarks.exec(line)) {
    const [mark] = found;
    if ('\'"`'.includes(mark)) {
      const close = line.indexOf(mark, found.index + 1);
      if (close < 0) return undefined;
      landmarks.lastIndex = close + 1;
    } else if ('([{'.includes(mark)) depth++;
    else if (depth === 0) return found.index;
    else if (')]}'.includes(mark)) depth--;
  }
  return depth === 0 ? line.length : undefined;
}
