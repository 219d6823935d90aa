import { describe, expect, test } from 'vitest';
import { lockedSuite, smallSuite, statusesOf } from '../testing/small-suite.js';

const PLAIN = 'golden/builtin/plain.on.plan';

test('fails without goldens and writes none, then passes after update', async () => {
  const suite = smallSuite();
  const before = await suite.json('check', 'plain');
  expect(before).toMatchObject({ exitCode: 1, cases: [{ status: 'missing' }, { status: 'missing' }] });
  expect(before.cases[0]?.message).toBe(`there is no golden at ${PLAIN}`);
  expect(suite.list('golden')).toEqual([]);

  await suite.run('update');
  const after = await suite.json('check');
  expect(statusesOf(after)).toEqual(['joined.on pass', 'joined.off pass', 'plain.on pass', 'plain.off pass']);
  expect(after).toMatchObject({ exitCode: 0, orphans: [] });
  expect(after.cases[2]).toMatchObject({ evaluations: { '+': 3 }, work: { evaluations: 3, rowsScanned: 3 } });
});

test('explains drift, and gives the command that accepts exactly it', async () => {
  const suite = await lockedSuite();
  const flags = ['--config', 'planlock.yaml', '--variant', 'on', '--disable', 'push-filters', '--no-eval'];
  const report = await suite.json('check', ...flags);
  expect(report).toMatchObject({ exitCode: 1, accept: ['planlock', 'update', ...flags] });
  expect(report.cases[0]).toMatchObject({ id: 'joined', status: 'drift', drift: { severity: 'regressed', group: 1 } });
  expect(report.cases[0]?.drift?.causes[0]).toBe('push-filters');

  await suite.run(...report.accept!.slice(1));
  expect((await suite.run('check', ...flags)).exitCode).toBe(0);
  expect(statusesOf(await suite.json('check', 'joined'))).toEqual(['joined.on drift', 'joined.off pass']);
});

test('--fail-on lets milder drift through, and still reports it', async () => {
  const suite = smallSuite();
  await suite.run('update', '--disable', 'push-filters');
  const lenient = await suite.json('check', 'joined', '--fail-on', 'changed');
  expect(lenient.exitCode).toBe(0);
  expect(lenient.cases[0]).toMatchObject({ status: 'drift', tolerated: true, drift: { severity: 'improved' } });
  expect((await suite.run('check', 'joined', '--fail-on', 'improved')).exitCode).toBe(1);
});

describe('counts', () => {
  test('a changed count is drift, unless --no-eval', async () => {
    const suite = await lockedSuite();
    suite.edit('data/t.csv', (rows) => `${rows}4,40\n`);
    expect(statusesOf(await suite.json('check', 'plain'))).toEqual(['plain.on drift', 'plain.off drift']);
    expect((await suite.run('check', '--no-eval')).exitCode).toBe(0);
  });

  test('counts that appear or vanish are drift', async () => {
    const suite = smallSuite();
    await suite.run('update', '--no-eval');
    expect((await suite.json('check', 'plain')).cases[0]?.status).toBe('drift');
    await suite.run('update');
    suite.write({ 'planlock.yaml': '' });
    expect(await suite.json('check', 'plain', '--variant', 'on')).toMatchObject({
      cases: [{ status: 'drift' }],
    });
  });
});

test.each([
  ['CRLF, a BOM and no last newline', (text: string) => `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`, 0, 'pass'],
  ['other provenance', (text: string) => text.replace(/^provenance .*/m, 'provenance query=0'), 0, 'pass'],
  ['conflict markers', (text: string) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> main\n`, 1, 'merge-conflict'],
  ['its end cut off', (text: string) => text.slice(0, text.indexOf('work')), 1, 'cut short'],
  ['a newer version', (text: string) => text.replace('golden 2', 'golden 3'), 2, 'from a newer planlock'],
])('a golden with %s', async (_, change, exitCode, words) => {
  const suite = await lockedSuite();
  suite.edit(PLAIN, change);
  const { cases, ...report } = await suite.json('check', 'plain', '--variant', 'on');
  expect(report.exitCode).toBe(exitCode);
  expect(cases[0]?.message ?? cases[0]?.status).toContain(words);
});

test('an error beats drift, and the other cases still run', async () => {
  const suite = await lockedSuite();
  suite.write({ 'queries/joined.sql': 'select\n  idd from t', 'queries/new.sql': 'select 1', 'queries/bad.yaml': '[' });
  const report = await suite.json('check', '--variant', 'on');
  expect(statusesOf(report)).toEqual(['bad.on error', 'joined.on error', 'new.on missing', 'plain.on pass']);
  expect(report.exitCode).toBe(2);
  expect(report.cases[1]).toMatchObject({
    message: expect.stringContaining('queries/joined.sql:2:3: column "idd" does not exist'),
    position: { file: 'queries/joined.sql', line: 2, column: 3 },
  });
});

test('a policy fails a case whose golden matches', async () => {
  const suite = await lockedSuite();
  suite.edit('planlock.yaml', (config) => `${config}policies: { forbid: [Join] }\n`);
  const report = await suite.json('check', '--variant', 'on');
  expect(statusesOf(report)).toEqual(['joined.on failed', 'plain.on pass']);
  expect(report.cases[0]?.message).toContain('a policy forbids Join');
});

describe('selection', () => {
  test.each([
    [['plian'], 'no case matches "plian". Did you mean "plain"?'],
    [['plain', 'sales/*'], 'no case matches "sales/*"'],
  ])('%j fails', async (patterns, message) => {
    const result = await smallSuite().run('check', ...patterns);
    expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test.each([
    ['queries/plain.sql', ['plain']],
    ['./queries/sales/', ['sales/q1']],
    ['queries', ['joined', 'plain', 'sales/q1']],
  ])('the path %s selects its cases', async (path, ids) => {
    const report = await smallSuite({ 'queries/sales/q1.sql': 'select 1' }).json('check', path, '--variant', 'on');
    expect(report.cases.map(({ id }) => id)).toEqual(ids);
  });

  test('an id wins over a path that is spelt the same', async () => {
    const report = await smallSuite({ 'queries/queries/q1.sql': 'select 1' }).json('check', 'queries');
    expect(statusesOf(report)).toEqual(['queries/q1.on missing', 'queries/q1.off missing']);
  });

  test('a suite with no cases fails, and prunes nothing', async () => {
    const suite = await lockedSuite();
    for (const file of ['queries/plain.sql', 'queries/joined.sql']) suite.remove(file);
    expect((await suite.run('update', '--prune')).exitCode).toBe(2);
    expect(suite.list('golden')).toHaveLength(4);
  });
});
