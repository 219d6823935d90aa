import type { Advice } from '../model/advice.js';
import { printable } from '../model/printable.js';
import { formatNumber, plural, someOf } from '../model/wording.js';
import { EVERYTHING } from './detail.js';
import { countFindings, flaggedIn } from './findings.js';
import { inert } from './inert.js';
import { codeBlock } from './markdown-text.js';
import { outlineOf } from './outline.js';
import { joinBlocks, TextWriter } from './text.js';

export const ADVICE_FORMATS = ['text', 'json', 'markdown', 'sql'] as const;

const comment = (text: string): string => `-- ${printable(text)}`;

/** Only the new indexes run as it stands. What to drop is for a person to decide: the suite may not hold every query. */
function migrationOf({ add, unused, covered }: Advice): string[][] {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [comment(title), ...lines] : [];
  return [
    ...add.map(({ statement, gain, cases, replaces }) => [
      comment(`For ${someOf(cases)}. Work saved: ${formatNumber(gain)}.`),
      statement,
      ...replaces.map((drop) => comment(`It extends an index, which can then go: ${drop}`)),
    ]),
    section(
      'Another index covers these:',
      covered.map(({ statement, by }) => comment(`${statement} (${by} covers it)`)),
    ),
    section(
      'No case uses these, and they enforce nothing:',
      unused.map(({ statement, servesForeignKey }) =>
        comment(statement + (servesForeignKey ? ' (a DELETE would need it for a foreign key)' : '')),
      ),
    ),
  ];
}

function textOf(advice: Advice, color: boolean): string[] {
  const { cases, add, notes, engine, exitCode } = advice;
  const writer = new TextWriter(EVERYTHING, color);
  const flagged = flaggedIn(cases);
  const { problems } = outlineOf({ command: 'run', engine, cases, orphans: [], notes, exitCode });
  const planned = cases.filter(({ status }) => status === 'pass').length;
  const found = `${plural(countFindings(flagged), 'finding')} in ${formatNumber(flagged.length)} of ${plural(planned, 'case')}`;
  const summary =
    flagged.length === 0
      ? `No findings in ${plural(planned, 'case')}`
      : `${found}; ${plural(add.length, 'index', 'indexes')} to add`;
  return joinBlocks([
    ...writer.problems(problems),
    writer.findings('Findings', flagged),
    ...migrationOf(advice).map((lines) => lines.map(printable)),
    notes.map((note) => `Note: ${printable(note)}`),
    [`${exitCode === 0 ? '' : 'Incomplete: '}${summary}.`],
  ]);
}

export function renderAdvice(advice: Advice, format: (typeof ADVICE_FORMATS)[number], color: boolean): string {
  const renderers = {
    text: () => textOf(advice, color).join('\n'),
    markdown: () => codeBlock(textOf(advice, false)),
    sql: () => joinBlocks(migrationOf(advice)).join('\n'),
    json: () => JSON.stringify({ format: 'planlock advice', version: 1, command: 'advise', ...advice }, undefined, 2),
  };
  return inert(`${renderers[format]()}\n`);
}
