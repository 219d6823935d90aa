import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';

const suiteOf = (files) =>
  scratchSuite({ 'planlock.yaml': 'review: []', 'schema.sql': 'create table t (a int)', ...files });
const statuses = ({ cases }) => cases.map(({ id, status }) => `${id} ${status}`);

describe('a skipped case', () => {
  const files = { 'queries/all.sql': '-- name: odd\n-- skip: a template\nselect %q;\n-- name: tidy\nanalyze t;' };

  it('has its reason, is counted, and fails no gate', async () => {
    const suite = suiteOf({ ...files, 'queries/plain.sql': 'select a from t' });
    await suite.run('update');
    expect(await suite.json('check')).toMatchObject({
      exitCode: 0,
      cases: [{ status: 'skipped', message: 'a template' }, { message: 'ANALYZE has no plan' }, { status: 'pass' }],
    });
    expect((await suite.run('check')).stdout).toMatch(/Passed: .*2 skipped/);
  });

  it.each(['check', 'update'])('is not enough for %s to pass', async (command) => {
    expect((await suiteOf(files).run(command)).exitCode).toBe(2);
  });
});

it.each([
  ['select b from t', 'pass'],
  ['select a from u', 'failed'],
  ['select a from t', 'failed'],
])('where an error is expected, %s is %s', async (sql, status) => {
  const suite = suiteOf({ 'queries/q.yaml': JSON.stringify({ sql, expect: { error: 'column "b"' } }) });
  expect(statuses(await suite.json('check'))).toEqual([`q ${status}`]);
});

it('writes each format that --also names from one run', async () => {
  const suite = suiteOf({ 'queries/q.sql': 'select a from t' });
  const { exitCode, stdout } = await suite.run(
    'check',
    '--format',
    'github',
    '--also',
    'json=a.json',
    '--also',
    'junit=b.xml',
  );
  expect([exitCode, JSON.parse(suite.read('a.json')).exitCode]).toEqual([1, 1]);
  expect(stdout).toContain('::error file=queries/q.sql');
  expect(suite.read('b.xml')).toContain('<failure');
  expect((await suite.run('check', '--also', 'html')).stderr).toContain('html=report.html');
});
