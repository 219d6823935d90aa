import { expect, test } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';
import { compared, verdictOn } from './testing/compare.js';

const PLAN = `Sort: total ASC
  Projection: SUM(p.size) AS total, MAX(p.size) AS most
    Filter: p.name = 'SUM(x)' AND heat > 1
      SubqueryAlias: p
        TableScan: pots projection=[name, size, heat, cold]
`;

test.each([
  [/SUM(?=\(p)/g, 'sum', 'SUM → sum'],
  [/total/g, 't', 'total → t'],
  [/\bp\b/g, 'pot', 'p → pot'],
  [/total/g, '{size|+ 1}', 'total → {size|+ 1}'],
])('%s to %s is cosmetic, and is spelled out', async (from, to, words) => {
  const [{ drift }] = await compared(PLAN, PLAN.replace(from, to));
  expect(drift).toMatchObject({ severity: 'cosmetic', changes: [`renamed ${words}`] });
});

test.each([
  ['another function', /SUM(?=\(p)/g, 'AVG'],
  ['a function with a longer name, in one plan', /SUM(?=\(p)/g, 'TRY_SUM'],
  ['another table', /pots/g, 'POTS'],
  ['another column', /heat >/g, 'cold >'],
  ['another order', /ASC/g, 'DESC'],
  ['a string in lower case', /'SUM/g, "'sum"],
  ['an alias that not all its uses follow', /AS total/g, 'AS t'],
  ['two aliases that become one', /total/g, 'most'],
])('%s is no renaming', async (_, from, to) => {
  expect(await verdictOn(PLAN, PLAN.replace(from, to))).toBe('changed');
});

const plans = (side, texts) => Object.fromEntries(texts.map((text, index) => [`${side}/q${index}`, text]));
const diffOf = (before, after) =>
  scratchSuite({ ...plans('old', before), ...plans('new', after) }).json('diff', 'old', 'new');
const planOn = (table, top = 'Gather') => `${top}\n  Filter: a > 1\n    TableScan: ${table}\n`;

test("an operator's new name is cosmetic only if no plan has the old one any more", async () => {
  const before = [...'abcd'].map((table) => planOn(table));
  const after = before.map((text) => text.replace('Gather', 'GatherRows'));
  const severities = async (now) => (await diffOf(before, now)).cases.map(({ drift }) => drift?.severity);
  expect(await severities(after)).toEqual(Array(4).fill('cosmetic'));
  expect(await severities(after.with(3, before[3]))).toEqual(['changed', 'changed', 'changed', undefined]);
});

test('plans are grouped by their edit, and one with a second edit stands apart', async () => {
  const before = [...'abcdef'].map((name) => `Projection: abs(${name}), b\n  Limit: fetch=1\n    TableScan: ${name}\n`);
  const after = before.map((text) => text.replace(/abs\((.)\)/, '$1'));
  after[4] = after[4].replace('fetch=1', 'fetch=2');
  after[5] = before[5].replace('Limit: fetch=1', 'Buffer');
  const { cases } = await diffOf(before, after);
  expect(cases.map(({ drift }) => drift.pattern)).toEqual([
    ...Array(4).fill('abs() removed'),
    'limit of Limit changed; abs() removed',
    expect.stringContaining('Limit → Buffer'),
  ]);
  expect(cases[0].drift.group).toBeLessThan(cases[4].drift.group);
  expect(new Set(cases.map(({ drift }) => drift.group)).size).toBe(3);
});
