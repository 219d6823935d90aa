import { expect, test } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';

const suiteWith = (plugin, file = 'plugin.ts') =>
  scratchSuite({
    'planlock.yaml': `schema: schema.sql\ndata: data\nreview: []\nplugins: [${file}]\n`,
    'schema.sql': 'CREATE TABLE t (id integer NOT NULL, a integer);',
    'data/t.csv': 'id,a\n1,10\n2,\n',
    'queries/limited.sql': 'select a from t order by id limit 5',
    'queries/plain.sql': 'select a from t',
    [file]: `import * as planlock from 'planlock';\n${plugin}`,
  });

const limitRule = (body, place = '') => `
  const rule = planlock.defineRule({ name: 'mine', description: 'Mine.', on: 'limit', rewrite(plan) { ${body} } });
  export default { rules: [{ rule, ${place} }] };`;
const TIGHTEN = 'return plan.count === 5 ? { ...plan, count: 4 } : plan;';

test.each(['plugin.ts', 'plugin.js', 'plugin.mjs'])(
  '%s adds a rule that is listed, fires and can be switched off',
  async (file) => {
    const suite = suiteWith(limitRule(TIGHTEN), file);
    expect((await suite.json('rules')).rules).toContainEqual(
      expect.objectContaining({ name: 'mine', state: 'default' }),
    );
    expect((await suite.run('explain', 'limited')).stdout).toContain('Limit count=4');
    expect((await suite.run('explain', 'limited', '--disable', 'mine')).stdout).toContain('Limit count=5');
  },
);

test('a rule runs where it asks to', async () => {
  const order = async (place) =>
    (await suiteWith(limitRule(TIGHTEN, place)).json('rules')).rules.map(({ name }) => name);
  const before = await order("before: 'memoize-branch-subexpressions'");
  expect(before[before.indexOf('mine') + 1]).toBe('memoize-branch-subexpressions');
  expect((await order("after: 'memoize-branch-subexpressions'")).at(-1)).toBe('mine');
});

test('a function is called and counted', async () => {
  const suite = suiteWith(`
    const twice = planlock.defineFunction({
      name: 'twice', parameters: ['integer'], returns: 'integer', nulls: 'propagates',
      implementation: (value: number): number => value * 2,
    });
    export default planlock.definePlugin({ functions: [twice] });`);
  suite.write({ 'queries/plain.sql': 'select twice(a) from t' });
  expect((await suite.json('run', 'plain')).cases).toMatchObject([
    { rows: [['20'], [null]], evaluations: { twice: 2 } },
  ]);
});

test.each([
  ['a rule that throws', limitRule("throw new Error('no luck');"), 'error', /rule mine \(batch .+\) failed: no luck/],
  ['a rule that never settles', limitRule('return { ...plan };'), 'error', /cycle.*firing: mine/],
  ['a rule that never returns', limitRule('for (;;);'), 'error', /rule mine .* did not return within 5 seconds/],
  [
    'a rule that breaks the plan',
    limitRule('return planlock.project(plan.input, []);'),
    'invalid',
    /"dangling-reference" failed after rule mine \(batch .+\), at \w+: column t\.a is read/,
  ],
  [
    'a check that objects',
    "export default { checks: [{ name: 'no-limit', operator: (plan) => plan.kind === 'limit' ? { message: 'not here' } : undefined }] };",
    'invalid',
    /"no-limit" failed in the input plan, at Limit: not here/,
  ],
  [
    'a check that throws',
    "export default { checks: [{ name: 'rash', operator(plan) { if (plan.kind === 'limit') throw new Error('oops'); } }] };",
    'error',
    /integrity check rash threw: oops/,
  ],
])('%s is named, and the other cases go on', async (_, plugin, status, message) => {
  expect((await suiteWith(plugin).json('update')).cases).toMatchObject([
    { id: 'limited', status, message: expect.stringMatching(message) },
    { id: 'plain', status: 'written' },
  ]);
});

test.each([
  ['export default {', 'plugin.ts: the plugin could not be loaded'],
  ['export default { rule: [] };', 'an object with `rules`, `functions`, `checks` or `findings`'],
  ['export default { findings: [{ kind: "x" }] };', 'findings.0.find: needs `kind` and `find`'],
  ['export default { rules: [{ name: "x" }] };', 'must be made with defineRule'],
  [limitRule(TIGHTEN, "after: 'push-filter'"), 'Did you mean "push-filters"?'],
  [limitRule(TIGHTEN, "batch: 'nowhere'"), 'there is no batch "nowhere"'],
  [limitRule(TIGHTEN).replace("'mine'", "'push-filters'"), 'another rule has this name'],
])('a faulty plugin is refused: %s', async (plugin, message) => {
  expect(await suiteWith(plugin).run('check')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test('rules with no stated place run in the order in which they are listed', async () => {
  const order = ['first', 'second', 'third'];
  const rules = (...names) =>
    `export default { rules: ${JSON.stringify(names)}.map((name) => planlock.defineRule({ name, description: '.', on: 'limit', rewrite: (plan) => plan })) };`;
  const suite = suiteWith(rules('first', 'second'));
  suite.write({ 'more.ts': `import * as planlock from 'planlock';\n${rules('third')}` });
  suite.edit('planlock.yaml', (text) => text.replace('plugin.ts', 'plugin.ts, more.ts'));
  const names = (await suite.json('rules')).rules.map(({ name }) => name);
  expect(names.filter((name) => order.includes(name))).toEqual(order);
});
