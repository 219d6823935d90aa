import { expect, test } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { suiteFiles } from '../testing/open-suite.js';

/** Each rule but `keep` makes one more column nullable below a projection that goes on reading it as not null. */
const PROGRAM = `
  import { createInterface } from 'node:readline';
  const columns = (nullable) => ['a', 'b'].map((id) => ({ id, name: id, nullable: nullable.includes(id) }));
  const plan = (nullable) => ({
    operator: 'Project', output: columns(''), references: columns(''),
    children: [{ operator: 'Scan', attributes: { nullable }, output: columns(nullable) }],
  });
  const steps = Object.entries({ first: 'a', keep: 'a', second: 'ab' }).map(([rule, nullable]) => ({ rule, plan: plan(nullable) }));
  const [mode] = process.argv.slice(2);
  const replies = {
    start: { version: '1', traces: mode !== 'untraced', rules: steps.map(({ rule }) => ({ name: rule })) },
    plan: { plan: mode === 'bare' ? { operator: 'Scan' } : plan('ab') },
    trace: mode === 'bare' ? { input: { operator: 'Scan' }, steps: [] } : { input: plan(''), steps },
  };
  for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(replies[JSON.parse(line).request]));`;

const command = (mode = 'traced') => ({ name: 'command', command: [process.execPath, 'program.mjs', mode] });
const suiteWith = (config, plugin) =>
  scratchSuite(
    suiteFiles(
      { engine: command(), ...(plugin && { plugins: ['plugin.mjs'] }), ...config },
      { 'program.mjs': PROGRAM, 'plugin.mjs': `export default ${plugin}`, 'queries/q.sql': 'select 1' },
    ),
  );
const outcomeOf = async (...suite) => (await suiteWith(...suite).json('update')).cases[0];
const known = (rule, more) => ({ check: 'nullability', rule, ...more });

test.each([
  [{}, 'first a'],
  [{ accept: [known('first')] }, 'second b'],
  [{ accept: [known('first', { cases: ['other'] })] }, 'first a'],
  [{ accept: [known('first', { columns: ['b'] })] }, 'first a'],
  [{ accept: [known('first', { cases: ['q*'], columns: ['a'] }), known('second')] }, 'written'],
  [{ nullability: false }, 'written'],
  [{ enabled: false }, 'written'],
])('with validation %j, the outcome is %s', async (validation, outcome) => {
  const { status, integrity } = await outcomeOf({ validation });
  expect(integrity ? `${integrity.rule} ${integrity.column}` : status).toBe(outcome);
});

test('the trace ends at the faulty step', async () => {
  const { stdout } = await suiteWith({ validation: { accept: [known('first')] } }).run('explain', 'q', '--trace');
  expect(stdout).toMatch(/Step 2: keep[^]*Step 3: second[^]*"nullability" failed after rule second/);
});

test('without a trace, the plan itself is checked', async () => {
  expect((await outcomeOf({ engine: command('untraced') })).message).toContain('failed in the final plan, at Project');
});

test('a plan without columns passes only if nobody asked for the checks', async () => {
  expect(await outcomeOf({ engine: command('bare') })).toMatchObject({ status: 'written' });
  expect(await outcomeOf({ engine: command('bare'), validation: { nullability: true } })).toMatchObject({
    status: 'error',
    message: expect.stringContaining('Scan does not state its "output"'),
  });
});

test.each([[{ name: 'builtin' }], [{ name: 'duckdb' }], [command('bare')]])(
  "a plugin's node check runs on %j",
  async (engine) => {
    expect(
      await outcomeOf({ engine }, "{ checks: [{ name: 'never', node: () => ({ message: 'no' }) }] }"),
    ).toMatchObject({
      status: 'invalid',
      integrity: { check: 'never', message: 'no' },
    });
  },
);

test('a node check that throws is named', async () => {
  const { status, message } = await outcomeOf({}, "{ checks: [{ name: 'rash', node: (node) => node.a.b }] }");
  expect([status, message]).toEqual(['error', expect.stringContaining('integrity check rash threw')]);
});

test.each([
  [
    { engine: 'postgres', validation: { nullability: true } },
    undefined,
    '"validation" cannot check the columns of postgres',
  ],
  [
    {},
    "{ checks: [{ name: 'mine', operator() {} }] }",
    'check mine is for the built-in engine, and cannot run on command',
  ],
  [{ engine: 'postgres' }, '{ functions: [{ signatureFor() {} }] }', 'its functions are for the built-in engine'],
  [{ validation: { accept: [known('frist')] } }, undefined, 'Did you mean "first"?'],
  [{ engine: 'builtin', validation: { accept: [known()] } }, undefined, 'has no check "nullability" whose faults'],
])('what would check nothing is refused: %j %s', async (config, plugin, message) => {
  expect(await suiteWith(config, plugin).run('update')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
