import { expect, test } from 'vitest';
import { parseGolden } from '../../golden/parse-golden.js';
import { printTree } from '../../golden/tree-text.js';
import { FAULTY_RULES } from '../../report/testing/faulty-rules.js';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { lockedSuite, smallSuite } from '../../testing/small-suite.js';
import { printMermaid } from '../print/mermaid.js';

test('prints the plan that the golden holds, as text and JSON', async () => {
  const suite = await lockedSuite();
  const { plan } = parseGolden(suite.read('golden/builtin/joined.on.plan'));
  expect((await suite.run('explain', 'joined')).stdout).toBe(`${printTree(plan).join('\n')}\n`);
  expect(await suite.json('explain', 'joined')).toMatchObject({ id: 'joined', variant: 'on', plan });
});

test('-e needs no config, and --trace shows each step as a diff', async () => {
  const { stdout } = await scratchSuite().run('explain', '-e', 'select id from range(9) where id > 2 + 3;', '--trace');
  expect(stdout).toMatch(/^Input\n[^]*^Step 1: fold-constants .*\n[^]*^- .*2 \+ 3.*\n\+ .*> 5[^]*^Final plan/m);
});

test.each([
  ['yaml', 'queries/copy.yaml'],
  ['substrait', 'queries/copy.json'],
])('--format %s writes a case that gives the same rows', async (format, file) => {
  const suite = smallSuite();
  await suite.run('explain', 'joined', '--format', format, '--output', file);
  expect((await suite.json('run', 'copy')).cases[0]?.rows).toEqual([['30', 'three']]);
});

test('an invalid plan exits with 1, and is shown', async () => {
  const plan = 'plan: { project: { exprs: ["ref(t.a, nullable => false)"], input: { scan: t } } }';
  const result = await smallSuite({ 'queries/q.yaml': plan }).run('explain', 'q');
  expect(result).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/"nullability" failed[^]*Scan table=t/) });
});

test.each([
  ['broken', 1, 'drop-aggregate', 'integrity check'],
  ['throws', 2, 'throw-on-limit', 'no limits here'],
])('--trace shows every step of %s up to the faulty one', async (id, exitCode, rule, fault) => {
  const suite = smallSuite(FAULTY_RULES);
  const steps = new RegExp(`^Input\\n[^]*: fold-constants [^]*: ${rule} .* failed\\n.*${fault}`);
  expect(await suite.run('explain', id, '--trace')).toMatchObject({ exitCode, stdout: expect.stringMatching(steps) });
  const json = await suite.json<{ steps: object[] }>('explain', id, '--trace');
  expect(json.steps.at(-1)).toMatchObject({ rule, fault: expect.stringContaining(fault) });
});

test('--analyze shows actual rows beside the estimates, and points out those that are far off', async () => {
  const rows = Array.from({ length: 900 }, (_, id) => `${id},1\n`).join('');
  const suite = smallSuite({
    'planlock.yaml': 'data: data\nengine: { name: builtin, assume: { rows: 900 } }',
    'data/t.csv': `id,a\n${rows}`,
  });
  const sql = 'select id from t where id + id >= 1798';
  const { stdout } = await suite.run('explain', '-e', sql, '--analyze');
  expect(stdout).toMatch(/^Estimate +Actual +Off by +Operator\n/);
  expect(stdout).toMatch(/^ +\d+ +1 +×\d+ high +Filter .*\n +[\d,]+ +900 +Scan/m);
});

test('explains a skipped case that is named', async () => {
  const suite = smallSuite({ 'queries/q.sql': '-- skip: too slow\nselect id from u' });
  expect((await suite.run('explain', 'q')).stdout).toContain('Scan table=u');
});

test.each([
  [[], 'either a case or -e SQL'],
  [['plain', '-e', 'select 1'], 'either a case or -e SQL'],
  [['*'], '"*" matches 2 cases'],
  [['-e', 'select 1; select 2'], 'exactly one statement'],
  [['-e', 'select aa from t'], '<sql>:1:8: column "aa" does not exist'],
  [['plain', '--trace', '--format', 'yaml'], '--trace needs --format text or json'],
  [['plain', '--variant', 'on', '--variant', 'off'], 'one --variant'],
])('%j is refused', async (argv, message) => {
  expect(await smallSuite().run('explain', ...argv)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a Mermaid chart escapes its labels, and links shared subplans to their readers', () => {
  const shared = { operator: 'Scan', attributes: { defines: 's', filter: ['a < "]`#;', 'b'] }, children: [] };
  const reader = { operator: 'Read', attributes: { reads: 's' }, children: [] };
  expect(printMermaid({ operator: 'Result', attributes: {}, children: [reader, shared] }).split('\n')).toEqual([
    'flowchart BT',
    '  n0["Result"]',
    '  n1["Read<br>reads = s"]',
    '  n2["Scan<br>defines = s<br>filter = a #60; #34;#93;#96;#35;#59;, b"]',
    '  n1 --> n0',
    '  n2 -.-> n1',
    '  n2 --> n0',
  ]);
});
