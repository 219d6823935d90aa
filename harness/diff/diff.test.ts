import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';

/** Printed by Spark 4.1 for one query, and for small edits of it. */
const spark = (file) => readFileSync(join(import.meta.dirname, 'fixtures/spark', file), 'utf8');

async function diff(before, after, name = 'plan.txt') {
  const suite = scratchSuite({ [`old/${name}`]: before, [`new/${name}`]: after });
  return suite.json('diff', 'old', 'new');
}

const statusOf = async (before, after, name) =>
  (await diff(before, after, name)).cases.map(({ status }) => status).join();
const changesOf = async (before, after, name) => (await diff(before, after, name)).cases[0].drift.changes.join('\n');

describe.each(['formatted.txt', 'simple.txt'])("Spark's %s", (file) => {
  const before = spark(`before/${file}`);

  test('passes with other ids', async () => {
    expect(spark(`renumbered/${file}`)).not.toBe(before);
    expect(await statusOf(before, spark(`renumbered/${file}`))).toBe('pass');
  });

  test('keeps a literal that looks like an id', async () => {
    expect(await changesOf(before, spark(`other-literal/${file}`))).toMatch(/Brand#12.*Brand#13/s);
  });

  test('drifts when a reference points at a namesake', async () => {
    const [own, other] = [...new Set(before.match(/size#\d+/g))];
    const filter = new RegExp(`isnotnull\\(${own}\\)\\) AND`);
    expect(await statusOf(before, spark(`other-column/${file}`))).toBe('drift');
    expect(await statusOf(before, before.replace(filter, `isnotnull(${other})) AND`))).toBe('drift');
  });

  test('calls a lost join key, and a lost reuse, regressed', async () => {
    const [join] = (await diff(before, spark(`nested-loop/${file}`))).cases;
    const [reuse] = (await diff(spark(`reuse/${file}`), spark(`no-reuse/${file}`))).cases;
    expect(join.drift.changes.join()).toMatch(/nested ?loop/i);
    expect(reuse.drift.severity).toBe('regressed');
  });

  test('reads the same when it is copied from a web page', async () => {
    expect(await statusOf(before, before.replaceAll(' ', '\u00a0'))).toBe('pass');
  });

  test("is refused, and not judged, when it has a terminal's colours", async () => {
    expect(await statusOf(before, before.replace('Project', '\u001b[1mProject\u001b[0m'))).toBe('error');
  });

  test('reads the same as Windows saves it', async () => {
    const saved = Buffer.from(`\ufeff${before.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(await statusOf(before, saved)).toBe('pass');
  });
});

test("Spark's four extended plans pass with other ids", async () => {
  expect(await statusOf(spark('before/extended.txt'), spark('renumbered/extended.txt'))).toBe('pass');
});

test('a formatted plan that is cut short is an error', async () => {
  const whole = spark('before/formatted.txt');
  const { cases, exitCode } = await diff(whole, whole.slice(0, whole.indexOf('(5) ')));
  expect(exitCode).toBe(2);
  expect(cases[0].message).toMatch(/new\/plan.txt:\d+:1: the file is cut short/);
});

test("in Spark's simplified form, an operator that leaves generated code is drift", async () => {
  const scan = 'Scan parquet default.t [a]';
  const inside = `WholeStageCodegen (1)\n  Project [a]\n    Filter [a]\n      InputAdapter\n        ${scan}\n`;
  const outside = `WholeStageCodegen (1)\n  Project [a]\n    InputAdapter\n      Filter [a]\n        ${scan}\n`;
  expect(await statusOf(inside, inside.replace('(1)', '(7)'))).toBe('pass');
  expect(await changesOf(inside, outside)).toMatch(/codegen/);
});

describe('an indented plan', () => {
  const plan = (share, predicate) =>
    `StreamProject { exprs: [$expr${share}] }\n└─StreamFilter { predicate: ${predicate} }\n  └─StreamShare { id: ${share} }\n    └─StreamTableScan { table: t, columns: [t.a] }\n`;

  test('passes with other counters, but not with another literal', async () => {
    expect(await statusOf(plan(3, "(a = '$expr1')"), plan(8, "(a = '$expr1')"))).toBe('pass');
    expect(await statusOf(plan(3, "(a = '$expr1')"), plan(3, "(a = '$expr2')"))).toBe('drift');
  });

  test('is found in a YAML list of tests, by its statement and its key', async () => {
    const entry = (sql, text) => `- sql: ${sql}\n  stream_plan: |-\n${text.replace(/^(?=.)/gm, '    ')}`;
    const [one, two] = [entry('select 1', plan(1, '(a = 1)')), entry('select a from elsewhere', plan(1, '(a = 2)'))];
    const { cases } = await diff(one + two, two.replace('a = 2', 'a = 3') + one, 'tests.yaml');
    expect(cases).toMatchObject([{ id: 'tests.yaml', variant: 'line 2, stream_plan', status: 'drift' }]);
  });
});

describe('a file of many statements', () => {
  const record = (sql, table) =>
    `query TT\nexplain ${sql}\n----\nlogical_plan\n01)Limit: fetch=1\n02)--TableScan: ${table}\n\n`;

  test('tells added, removed and edited statements apart', async () => {
    const before = record('select * from orders limit 1', 'orders') + record('select something quite unlike', 'gone');
    const after = record('values (1), (2), (3)', 'fresh') + record('select * from orders2 limit 1', 'orders2');
    const { cases, orphans } = await diff(before, after, 'a.slt');
    expect(cases.map(({ status }) => status)).toEqual(['missing', 'drift']);
    expect(cases[1].drift.causes[0]).toBe('query');
    expect(orphans).toEqual(['a.slt (line 11, logical_plan)']);
  });

  test('sees two plans of one statement change places', async () => {
    const [first, second] = [record('select 1', 'a'), record('select 1', 'b')];
    expect(await statusOf(first + second, second + first, 'a.slt')).toBe('drift,drift');
  });

  test('checks nothing, and exits 2, when it holds no plan', async () => {
    const rows = 'query I\nselect 1\n----\n1\n';
    expect(await diff(rows, rows, 'a.slt')).toMatchObject({ exitCode: 2, cases: [{ status: 'skipped' }] });
  });
});

const NO_PLANS = [
  ['prose', 'These are the plans of our tests.\nPlease keep them up to date.\n'],
  ['SQL', 'select a\n  from t\n  where a = 1;\n'],
  ['a CSV file', 'id,name\n1,a\n'],
  ['other JSON', '{"name": "x"}'],
  ['an empty file', ''],
];

test.each(NO_PLANS)('%s is skipped while it stays, and compared as text when it changes', async (_, text) => {
  const plan = 'Filter: a > 1\n  TableScan: t\n';
  const suite = scratchSuite({ 'old/a': text, 'new/a': text, 'old/b': plan, 'new/b': plan });
  expect(await suite.json('diff', 'old', 'new')).toMatchObject({
    exitCode: 0,
    cases: [{ status: 'skipped' }, { status: 'pass' }],
  });
  suite.write({ 'new/a': `${text}\nmore` });
  const { cases, exitCode } = await suite.json('diff', 'old', 'new');
  expect(exitCode).toBe(1);
  expect(cases[0].drift).toMatchObject({
    severity: 'changed',
    changes: [expect.stringMatching(/^line \d: added more$/)],
  });
  expect((await suite.json('diff', 'old', 'new', '--fail-on', 'regressed')).exitCode).toBe(0);
  // With no plan at all, nothing was judged.
  expect((await suite.json('diff', 'old', 'new', 'a', '--fail-on', 'regressed')).exitCode).toBe(1);
});

test.each([
  ['broken JSON', '[{"Plan": {'],
  ['a binary file', '\0'],
  ['a plan drawn in boxes', '┌───────────┐\n│ SEQ_SCAN  │\n└───────────┘'],
  [
    'a plan past the limit on depth',
    Array.from({ length: 1002 }, (_, depth) => `${' '.repeat(depth)}Filter`).join('\n'),
  ],
])('%s is an error once it changes, and the other files go on', async (_, text) => {
  const plan = 'Filter: a > 1\n  TableScan: t\n';
  const suite = scratchSuite({ 'old/a': text, 'new/a': text, 'old/b': plan, 'new/b': plan.replace('1', '2') });
  expect((await suite.json('diff', 'old', 'new')).exitCode).toBe(1);
  suite.write({ 'new/a': `${text}x` });
  const { cases, exitCode } = await suite.json('diff', 'old', 'new');
  expect(exitCode).toBe(2);
  expect(cases.map(({ status }) => status)).toEqual(['error', 'drift']);
  expect(cases[0].message).toMatch(/(old|new)\/a/);
});

test('in a test file, a plan that cannot be read is compared as text, and --fail-on does not let it pass', async () => {
  const record = (table) => `query T\nexplain select 1\n----\n┌───────────┐\n│ ${table} │\n`;
  const suite = scratchSuite({ 'a.slt': record('t'), 'b.slt': record('u') });
  expect(await suite.json('diff', 'a.slt', 'b.slt', '--fail-on', 'regressed')).toMatchObject({
    exitCode: 1,
    cases: [{ drift: { severity: 'changed', inconclusive: true, changes: ['line 5: │ t │ → │ u │'] } }],
  });
});

test('says how many files differ only in their ids', async () => {
  const { notes } = await diff(spark('before/simple.txt'), spark('renumbered/simple.txt'));
  expect(notes).toEqual(['1 file differs only in generated ids, and passed.']);
});

test('a side may be a file or a folder in git, named from the root or from here', async () => {
  const plan = 'Filter: a > 1\n  TableScan: t\n';
  const suite = scratchSuite({ 'sub/plans/q1/plan.txt': plan, 'sub/plans/gone.txt': plan });
  const git = (...args) =>
    execaSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: suite.dir });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'first');
  suite.write({ 'sub/plans/q1/plan.txt': plan.replace('1', '2'), 'sub/plans/new.txt': plan });
  suite.remove('sub/plans/gone.txt');
  expect(await suite.json('diff', 'HEAD:sub/plans', 'sub/plans')).toMatchObject({
    exitCode: 1,
    cases: [
      { id: 'new.txt', status: 'missing' },
      { id: 'q1/plan.txt', status: 'drift' },
    ],
    orphans: ['gone.txt'],
  });
  const file = 'sub/plans/q1/plan.txt';
  expect((await suite.json('diff', `HEAD:./${file}`, file)).cases).toMatchObject([{ id: 'plan.txt', status: 'drift' }]);
  expect((await suite.json('diff', `HEAD:${file}`, file, '--fail-on', 'regressed')).exitCode).toBe(0);
  expect((await suite.run('diff', 'nowhere:sub', 'sub')).stderr).toMatch(/git knows no commit "nowhere"/);
  expect((await suite.run('diff', 'HEAD:absent', 'sub')).stderr).toMatch(/no files to compare under "absent"/);
});

test('our own goldens are read with their counts and causes', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'schema: schema.sql\n',
    'schema.sql': 'create table t (a int); create table u (a int);',
    'queries/q.sql': 'select t.a from t, u where t.a = u.a',
  });
  await suite.run('update', '--golden', 'old');
  await suite.run('update', '--golden', 'new', '--disable', 'push-filters');
  const { cases } = await suite.json('diff', 'old', 'new');
  expect(cases[0]).toMatchObject({ status: 'drift', drift: { severity: 'regressed' } });
  expect(cases[0].drift.causes[0]).toBe('push-filters');
});
