// Tests that are kept as YAML or XML.
import { isMap, isScalar, isSeq, LineCounter, parseDocument, type Scalar } from 'yaml';
import { at } from '../../../src/base/collections.js';
import { looksLikePlan } from '../formats/indented.js';
import { joined, type Line } from '../formats/outline.js';
import { until, type Container, type Section } from './section.js';

/** A list of tests, as RisingWave keeps them: each has `sql`, and its plans under other keys. */
export const yamlTests: Container = (lines) => {
  const { path, text } = at(lines, 0).span.source;
  if (!/\.ya?ml$/.test(path)) return [];
  const lineCounter = new LineCounter();
  const { contents, errors } = parseDocument(text, { lineCounter });
  if (errors.length > 0 || !isSeq(contents)) return [];
  const linesFrom = (key: Scalar, value: Scalar): Line[] =>
    lines.slice(
      lineCounter.linePos(key.range?.[0] ?? 0).line - 1,
      lineCounter.linePos((value.range?.[1] ?? 1) - 1).line,
    );
  return contents.items.flatMap((test) => {
    // Tests on one line would share it with text that is no plan.
    if (!isMap(test) || test.flow) return [];
    const fields = test.items.flatMap(({ key, value }) =>
      isScalar(key) && isScalar(value)
        ? {
            title: String(key.value),
            value: String(value.value),
            written: linesFrom(key, value),
            hasComment: Boolean(value.comment),
          }
        : [],
    );
    const sql = fields.find(({ title }) => title === 'sql');
    if (!sql) return [];
    return fields.flatMap(({ title, value, written, hasComment }): Section[] => {
      // A comment stands on the key's line, which is then compared as text too.
      const frame = written.slice(Number(hasComment));
      const heading = at(written, 0);
      const plan = value
        .trimEnd()
        .split('\n')
        .map((line) => ({ ...heading, text: line }));
      const isPlan =
        /plan(?:_for_\w+)?$|^explain/.test(title) ||
        (!/sql|error/.test(title) && plan.length > 1 && looksLikePlan(plan));
      return isPlan ? [{ statement: sql.value, lead: sql.written, title, heading, lines: plan, frame }] : [];
    });
  });
};

const RESOURCE = /^\s*<Resource name="([^"]*(?:plan|ast|explain)[^"]*)">$/i;

/** Calcite's and Flink's `<TestCase>`, each with its statement and its plans as resources. */
export const xmlTests: Container = (lines) =>
  lines.flatMap((opening, index) => {
    const name = /^\s*<TestCase name="([^"]*)">$/.exec(opening.text)?.[1];
    if (name === undefined) return [];
    const test = lines.slice(index, index + 2 + until(lines, index + 1, (text) => /<\/?TestCase\b/.test(text)).length);
    const plans = test.flatMap((heading, place) => {
      const resource = RESOURCE.exec(heading.text)?.[1];
      if (resource === undefined) return [];
      const body = until(test, place + 1, (text) => text.trim() === '</Resource>');
      const plan = body.map((line) => ({ ...line, text: line.text.replace(/^\s*<!\[CDATA\[|\]\]>$/g, '') }));
      return { title: `${name} ${resource}`, heading, lines: plan, frame: test.slice(place, place + body.length + 2) };
    });
    const framed = new Set(plans.flatMap(({ frame }) => frame));
    const lead = test.filter((line) => !framed.has(line));
    return plans.map((plan) => ({ ...plan, lead, statement: joined(lead) }));
  });
