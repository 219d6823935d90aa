import { partition } from '../../../src/base/collections.js';
import type { CaseResult, Report } from '../../model/report.js';
import { plural } from '../../model/wording.js';
import { EVERYTHING, richestFitting, type Detail } from '../../report/detail.js';
import { flaggedIn, hasFindings } from '../../report/findings.js';
import { sizeOf, titlesOf } from '../../report/names.js';
import { driftGroupsOf } from '../../report/outline.js';
import { joinBlocks, TextWriter } from '../../report/text.js';
import type { Answer, Answers } from './answers.js';

export interface Desk {
  readonly answers: Answers;
  readonly color: boolean;
  show(lines: readonly string[]): void;
  /** Writes the goldens of these results as `update` would, and gives its results. */
  accept(cases: readonly CaseResult[]): Promise<CaseResult[]>;
}

export type Decision = Extract<Answer, 'accept' | 'reject' | 'skip'>;

/** What is decided with one answer. */
interface Item {
  readonly name: string;
  readonly cases: readonly CaseResult[];
  describe(writer: TextWriter): string[];
}

export interface Decided {
  readonly name: string;
  readonly decision: Decision;
  /** For an accepted item, what came of writing it. */
  readonly cases: readonly CaseResult[];
}

/** So that a group and the question fit on a screen together. */
const SCREEN_LINES = 40;

function itemsOf({ cases }: Report): Item[] {
  const groups = driftGroupsOf(cases).map((group): Item => ({
    name: `Group ${group.number}`,
    cases: group.cases,
    describe: (writer) => writer.group(group),
  }));
  const missing = (name: string, some: readonly CaseResult[]): Item[] => {
    const describe = (writer: TextWriter): string[] =>
      writer.listing({ title: 'Missing goldens', items: titlesOf(some) });
    return some.length === 0 ? [] : [{ name, cases: some, describe }];
  };
  // Asked about apart, so that accepting the sound new cases accepts no finding.
  const [flagged, sound] = partition(
    cases.filter(({ status }) => status === 'missing'),
    hasFindings,
  );
  return [...groups, ...missing('New goldens with findings', flagged), ...missing('New goldens', sound)];
}

async function decide(item: Item, left: number, desk: Desk): Promise<Decision | 'quit'> {
  const describe = (detail: Detail): string[] => {
    const writer = new TextWriter(detail, desk.color);
    const findings = writer.findings('To accept this is to accept its findings', flaggedIn(item.cases));
    return joinBlocks([item.describe(writer), findings]);
  };
  desk.show([...richestFitting(describe, ({ length }) => length <= SCREEN_LINES), '']);
  const question = `${item.name}, ${sizeOf(item.cases)}${left > 0 ? ` (${plural(left, 'more question')})` : ''}:`;
  for (;;) {
    const answer = await desk.answers.ask(question);
    desk.show(['']);
    if (answer !== 'details') return answer;
    desk.show([...describe(EVERYTHING), '']);
  }
}

/** Asks about each group, and writes an accepted one at once, so that stopping halfway loses no decision. */
export async function review(report: Report, desk: Desk): Promise<Decided[]> {
  const items = itemsOf(report);
  const decided: Decided[] = [];
  let hasQuit = false;
  for (const [index, item] of items.entries()) {
    const answer: Decision | 'quit' = hasQuit ? 'quit' : await decide(item, items.length - index - 1, desk);
    hasQuit = answer === 'quit';
    const decision = answer === 'quit' ? 'skip' : answer;
    decided.push({
      name: item.name,
      decision,
      cases: decision === 'accept' ? await desk.accept(item.cases) : item.cases,
    });
  }
  return decided;
}
