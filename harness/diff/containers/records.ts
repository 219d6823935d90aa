// Test files in which a line of dashes or a heading parts each statement from what is expected of it.
import { at } from '../../../src/base/collections.js';
import { formatOf } from '../formats/formats.js';
import { joined, type Line } from '../formats/outline.js';
import { askedBy, backTo, titled, until, type Container } from './section.js';

export const DATAFUSION_TITLE =
  /^((?:initial_|analyzed_)?(?:logical|physical)_plan(?:_with_\w+|_error| after \S+)?|Plan with (?:Full )?Metrics)(?: (.*))?$/;

/** A result ends at a blank line. One that holds blank lines ends at `EOF`, or lies between doubled dashes. */
function resultAt(lines: readonly Line[], start: number, command: string): { result: Line[]; end: number } {
  if (lines[start]?.text === '----') {
    let end = start + 1;
    while (end < lines.length && !(lines[end]?.text === '----' && lines[end + 1]?.text === '----')) end++;
    return { result: lines.slice(start + 1, end), end: end + 2 };
  }
  const isMultiline = /\bmultiline\b/.test(command);
  const result = until(lines, start, (text) => text === (isMultiline ? 'EOF' : ''));
  return { result, end: start + result.length + Number(isMultiline) };
}

/** sqllogictest, and CockroachDB's data-driven tests: a command, the statement, `----` and the result. */
export const dashedRecords: Container = (lines) => {
  let floor = 0;
  return lines.flatMap((dashes, index) => {
    if (dashes.text !== '----' || index <= floor) return [];
    const sinceQuery = backTo(lines, index, floor, (text) => /^(?:query|statement) /.test(text));
    const query = index - sinceQuery.length - 1;
    const isQuery = query >= floor && at(lines, query).text.startsWith('query ');
    const paragraph = isQuery ? lines.slice(query, index) : backTo(lines, index, floor, (text) => text === '');
    const lead = paragraph.slice(
      Math.max(
        0,
        paragraph.findIndex(({ text }) => !text.startsWith('#')),
      ),
    );
    const heading = lead[0] ?? dashes;
    const { result, end } = resultAt(lines, index + 1, heading.text);
    floor = end;
    const asked = askedBy(lead);
    const isPlan = /^\s*explain\b/im.test(asked.statement) || formatOf(joined(result)) !== undefined;
    if (!isPlan || /^(?:query|statement) error\b/.test(heading.text) || result.length === 0) return [];
    const plans = titled(result, DATAFUSION_TITLE, lead).map((plan) => ({ ...plan, frame: [dashes, ...plan.frame] }));
    return plans.length > 0 ? plans : { ...asked, title: '', heading, lines: result, frame: lines.slice(index, end) };
  });
};

/** Impala's planner tests: the statement, then parts such as `---- PLAN`, and `====` at the end. */
export const impalaTests: Container = (lines) => {
  let lead: Line[] = [];
  return lines.flatMap((heading, index) => {
    const endsPart = (text: string): boolean => /^(?:---- [A-Z]|====)/.test(text);
    if (index === 0 || lines[index - 1]?.text.startsWith('====')) lead = until(lines, index, endsPart);
    const title = /^---- ((?:DISTRIBUTED|PARALLEL)?PLANS?)$/.exec(heading.text)?.[1];
    if (title === undefined) return [];
    const body = until(lines, index + 1, endsPart);
    const end = lines.slice(index + 1 + body.length, index + 2 + body.length).filter(({ text }) => text === '====');
    return { ...askedBy(lead), title, heading, lines: body, frame: [heading, ...body, ...end] };
  });
};

/** Spark's `EXPLAIN EXTENDED`, or the one plan under its heading. The analyzed plan starts with its schema. */
export const sparkPlans: Container = (lines) =>
  titled(lines, /^== ((?:\w+ )?(?:Logical|Physical) Plan) ==$/).map((section) => {
    const { heading, title } = section;
    const body = until(section.lines, 0, (text) => text.startsWith('-- !query'));
    const hasSchema = title.startsWith('Analyzed') && /^(?:$|[^\s[(]+: |.*: \w+(?:, |$))/.test(body[0]?.text ?? '');
    const plan = [heading, ...body.slice(Number(hasSchema))];
    const isInTest = lines[heading.number - 2]?.text === '-- !query output';
    const lead = isInTest ? backTo(lines, heading.number - 1, 0, (text) => text === '') : [];
    return { ...section, ...askedBy(lead), lines: plan, frame: plan };
  });
