import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planFileOf, readPlan } from '../read-plans.js';
import { compared, verdictOn } from '../testing/compare.js';
import { SAMPLES } from '../testing/samples.js';

const spark = (file) => ({
  path: file,
  text: readFileSync(join(import.meta.dirname, '../fixtures/spark/reuse', file), 'utf8'),
  ids: /(?<=#|plan_id=|codegen id : |\*\(|Subquery:)\d+/g,
});

describe.each(Object.entries(SAMPLES))('%s', (_, { engine, path, text, ids, worse: [from, to, says] }) => {
  test('is found and read', () => {
    expect(planFileOf({ path, text }).plans.map((plan) => readPlan(plan).engine)).toEqual([engine]);
  });

  test('shows a change for the worse, and the way back', async () => {
    const edited = text.replace(from, to);
    const results = await compared(text, edited, path);
    expect(results).toMatchObject([{ drift: { severity: 'regressed' } }]);
    expect(results[0].drift.changes.join('\n')).toMatch(says);
    expect(await verdictOn(edited, text, path)).toBe('improved');
  });

  test.runIf(ids)('passes with other ids', async () => {
    const renumbered = text.replace(ids, (id) => String(Number(id) + 10).padStart(id.length, '0'));
    expect(await verdictOn(text, renumbered, path)).toBe('pass');
  });
});

/** Lines that only frame a plan: their text follows from it, or says nothing. */
const FRAME = /^\(\d+ rows\)$|^-{5,}$|^ *<!\[CDATA\[$|^EOF$/;

describe.each([...Object.entries(SAMPLES), ...['formatted.txt', 'simple.txt'].map((file) => [file, spark(file)])])(
  'no edit of a line passes',
  (name, { path, text, ids }) => {
    const words = [...text.matchAll(/[A-Za-z]+|\d+|[<=>]/g)].filter(({ index }) => {
      const line = text.slice(text.lastIndexOf('\n', index) + 1, text.indexOf('\n', index));
      // Spark cuts long lists off, and the item that it cuts is not compared.
      return !FRAME.test(line) && !/^[^,\n]*\.\.\./.test(text.slice(index));
    });
    const generated = new Set(ids ? [...text.matchAll(ids)].map(({ index }) => index) : []);
    const lines = text.trimEnd().split('\n');

    test(`in ${name}, unless it renames a generated id`, async () => {
      const wordEdit = fc
        .tuple(fc.constantFrom(...words.filter(({ index }) => !generated.has(index))), fc.constantFrom('', 'zz', '977'))
        .map(([{ 0: word, index }, other]) => text.slice(0, index) + other + text.slice(index + word.length));
      const lineEdit = fc
        .tuple(
          fc.constantFrom(...[...lines.keys()].filter((at) => /\w/.test(lines[at]) && !FRAME.test(lines[at]))),
          fc.boolean(),
        )
        .map(([at, isDropped]) => `${lines.toSpliced(at, 1, ...(isDropped ? [] : [`${lines[at]} zz`])).join('\n')}\n`);
      await fc.assert(
        fc.asyncProperty(fc.oneof({ arbitrary: wordEdit, weight: 4 }, lineEdit), async (edited) => {
          expect(await verdictOn(text, edited, path)).not.toMatch(/^(?:pass|skipped)$/);
        }),
        { seed: 27, numRuns: 100 },
      );
    });
  },
);

test.each([
  ['Calcite', '$cor4.ID', '$cor5.ID'],
  ['Impala', 'RF005 ->', 'RF006 ->'],
  ['TiDB', '->Column#7', '->Column#8'],
  ['TiDB', 'index:IndexRangeScan_12', 'index:IndexRangeScan_14'],
  ["CockroachDB's optimizer", '(22)==(25)', '(21)==(25)'],
  ['Materialize', 'Get l3', 'Get l4'],
  ['DataFusion', 'upper(name@0)', 'upper(name@1)'],
  ['PostgreSQL', 'size = $7', 'size = $8'],
  ['another tool', '#2', '#3'],
])('in %s, %s does not become %s unseen', async (name, from, to) => {
  const { text, path } = SAMPLES[name];
  expect(await verdictOn(text, text.replace(from, to), path)).toBe('changed');
});

test("a column that no input gives shows in Spark's list of inputs", async () => {
  const { text } = spark('formatted.txt');
  expect(await verdictOn(text, text.replace(/(?<=^Input \[\d+\]: \[\w+#)/m, '977'))).toBe('changed');
});

test.each([
  ['DataFusion', 'TopK(fetch=3)', 'fetch=3'],
  ['Impala', /HDFS partitions/g, 'partitions'],
  ['Impala', '1.50K', '1.51K'],
  ['PostgreSQL', /\$7([^]*) \(returns \$7\)/, '(InitPlan 3).col1$1'],
  ['Trino', /kiln_4/g, 'kiln_9'],
])('in %s, %s may become %s, and that is cosmetic', async (name, from, to) => {
  const { text, path } = SAMPLES[name];
  expect(await verdictOn(text, text.replace(from, to), path)).toBe('cosmetic');
});

test('one id more does not make the other operators differ', async () => {
  const plan = (first, ids) =>
    `StreamProject { exprs: [${first}] }\n└─StreamFilter { predicate: ($expr${ids} > 1) }\n  └─StreamTableScan { table: t }\n`;
  const [{ drift }] = await compared(plan('a', 1), plan('$expr1', 2));
  expect(drift.changes).toEqual([expect.stringMatching(/columns changed: a → \$expr1/)]);
});

test('a join keeps its key when that is written as a call', async () => {
  const plan = (on) =>
    `LogicalJoin { type: Inner, on: ${on} AND (t.b < u.b) }\n├─LogicalScan { table: t }\n└─LogicalScan { table: u }\n`;
  expect(await verdictOn(plan('(t.a = u.a)'), plan('IsNotDistinctFrom(t.a, u.a)'))).toBe('changed');
});

test('an aggregate that TiDB starts in its storage layer is not one more', async () => {
  const plan = (rows) =>
    `id\tcount\ttask\toperator info\nHashAgg_1\t1.00\troot\tfuncs:count(a)\n${rows}\t9.00\tcop\ttable:t, range:[-inf,+inf]\n`;
  expect(
    await verdictOn(plan('└─TableScan_3'), plan('└─HashAgg_2\t1.00\tcop\tfuncs:count(a)\n  └─TableScan_3')),
  ).not.toBe('regressed');
});
