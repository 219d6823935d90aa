import { at } from '../../src/base/collections.js';
import type { Drifted, Group } from '../drift/groups.js';
import type { Severity } from '../model/drift.js';
import type { Finding } from '../model/finding.js';
import { printable, printableLines } from '../model/printable.js';
import type { Report } from '../model/report.js';
import { plural, shorten } from '../model/wording.js';
import { alikeVariants, diffOf } from './case-diff.js';
import { EVERYTHING, firstOf, richestFitting, type Detail } from './detail.js';
import { countFindings, findingLine, findingsTitle, firstFindings, remediesOf, type Flagged } from './findings.js';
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
import { diffCaptionOf, lastLineOf, outlineOf, type Listing, type Outline, type Problem } from './outline.js';
import { colorsFor, type Colors } from './tree-diff.js';

const MOST_LINES = 100;
const WIDTH = 120;
/** Messages are cut only when they would fill a screen. */
const MESSAGE_WIDTH = 600;

const indented = (lines: readonly string[], by = 2): string[] => lines.map((line) => ' '.repeat(by) + line);

export const joinBlocks = (blocks: readonly (readonly string[])[]): string[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));

/** Writes the parts of a text report, at one level of detail. */
export class TextWriter {
  private readonly colors: Colors;

  constructor(
    private readonly detail: Detail,
    private readonly color: boolean,
  ) {
    this.colors = colorsFor(color);
  }

  report(outline: Outline, command: Report['command']): string[] {
    const { bold, dim, green, yellow, red } = this.colors;
    const { problems, flagged, groups, listings, notes, accept, acceptLabel, isTolerating, tone } = outline;
    const { examples, headlines, listItems } = this.detail;
    const rest = groups.slice(examples).map((group) => this.headline(group));
    const body = joinBlocks([
      ...this.problems(problems),
      this.findings(findingsTitle(command), flagged),
      ...groups.slice(0, examples).map((group) => this.group(group)),
      firstOf(rest, headlines, (count) => dim(`… and ${plural(count, 'more group')}`)),
      ...listings.map((listing) => this.listing(listing)),
      firstOf(
        notes.map((note) => `Note: ${this.message(note)}`),
        listItems,
        (count) => this.more(count),
      ),
    ]);
    const abridged =
      groups.some(({ cases }) => cases.length > 1) || rest.length > 0 || body.some((line) => line.includes('…'));
    return joinBlocks([
      body,
      [
        ...(abridged && this.detail !== EVERYTHING
          ? [dim(`This is a summary. To see all of it, ${command === 'diff' ? '' : 'name a case or '}add --verbose.`)]
          : []),
        ...(accept && !isTolerating ? [`${acceptLabel}: ${bold(accept)}`] : []),
        bold({ good: green, mixed: yellow, bad: red }[tone](lastLineOf(outline))),
      ],
    ]);
  }

  problems(problems: readonly Problem[]): string[][] {
    const rest = problems.slice(this.detail.problems).flatMap(({ cases }) => cases);
    return [
      ...problems.slice(0, this.detail.problems).map((problem) => this.problem(problem)),
      rest.length === 0
        ? []
        : [this.names(`… and ${plural(problems.length - this.detail.problems, 'more problem')}, in `, idsOf(rest))],
    ];
  }

  findings(title: string, flagged: readonly Flagged[]): string[] {
    if (flagged.length === 0) return [];
    const [shown, left] = firstFindings(flagged, this.detail.findings);
    const lead = `… and ${plural(countFindings(left), 'more finding')}, in `;
    const lines = shown.flatMap(({ cases, findings }) => [
      this.colors.bold(this.message(flaggedTitle(cases))),
      ...indented(findings.flatMap((finding) => this.finding(finding))),
    ]);
    const rest = left.length > 0 ? [this.names(lead, idsOf(left.flatMap(({ cases }) => cases)), WIDTH - 2)] : [];
    return [this.colors.bold(title), ...indented([...lines, ...rest])];
  }

  /** A fix is there to be pasted, so it is never cut. */
  private finding(finding: Finding): string[] {
    const remedies = remediesOf(finding).map(([label, text]) =>
      this.field(label.padEnd(4), label === 'Fix' ? printable(text) : this.message(text)),
    );
    return [this.colors.red(this.message(findingLine(finding))), ...remedies];
  }

  private field(name: string, text: string): string {
    return `  ${this.colors.dim(name)}  ${text}`;
  }

  group(group: Group): string[] {
    const { example, cases } = group;
    const cause = causeOf(example);
    const heading = [this.heading(group), ...(cause ? [this.field('Cause', this.message(cause))] : [])];
    if (this.detail === EVERYTHING) return joinBlocks([heading, ...this.everyCase(cases)]);
    const ids = idsOf(cases);
    if (ids.length === 1)
      return [
        ...heading,
        ...this.drift(example, titlesOf(alikeVariants(cases).find((alike) => alike.includes(example)) ?? []).join()),
      ];
    return [
      ...heading,
      this.field(isFile(example) ? 'Files' : 'Cases', this.names('', ids, WIDTH - 9)),
      ...extremeOf(group).map(([label, text]) => this.field(label.padEnd(5), this.cut(text, WIDTH - 9))),
      ...this.drift(example, `For example, ${titleOf(example)}`),
    ];
  }

  /** Variants with the same diff are shown once. */
  private everyCase(cases: readonly Drifted[]): string[][] {
    return alikeVariants(cases).map((alike) => this.drift(at(alike, 0), titlesOf(alike).join()));
  }

  private drift(result: Drifted, title: string): string[] {
    const { severity, reason } = result.drift;
    const [changes, left] = firstChanges(result.drift, this.detail.changes);
    const body = [
      `${this.severity(severity)}: ${this.message(reason)}`,
      ...changes.map((change) => `• ${this.cut(change, WIDTH - 6)}`),
      ...(left > 0 ? [this.more(left)] : []),
      ...this.diff(result),
    ];
    return [`  ${[this.colors.bold(this.message(title)), ...remarksOn([result])].join(', ')}`, ...indented(body, 4)];
  }

  private heading({ number, example, cases }: Group): string {
    const { severity, pattern } = example.drift;
    return `${this.colors.bold(`Group ${number}`)} ${this.severity(severity)}: ${pattern} (${weightOf(cases)})`;
  }

  private headline(group: Group): string {
    const cause = this.cut(explanationOf(group.example), 60);
    return `${this.heading(group)}; ${cause && `${cause}; `}see ${this.cut(group.example.id, 60)}`;
  }

  private problem(problem: Problem): string[] {
    const { example, cases } = problem;
    const { drift } = example;
    const { bold, red } = this.colors;
    const message = printableLines(example.message ?? '').map((line) => this.message(line));
    return [
      `${red(bold(example.status))} ${bold(this.names('', titlesOf(cases), WIDTH - 8))}`,
      ...firstOf(message, this.detail.messageLines, (count) => this.colors.dim(`… ${plural(count, 'more line')}`)),
      ...(example.integrity
        ? indented([...diffCaptionOf(problem).map((line) => this.message(line)), ...this.diff(example)])
        : []),
      ...(drift ? this.driftBefore({ ...example, drift }) : []),
    ];
  }

  private driftBefore(result: Drifted): string[] {
    const cause = causeOf(result);
    return [
      ...(cause ? [this.field('Cause', this.message(cause))] : []),
      ...this.drift(result, `The plan of ${titleOf(result)} had drifted`),
    ];
  }

  listing({ title, items, whole = items }: Listing): string[] {
    const lines = firstOf(
      (this.detail === EVERYTHING ? whole : items).map((item) => this.message(item)),
      this.detail.listItems,
      (count) => this.more(count),
    );
    return [this.colors.bold(title), ...indented(lines)];
  }

  private diff(result: Problem['example']): string[] {
    const width = this.detail === EVERYTHING ? undefined : WIDTH - 4;
    return diffOf(result, { color: this.color, width, mostLines: this.detail.diffLines });
  }

  /** As many names as fit on the line, and always the first. */
  private names(lead: string, names: readonly string[], width = WIDTH): string {
    let room = this.detail === EVERYTHING ? Infinity : width - lead.length - ' … and 1,000 more'.length;
    const shown = names.filter((name, index) => (room -= name.length + 2) >= 0 || index === 0);
    const rest = names.length - shown.length;
    return lead + this.message(shown.join(', ')) + (rest > 0 ? ` ${this.more(rest)}` : '');
  }

  private severity(severity: Severity): string {
    const { red, yellow, green, dim } = this.colors;
    return { regressed: red, changed: yellow, improved: green, cosmetic: dim }[severity](severity);
  }

  private more(count: number): string {
    return this.colors.dim(andMore(count));
  }

  private message(text: string): string {
    return this.cut(text, MESSAGE_WIDTH);
  }

  private cut(text: string, width: number): string {
    return this.detail === EVERYTHING ? printable(text) : shorten(printable(text), width);
  }
}

export interface TextOptions {
  readonly color: boolean;
  /** Every case with its whole diff, however long that gets. */
  readonly verbose?: boolean;
}

export function renderText(report: Report, { color, verbose }: TextOptions): string {
  const outline = outlineOf(report);
  const render = (detail: Detail): string[] => new TextWriter(detail, color).report(outline, report.command);
  const named = report.cases.length > 0 && report.cases.every(({ id }) => report.patterns?.includes(id));
  const lines = verbose || named ? render(EVERYTHING) : richestFitting(render, ({ length }) => length <= MOST_LINES);
  return `${lines.join('\n')}\n`;
}
