import { escapeMarkup, printable } from '../model/printable.js';
import { exitCodeOfResult, type CaseResult, type Report } from '../model/report.js';
import { isTolerating } from './accept.js';
import { acceptLine, detailsOf, summaryOf } from './case-text.js';
import { titleOf } from './names.js';
import { lastLineOf, outlineOf } from './outline.js';
import { checkedNothing, verdictOf } from './verdict.js';

export interface TestCase {
  readonly name: string;
  readonly file?: string;
  readonly line?: number;
  readonly outcome?: {
    readonly element: 'failure' | 'error' | 'skipped';
    readonly type?: string;
    readonly message: string;
  };
  /** The text of the outcome, or else the test's output. */
  readonly text: string;
}

const MOST_DIFF_LINES = 400;

function element(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [` ${key}="${escapeMarkup(printable(String(value)))}"`],
  );
  return `<${name}${written.join('')}${content === '' ? '/>' : `>${content}</${name}>`}`;
}

function testCaseElement({ name, file, line, outcome, text }: TestCase, classname: string): string {
  const inner = outcome
    ? element(outcome.element, { type: outcome.type, message: outcome.message }, escapeMarkup(text))
    : text && element('system-out', {}, escapeMarkup(text));
  return `    ${element('testcase', { name, classname, file, line }, inner && `\n      ${inner}\n    `)}\n`;
}

export function junitDocument(
  { command, engine, notes }: Pick<Report, 'command' | 'engine' | 'notes'>,
  tests: readonly TestCase[],
): string {
  const count = (kind: string): number => tests.filter(({ outcome }) => outcome?.element === kind).length;
  const totals = {
    name: `planlock ${command}`,
    tests: tests.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
  const cases = tests.map((test) => testCaseElement(test, `planlock.${engine.name}`)).join('');
  const output = notes.length === 0 ? '' : `    ${element('system-out', {}, escapeMarkup(notes.join('\n')))}\n`;
  const suite = element('testsuite', totals, `\n${cases}${output}  `);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { ...totals, skipped: undefined }, `\n  ${suite}\n`)}\n`;
}

function outcomeOf(result: CaseResult, { command }: Report): TestCase['outcome'] {
  const { status } = result;
  const message = summaryOf(result);
  if (status === 'skipped') return { element: 'skipped', message };
  if (status === 'error') return { element: 'error', type: status, message };
  return exitCodeOfResult(result) > 0 && command !== 'impact'
    ? { element: 'failure', type: status, message }
    : undefined;
}

export function testOf(result: CaseResult, report: Report): TestCase {
  const { status, position, warnings = [] } = result;
  const details = status === 'pass' || status === 'skipped' ? [] : detailsOf(result, { mostLines: MOST_DIFF_LINES });
  return {
    name: titleOf(result),
    file: position?.file,
    line: position?.line,
    outcome: outcomeOf(result, report),
    text: [...details, ...acceptLine(result, report), ...warnings.map((warning) => `Warning: ${warning}`)].join('\n'),
  };
}

function testOfOrphan(name: string, { command, failOn }: Report): TestCase {
  if (command === 'impact') return { name, text: 'This golden was removed.' };
  if (command === 'diff')
    return { name, outcome: { element: 'failure', type: 'orphan', message: 'removed' }, text: '' };
  const message = 'no case owns this golden';
  const text = '"planlock update --prune" deletes it.';
  if (failOn === 'harm') return { name, text: `No case owns this golden. ${text}` };
  return { name, outcome: { element: 'failure', type: 'orphan', message }, text };
}

/** A test view takes a run without an error for a success, even if every test in it is skipped. */
function testOfEmptyRun(report: Report): TestCase[] {
  const outcome = { element: 'error', type: 'error', message: verdictOf(report) } as const;
  return checkedNothing(report) ? [{ name: `planlock ${report.command}`, outcome, text: '' }] : [];
}

export function renderJunit(report: Report): string {
  const notes = [...report.notes, ...(isTolerating(report) ? [lastLineOf(outlineOf(report))] : [])];
  return junitDocument({ ...report, notes }, [
    ...report.cases.map((result) => testOf(result, report)),
    ...report.orphans.map((orphan) => testOfOrphan(orphan, report)),
    ...testOfEmptyRun(report),
  ]);
}
