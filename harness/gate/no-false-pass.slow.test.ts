import { renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';
import { lockedSuite, manyCases, smallSuite } from '../testing/small-suite.js';
import { spawnCli } from '../testing/spawn-cli.js';

describe('--output', () => {
  test.each([
    ['a broken schema', { 'schema.sql': 'create tabel t (a int);' }, []],
    ['a wrong flag', {}, ['--jobs', 'many']],
    ['an unknown flag', {}, ['--bogus']],
  ])("does not keep an earlier run's report after %s", async (_, files, flags) => {
    const suite = await lockedSuite();
    const check = ['check', '--format', 'json', '--output', 'plans.json'];
    await suite.run(...check);
    suite.write(files);
    expect((await suite.run(...check, ...flags)).exitCode).toBe(2);
    expect((await suite.run('merge', 'plans.json')).exitCode).toBe(2);
  });

  test.each([
    ['check', 'golden/builtin/plain.on.plan'],
    ['rules', 'golden/builtin/plain.on.plan'],
    ['check', 'schema.sql'],
  ])('of %s never replaces %s', async (command, file) => {
    const suite = await lockedSuite();
    const before = suite.read(file);
    expect(await suite.run(command, '--output', file)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('would replace'),
    });
    expect(suite.read(file)).toBe(before);
  });
});

test.each([
  ['the schema', 'schema.sql'],
  ['the data or statistics', 'data/u.csv'],
  ['the config', 'planlock.yaml'],
  ['the plugins', 'helper.js'],
  ['the goldens', 'golden/builtin/plain.on.plan'],
])('merge refuses shards that differ in %s', async (part, file) => {
  const suite = await lockedSuite({
    ...manyCases(4),
    'planlock.yaml': 'data: data\nplugins: [plugin.js]\n',
    'plugin.js': "import './helper.js';\nexport default { rules: [] };",
    'helper.js': '',
  });
  await suite.run('check', '--shard', '1/2', '--format', 'json', '--output', '1.json');
  suite.edit(file, (text) => `${text}\n`);
  await suite.run('check', '--shard', '2/2', '--format', 'json', '--output', '2.json');
  expect((await suite.run('merge', '1.json', '2.json')).stderr).toContain(`they differ in ${part}`);
});

test.each([
  ['edited', { 'data/t.csv': 'id\n1\n2\n3\n4\n' }],
  ['dropped from the config', { 'planlock.yaml': '{}' }],
])('--fail-on does not pass a drift whose counts cannot be compared, with the data %s', async (_, files) => {
  const suite = scratchSuite({
    'planlock.yaml': 'data: data',
    'schema.sql': 'create table t (id int)',
    'data/t.csv': 'id\n1\n2\n3\n',
    'queries/q.sql': 'select id + 1 from t',
  });
  await suite.run('update');
  suite.write({ 'queries/q.sql': 'select id + 2 from t' });
  const gate = ['check', '--variant', 'on', '--fail-on', 'regressed'];
  expect((await suite.run(...gate)).exitCode).toBe(0);
  suite.write(files);
  expect(await suite.json(...gate)).toMatchObject({ exitCode: 1, cases: [{ drift: { inconclusive: true } }] });
});

describe('a plugin', () => {
  const rule = (body: string): string =>
    `import { defineRule } from 'planlock';
     export default { rules: [defineRule({ name: 'mine', description: '', on: 'limit', rewrite(limit) { ${body}; return limit; } })] };`;
  const withPlugin = (text: string) =>
    smallSuite({ 'planlock.yaml': 'plugins: [p.js]', 'p.js': text, 'queries/top.sql': 'select a from t limit 5' });

  test.each([
    ['waits for ever', `await new Promise(() => {}); ${rule('')}`, 2],
    ['exits as it loads', `process.exit(0); ${rule('')}`, 2],
    ['exits in a rule', rule('process.exit(0)'), 2],
    ['sets the exit code', rule('process.exitCode = 0'), 1],
  ])('that %s does not pass the gate', async (_, text, exitCode) => {
    const finished = await spawnCli(['check'], { cwd: withPlugin(text).dir }).finished;
    expect(finished.exitCode).toBe(exitCode);
    expect(finished.stderr.includes('before it had a verdict')).toBe(exitCode === 2);
  });

  test.each(['limit.count = 1', 'limit.input.note = 1', 'delete limit.count'])(
    'may not edit its input: %s',
    async (edit) => {
      const suite = withPlugin(rule(edit));
      const { cases } = await suite.json('update', 'top');
      expect(cases.map(({ message }) => message)).toEqual(
        Array(2).fill(expect.stringMatching(/rule mine .*edited the plan in place/)),
      );
      expect(suite.list('golden')).toEqual([]);
    },
  );
});

test('a linked golden can be an orphan, and pruning it deletes only the link', async () => {
  const suite = await lockedSuite({ 'planlock.yaml': 'review: []' });
  renameSync(suite.path('golden/builtin/plain.on.plan'), suite.path('stored.plan'));
  symlinkSync(suite.path('stored.plan'), suite.path('golden/builtin/plain.on.plan'));
  suite.remove('queries/plain.sql');
  expect(await suite.json('check')).toMatchObject({ exitCode: 1, orphans: ['builtin/plain.on.plan'] });
  expect(await suite.json('update', '--prune')).toMatchObject({ exitCode: 0, pruned: ['builtin/plain.on.plan'] });
  expect(suite.read('stored.plan')).toContain('planlock golden');
});

test.each([
  [
    'a conflict, past both sides',
    '<<<<<<< a\n  Scan ~cost=10\n=======\n  Scan ~cost=20\n>>>>>>> b\nend',
    31,
    'from 20 to 31',
  ],
  [
    'a conflict, within one side',
    '<<<<<<< a\n  Scan ~cost=10\n=======\n  Scan ~cost=20\n>>>>>>> b\nend',
    29,
    'repaired',
  ],
  ['a golden that is cut short', '  Scan ~cost=10', 11, 'max-cost-growth cannot be checked'],
])('max-cost-growth over %s', async (_, body, cost, message) => {
  const suite = scratchSuite({
    'planlock.yaml': '{ engine: { name: command, command: [node, engine.mjs] }, policies: { max-cost-growth: 0.5 } }',
    'engine.mjs': `import { createInterface } from 'node:readline';
      for await (const _ of createInterface(process.stdin))
        console.log(JSON.stringify({ version: '1', plan: { operator: 'Scan', estimates: { cost: ${cost} } } }));`,
    'queries/q.sql': 'select 1',
    'golden/command/q.on.plan': `planlock golden 2\nplan\n${body}\n`,
  });
  expect((await suite.json('update')).cases[0]?.message).toContain(message);
});
