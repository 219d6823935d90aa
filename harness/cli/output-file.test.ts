import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lockedSuite, smallSuite } from '../testing/small-suite.js';

const FILES = {
  'planlock.yaml': '{ schema: schema.txt, data: data, engine: { name: builtin, statistics: figures } }',
  'schema.txt': 'create table t (id int not null, a int); create table u (id int not null, b text)',
  figures: JSON.stringify({
    format: 'planlock-statistics',
    version: 1,
    server: '',
    captured: '2025-01-01T00:00:00Z',
    settings: {},
    relations: [],
  }),
  'queries/plan.json': '{ "relations": [] }',
};

test.each([
  ['check', '--output', 'schema.txt'],
  ['check', '--output', 'figures'],
  ['check', '--no-such-flag', '--output', 'schema.txt'],
  ['check', '--also', 'json=queries/plan.json'],
  ['explain', 'plain', '--output', 'queries/plain.sql'],
  ['statistics', '--output', 'data/t.csv'],
  ['rules', '--output', 'link'],
  ['merge', 'schema.txt', '--output', 'schema.txt'],
  ['diff', 'queries', 'data', '--output', 'queries/plan.json'],
])('an output never replaces an input: %s %s %s', async (...argv) => {
  const suite = smallSuite(FILES);
  symlinkSync('planlock.yaml', suite.path('link'));
  const before = suite.contents('.');
  expect(await suite.run(...argv)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('would replace') });
  expect(suite.contents('.')).toEqual(before);
});

test('new statistics replace the old in one step, through a link and with their mode', async () => {
  const suite = smallSuite(FILES);
  symlinkSync('figures', suite.path('link'));
  chmodSync(suite.path('figures'), 0o600);
  const { ino } = statSync(suite.path('figures'));
  expect((await suite.run('statistics', '--output', 'link')).exitCode).toBe(0);
  expect(suite.read('figures')).toContain('null_frac');
  const written = statSync(suite.path('figures'));
  expect([written.ino === ino, written.mode & 0o777, lstatSync(suite.path('link')).isSymbolicLink()]).toEqual([
    false,
    0o600,
    true,
  ]);
});

test('a device is written to, and not replaced', async () => {
  expect((await (await lockedSuite()).run('check', '--output', '/dev/null')).exitCode).toBe(0);
  expect(statSync('/dev/null').isCharacterDevice()).toBe(true);
});
