import { expect, test } from 'vitest';
import type { JsonReport } from '../../report/json.js';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { lockedSuite, statusesOf } from '../../testing/small-suite.js';
import { spawnCli, until } from '../../testing/spawn-cli.js';

const PLUGIN = `import { defineRule } from 'planlock';
  import { most } from './lib/most.js';
  const rewrite = (plan) => (plan.count > most ? { ...plan, count: most } : plan);
  export default { rules: [defineRule({ name: 'cap', description: 'Caps limits.', on: 'limit', rewrite })] };`;

/** Starts `check --watch`, and waits for its first verdict. */
async function watching({ dir }) {
  const watcher = spawnCli(['check', '--watch'], { cwd: dir });
  await until(() => watcher.stderr.includes('Watching'));
  const stop = () => {
    watcher.child.kill('SIGINT');
    return watcher.finished;
  };
  return Object.assign(watcher, { stop });
}

test('each change checks again the cases that it affects', async () => {
  const suite = await lockedSuite({
    'planlock.yaml': 'data: data\nreview: []\nplugins: [plugin.js]\n',
    'plugin.js': PLUGIN,
    'lib/most.js': 'export const most = 9;',
    'queries/top.sql': 'select b from u order by id limit 2',
  });
  const watcher = spawnCli(['check', '--watch', '--format', 'json'], { cwd: suite.dir });
  const after = async (change: () => unknown): Promise<string[]> => {
    watcher.stdout = watcher.stderr = '';
    await change();
    await until(
      () => watcher.stderr.includes('Watching') && (/^error/.test(watcher.stderr) || /^}/m.test(watcher.stdout)),
    );
    return watcher.stdout ? statusesOf(JSON.parse(watcher.stdout) as JsonReport) : [watcher.stderr.split(':')[0]!];
  };
  const edit = (file: string, from: string, to: string) =>
    after(() => suite.edit(file, (text) => text.replace(from, to)));

  expect(await after(() => undefined)).toEqual(['joined.on pass', 'plain.on pass', 'top.on pass']);
  expect(await edit('queries/plain.sql', '+ 1', '+ 2')).toEqual(['plain.on drift']);
  expect(await after(() => suite.run('update', 'plain'))).toEqual(['plain.on pass']);
  expect(await edit('data/u.csv', 'one', 'uno')).toEqual(['joined.on pass', 'top.on pass']);
  expect(await edit('lib/most.js', '9', '1')).toEqual(['joined.on pass', 'plain.on pass', 'top.on drift']);
  expect(await edit('schema.sql', 'a integer', 'a bigint')).toEqual(['joined.on drift', 'plain.on drift']);
  expect(watcher.stderr).toContain('Checked 2 of 3 cases; 1 of the others failed before.');
  expect(await edit('planlock.yaml', 'review', 'reviw')).toEqual(['error']);
  expect(await edit('planlock.yaml', 'reviw', 'review')).toHaveLength(3);

  watcher.child.kill('SIGINT');
  expect((await watcher.finished).exitCode).toBe(130);
});

test('a migration in a new subfolder is seen, and so is an index that only a policy uses', async () => {
  const suite = scratchSuite({
    'planlock.yaml': '{ engine: { name: postgres, settings: { role: app } }, schema: migrations }',
    'migrations/1/up.sql': `
      create table members (name text, org int); create index members_name on members (name);
      create table docs (id int primary key, org int); alter table docs enable row level security;
      create policy own on docs to app using (org in (select org from members where name = 'ann'));`,
    'queries/q.sql': 'select * from docs where id = 5',
  });
  await suite.run('update');
  const watcher = await watching(suite);
  suite.write({ 'migrations/2/up.sql': 'drop index members_name' });
  await until(() => watcher.stdout.includes('Failed'));
  expect(watcher.stdout).toContain('index members_name was dropped');
  await watcher.stop();
});

test("a change to a migration tool's own file is seen", async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'schema: db/migration',
    'flyway.conf': 'flyway.placeholders.kind=integer',
    'db/migration/V1__start.sql': 'create table t (a ${kind})',
    'queries/q.sql': 'select a from t',
  });
  await suite.run('update');
  const watcher = await watching(suite);
  suite.write({ 'flyway.conf': 'flyway.placeholders.kind=bigint' });
  await until(() => watcher.stdout.includes('Failed'));
  expect(watcher.stdout).toContain('bigint');
  await watcher.stop();
});

test('once there is a golden, a sound new case passes', async () => {
  const suite = scratchSuite({ 'planlock.yaml': 'fail-on: harm', 'queries/a.sql': 'select 1' });
  const watcher = await watching(suite);
  expect(watcher.stdout).toContain('Failed');
  await suite.run('update');
  await until(() => watcher.stdout.includes('Passed'));
  watcher.stdout = '';
  suite.write({ 'queries/b.sql': 'select 2' });
  await until(() => /Passed|Failed/.test(watcher.stdout) && /\bb\b/.test(watcher.stdout));
  expect(watcher.stdout).not.toContain('Failed');
  await watcher.stop();
});
