/** How much of each part a report shows. */
export interface Detail {
  readonly problems: number;
  /** Of one problem's message. */
  readonly messageLines: number;
  readonly findings: number;
  /** The groups that are shown with an example. */
  readonly examples: number;
  /** The groups after those, which get a line each. */
  readonly headlines: number;
  readonly changes: number;
  readonly diffLines: number;
  readonly listItems: number;
}

export const EVERYTHING: Detail = {
  problems: Infinity,
  messageLines: Infinity,
  findings: Infinity,
  examples: Infinity,
  headlines: 0,
  changes: Infinity,
  diffLines: Infinity,
  listItems: Infinity,
};

const SPARE = { problems: 2, messageLines: 6, examples: 1, headlines: 5, changes: 2, diffLines: 6, listItems: 2 };

/** From the most to the least. Findings give way last, and the last level fits any limit that a format has. */
const LEVELS: readonly Detail[] = [
  ...[
    { problems: 40, messageLines: 40, examples: 20, headlines: 60, changes: 8, diffLines: 40, listItems: 15 },
    { problems: 20, messageLines: 30, examples: 8, headlines: 40, changes: 6, diffLines: 24, listItems: 12 },
    { problems: 12, messageLines: 20, examples: 4, headlines: 30, changes: 5, diffLines: 14, listItems: 8 },
    { problems: 8, messageLines: 14, examples: 3, headlines: 20, changes: 4, diffLines: 12, listItems: 6 },
    { problems: 5, messageLines: 12, examples: 2, headlines: 12, changes: 4, diffLines: 10, listItems: 4 },
    { problems: 3, messageLines: 10, examples: 1, headlines: 8, changes: 3, diffLines: 8, listItems: 3 },
    SPARE,
  ].map((level) => ({ ...level, findings: Infinity })),
  ...[100, 40, 20, 16, 12, 8, 4].map((findings) => ({ ...SPARE, findings })),
  { ...SPARE, problems: 1, headlines: 2, listItems: 1, findings: 2 },
];

/** The most detailed rendering that fits. */
export function richestFitting<T>(render: (detail: Detail) => T, fits: (rendered: T) => boolean, level = 0): T {
  const [detail = EVERYTHING, next] = LEVELS.slice(level);
  const rendered = render(detail);
  return !next || fits(rendered) ? rendered : richestFitting(render, fits, level + 1);
}

/** The first `most` items, and then a line for the rest. One item is never replaced by that line. */
export function firstOf(items: readonly string[], most: number, rest: (count: number) => string): readonly string[] {
  return items.length <= most + 1 ? items : [...items.slice(0, most), rest(items.length - most)];
}
