import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';
import { spawnCli, until } from '../testing/spawn-cli.js';

/** It does not say which rules fired. Its estimate is in rows.txt, and it never answers for "select hang". */
const ENGINE = `
  import { readFileSync, renameSync, writeFileSync } from 'node:fs';
  import { createInterface } from 'node:readline';
  for await (const line of createInterface({ input: process.stdin })) {
    const { request, sql, rules } = JSON.parse(line);
    if (sql === 'select hang') {
      writeFileSync('pid.tmp', String(process.pid));
      renameSync('pid.tmp', 'pid.txt');
      await new Promise(() => setInterval(() => {}, 1000));
    }
    const reply = request === 'start'
      ? { version: '1', rules: [{ name: 'index' }, { name: 'idle' }] }
      : { plan: { operator: rules.includes('index') ? 'Seek' : 'Scan', estimates: { rows: Number(readFileSync('rows.txt')) } } };
    console.log(JSON.stringify(reply));
  }`;

const suiteWith = (yaml: string) =>
  scratchSuite({
    'planlock.yaml': 'engine: { name: command, command: [node, engine.mjs] }\nestimates: { tolerance: 0.5 }',
    'engine.mjs': ENGINE,
    'rows.txt': '100',
    'queries/q.yaml': yaml,
  });

test('an estimate may move within the tolerance, and update does not let it creep', async () => {
  const suite = suiteWith('sql: select 1');
  expect((await suite.json('update')).notes).toEqual([]);
  suite.write({ 'rows.txt': '150' });
  expect((await suite.json('update')).cases).toMatchObject([{ status: 'pass' }]);
  suite.write({ 'rows.txt': '151' });
  expect((await suite.json('check')).cases).toMatchObject([{ status: 'drift' }]);
});

test.each([
  ['{ fires: [index], not-fires: [idle] }', 'written'],
  ['{ fires: [idle] }', 'failed'],
  ['{ not-fires: [index] }', 'failed'],
  ['{ evaluations: { udf: { on: 0 } } }', 'error'],
])('a case that expects %s is %s', async (expectation, status) => {
  expect((await suiteWith(`sql: select 1\nexpect: ${expectation}`).json('update')).cases).toMatchObject([{ status }]);
});

test('says that the tables in a policy went unchecked, where the engine lists none', async () => {
  const suite = suiteWith('sql: select 1\npolicies: { require-index: [{ table: orders }] }');
  expect((await suite.json('update')).notes).toContainEqual(expect.stringContaining('lists no tables'));
  suite.edit('engine.mjs', (engine) => engine.replace("version: '1',", "version: '1', tables: ['order'],"));
  expect(await suite.json('check')).toMatchObject({ cases: [{ status: 'error' }], notes: [] });
});

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each([
  ['SIGINT', 130, '1'],
  ['SIGTERM', 143, '2'],
] as const)('%s closes the engine, and exits with %i and no report (--jobs %s)', async (signal, exitCode, jobs) => {
  const suite = suiteWith('[{ name: a, sql: select hang }, { name: b, sql: select 1 }]');
  const { child, finished } = spawnCli(['check', '--jobs', jobs], { cwd: suite.dir });
  await until(() => existsSync(suite.path('pid.txt')));
  child.kill(signal);
  expect(await finished).toMatchObject({ exitCode, stdout: '' });
  await until(() => !isRunning(Number(suite.read('pid.txt'))));
});
