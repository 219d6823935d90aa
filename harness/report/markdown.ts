import type { Group } from '../drift/groups.js';
import type { Drift, Severity } from '../model/drift.js';
import type { Finding } from '../model/finding.js';
import { escapeMarkup, printable, printableLines } from '../model/printable.js';
import type { CaseResult, Report } from '../model/report.js';
import { formatNumber, plural, shorten, someOf } from '../model/wording.js';
import { diffOf } from './case-diff.js';
import { firstOf, richestFitting, type Detail } from './detail.js';
import { inWrittenOrder } from './direction.js';
import { countFindings, findingLine, findingsTitle, firstFindings, remediesOf, type Flagged } from './findings.js';
import { bullets, codeBlock, fitsComment, messageBlock, paragraphs, prose, table } from './markdown-text.js';
import {
  andMore,
  causeOf,
  explanationOf,
  extremeOf,
  firstChanges,
  flaggedTitle,
  idsOf,
  isFile,
  remarksOn,
  titleOf,
  titlesOf,
  weightOf,
} from './names.js';
import { diffCaptionOf, outlineOf, type Outline, type Problem } from './outline.js';
import type { Tone } from './verdict.js';

const BADGES: Record<Severity, string> = { regressed: '🔴', changed: '🟡', improved: '🟢', cosmetic: '⚪' };

const FIX_LENGTH = 4000;

function diffBlock(result: CaseResult, { diffLines }: Detail): string {
  const lines = diffOf(result, { color: false, width: 140, mostLines: diffLines });
  return lines.length === 0 ? '' : codeBlock(lines.map(inWrittenOrder), 'diff');
}

function driftBefore(result: CaseResult, detail: Detail): string[] {
  const { drift } = result;
  if (!drift) return [];
  const cause = causeOf({ ...result, drift });
  return [
    `**The plan had drifted**, ${drift.severity}: ${prose(drift.reason)}`,
    cause && `**Cause:** ${prose(cause)}`,
    changeList(drift, detail),
  ];
}

function changeList(drift: Drift, detail: Detail): string {
  const [changes, left] = firstChanges(drift, detail.changes);
  return bullets([...changes.map(prose), ...(left > 0 ? [andMore(left)] : [])]);
}

const findingBlocks = (finding: Finding): string[] => [
  prose(findingLine(finding)),
  ...remediesOf(finding).map(([label, text]) =>
    label === 'Fix' ? codeBlock(printableLines(shorten(text, FIX_LENGTH)), 'sql') : `${label}: ${prose(text)}`,
  ),
];

function findingSections({ command }: Report, flagged: readonly Flagged[], detail: Detail): string[] {
  if (flagged.length === 0) return [];
  const [shown, left] = firstFindings(flagged, detail.findings);
  const others = someOf(idsOf(left.flatMap(({ cases }) => cases)).map(prose), detail.listItems);
  return [
    `#### ${findingsTitle(command)}`,
    ...shown.flatMap(({ cases, findings }) => [
      `**${prose(flaggedTitle(cases))}**`,
      ...findings.flatMap(findingBlocks),
    ]),
    left.length > 0 ? `… and ${plural(countFindings(left), 'more finding')}, in ${others}.` : '',
  ];
}

export function problemSections(problems: readonly Problem[], detail: Detail): readonly string[] {
  const sections = problems
    .slice(0, detail.problems)
    .map(({ example, cases }) =>
      paragraphs([
        `**${example.status}** ${prose(someOf(titlesOf(cases)))}`,
        messageBlock(firstOf((example.message ?? '').split('\n'), detail.messageLines, andMore)),
        ...diffCaptionOf({ example, cases }).map(prose),
        ...driftBefore(example, detail),
        (example.integrity ?? example.drift) ? diffBlock(example, detail) : '',
      ]),
    );
  const left = problems.length - sections.length;
  return left === 0 ? sections : [...sections, `… and ${plural(left, 'more problem')}.`];
}

function groupTable(groups: readonly Group[], { examples, headlines }: Detail): string {
  const shown = groups.slice(0, examples + headlines);
  const hasCauses = shown.some(({ example }) => explanationOf(example) !== '');
  const rows = shown.map(({ number, example, cases }) => [
    String(number),
    formatNumber(idsOf(cases).length),
    [`${BADGES[example.drift.severity]} ${example.drift.severity}`, ...remarksOn(cases)].join(', '),
    prose(example.drift.pattern),
    ...(hasCauses ? [prose(explanationOf(example))] : []),
    prose(example.id),
  ]);
  const unit = shown.some(({ example }) => isFile(example)) ? 'Files' : 'Cases';
  const left = groups.length - shown.length;
  return paragraphs([
    table(
      ['Group', unit, 'Severity', 'Change', ...(hasCauses ? ['Cause'] : []), 'Example'],
      rows,
      (column) => column < 2,
    ),
    left > 0 ? `… and ${plural(left, 'more group')}.` : '',
  ]);
}

function groupSection(group: Group, isOpen: boolean, detail: Detail): string {
  const { number, example, cases } = group;
  const { severity, pattern, reason } = example.drift;
  const cause = causeOf(example);
  const ids = idsOf(cases);
  return paragraphs([
    `<details${isOpen ? ' open' : ''}><summary><b>Group ${number}</b> ${severity}: ${escapeMarkup(printable(pattern))} (${weightOf(cases)})</summary>`,
    cause && `**Cause:** ${prose(cause)}`,
    ids.length > 1
      ? `**${isFile(example) ? 'Files' : 'Cases'}:** ${firstOf(ids.map(prose), detail.listItems, andMore).join(', ')}`
      : '',
    ...extremeOf(group).map(([label, text]) => `**${label}:** ${prose(text)}`),
    `**${ids.length > 1 ? 'For example, ' : ''}${prose(titleOf(example))}** ${severity}: ${prose(reason)}`,
    changeList(example.drift, detail),
    diffBlock(example, detail),
    '</details>',
  ]);
}

export const noteSection = (notes: readonly string[], { listItems }: Detail): string =>
  firstOf(notes.map(prose), listItems, andMore)
    .map((note) => `> ${note}`)
    .join('\n>\n');

export const heading = ({ command, engine }: Pick<Report, 'command' | 'engine'>, tone: Tone): string =>
  `### ${{ good: '✅', mixed: '⚠️', bad: '❌' }[tone]} planlock ${command} (${prose(engine.name)})`;

function document(report: Report, outline: Outline, detail: Detail): string {
  const { problems, flagged, groups, listings, notes, accept, acceptLabel, verdict, tone } = outline;
  return paragraphs([
    heading(report, tone),
    verdict,
    ...problemSections(problems, detail),
    ...findingSections(report, flagged, detail),
    groups.length > 0 ? groupTable(groups, detail) : '',
    ...groups.slice(0, detail.examples).map((group, index) => groupSection(group, index === 0, detail)),
    ...listings.flatMap(({ title, items }) => [
      `**${title}**`,
      bullets(firstOf(items.map(prose), detail.listItems, andMore)),
    ]),
    noteSection(notes, detail),
    accept && fitsComment(accept.repeat(4)) ? `${acceptLabel}:\n\n${codeBlock([accept], 'sh')}` : '',
  ]);
}

export function renderMarkdown(report: Report): string {
  const outline = outlineOf(report);
  return richestFitting((detail) => `${document(report, outline, detail)}\n`, fitsComment);
}
