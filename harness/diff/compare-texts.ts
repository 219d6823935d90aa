import { align, stretchesOf } from '../drift/align.js';
import type { Golden } from '../model/golden.js';
import { rewording, shorten } from '../model/wording.js';

export interface TextLine {
  readonly text: string;
  /** Its number in the file. */
  readonly number?: number;
}

export interface TextDifference {
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** One for each line that differs. */
  readonly changes: readonly string[];
  /** The first line that differs, in the new file if that has it. */
  readonly first: TextLine | undefined;
  /** The lines that differ and their neighbours, in the form in which a report shows plans. */
  readonly expected: Golden;
  readonly actual: Golden;
}

const asGolden = (lines: readonly string[]): Golden => ({
  plan: {
    operator: 'Text',
    attributes: {},
    children: lines.map((operator) => ({ operator, attributes: {}, children: [] })),
  },
  provenance: {},
});

function changeOf(before: TextLine | undefined, after: TextLine | undefined): string {
  const { text = '', number } = after ?? before ?? {};
  const place = number === undefined ? '' : `${after ? '' : 'old '}line ${number}: `;
  if (before?.text.trim() === after?.text.trim()) return `${place}the indentation changed`;
  if (before && after) return place + rewording(before.text.trim(), text.trim());
  return `${place}${after ? 'added' : 'removed'} ${shorten(text.trim(), 80)}`;
}

/** Lines with the same key are the same. Undefined when all are. */
export function compareTexts(
  before: readonly TextLine[],
  after: readonly TextLine[],
  keyOf = ({ text }: TextLine): string => text,
): TextDifference | undefined {
  const rows = align(before, after, keyOf);
  const stretches = stretchesOf(rows)
    .filter(([row]) => row?.mark !== 'same')
    .map((stretch) => [stretch.flatMap((row) => row.before ?? []), stretch.flatMap((row) => row.after ?? [])] as const);
  if (stretches.length === 0) return undefined;
  const shown = rows.filter((_, index) =>
    rows.slice(Math.max(0, index - 1), index + 2).some(({ mark }) => mark !== 'same'),
  );
  return {
    removed: stretches.flatMap(([was]) => was.map(({ text }) => text)),
    added: stretches.flatMap(([, is]) => is.map(({ text }) => text)),
    changes: stretches.flatMap(([was, is]) =>
      Array.from({ length: Math.max(was.length, is.length) }, (_, index) => changeOf(was[index], is[index])),
    ),
    first: stretches.flatMap(([, is]) => is)[0],
    expected: asGolden(shown.flatMap((row) => (row.before ? (row.after ?? row.before).text : []))),
    actual: asGolden(shown.flatMap((row) => row.after?.text ?? [])),
  };
}
