import { describe, expect, it } from 'vitest';
import type { Case } from '../../model/case.js';
import type { Engine, Planned } from '../../model/engine.js';
import type { Provenance } from '../../model/golden.js';
import type { ScratchSuite } from '../../testing/scratch-suite.js';
import { lockedSuite } from '../../testing/small-suite.js';
import { causesOf } from './causes.js';
import { goldenOf, planOf } from '../testing/plans.js';

async function explanations(suite: ScratchSuite, ...flags: string[]): Promise<string[]> {
  const { cases } = await suite.json('check', ...flags);
  expect(cases.filter(({ status }) => status !== 'pass' && status !== 'drift')).toEqual([]);
  return [
    ...new Set(cases.flatMap(({ drift }) => (drift ? [[drift.explanation, ...drift.causes.slice(1)].join('; ')] : []))),
  ];
}

describe('a changed input', () => {
  it.each([
    ['queries/joined.sql', 'a > 10', 'a > 20', 'the query changed'],
    ['schema.sql', 'a integer', 'a integer NOT NULL', 'column t.a was changed (schema.sql:2)'],
    ['data/t.csv', '3,30', '3,30\n4,40', 'the data changed'],
  ])('%s', async (file, from, to, explanation) => {
    const suite = await lockedSuite({ 'data/t.csv': 'id,a\n1,10\n3,30\n' });
    suite.edit(file, (text) => text.replace(from, to));
    expect(await explanations(suite)).toEqual([explanation]);
  });

  it('is the data when the suite loses or gains it', async () => {
    const suite = await lockedSuite();
    suite.write({ 'planlock.yaml': 'queries: queries' });
    expect(await explanations(suite)).toEqual(['the suite no longer has data']);
    await suite.run('update');
    suite.write({ 'planlock.yaml': 'data: data' });
    expect(await explanations(suite)).toEqual(['the suite now has data']);
  });

  it('is not the layout of a query', async () => {
    const suite = await lockedSuite();
    suite.edit('queries/joined.sql', (text) => `-- a comment\n${text.replace('select', 'SELECT\n ')}`);
    expect(await explanations(suite, '--disable', 'push-filters')).toEqual(['push-filters was switched off']);
  });

  it('is unknown for a golden that was edited by hand', async () => {
    const suite = await lockedSuite();
    suite.edit('golden/builtin/joined.on.plan', (text) => text.replace('> 10', '> 11'));
    expect(await explanations(suite)).toEqual(['the cause is unknown']);
  });
});

describe('a switched rule', () => {
  it('is named, and one that did nothing is not', async () => {
    const suite = await lockedSuite();
    const off = ['--disable', 'push-filters', '--disable', 'merge-unions'];
    expect(await explanations(suite, ...off)).toEqual(['push-filters was switched off']);
    await suite.run('update', ...off);
    expect(await explanations(suite)).toEqual(['push-filters was switched on']);
  });

  it('is named alone when the schema and the version changed before, without drift', async () => {
    const suite = await lockedSuite();
    suite.edit('golden/builtin/joined.on.plan', (text) =>
      text.replace(/schema=\w+/, 'schema=0').replace(/engine=\S+/, 'engine=0'),
    );
    expect(await explanations(suite, '--disable', 'push-filters')).toEqual(['push-filters was switched off']);
  });
});

/** Caps every limit. With `cap` at Infinity it never fires. */
const capLimits = (name: string, cap: number, place = "after: 'push-filters'"): string => `{
  ${place},
  rule: defineRule({
    name: '${name}',
    description: 'Caps limits.',
    on: 'limit',
    rewrite: (limit) => (limit.count > ${cap} ? { ...limit, count: ${cap} } : limit),
  }),
}`;

const pluginOf = (...rules: string[]): Record<string, string> => ({
  'plugin.ts': `import { definePlugin, defineRule } from 'planlock';
    export default definePlugin({ rules: [${rules.join()}] });`,
});

describe('a plugin rule', () => {
  const files = {
    'planlock.yaml': 'plugins: [plugin.ts]\n',
    'queries/top.sql': `
      select a from t limit 500;
      select a, b from t join u on t.id = u.id where a > 1 + 1 order by a limit 200;
      select * from (select a from t union all select id from u) as both_tables limit 300;
      with c as (select a, count(*) as n from t group by a limit 400) select * from c, c as d where c.n = d.n;`,
  };
  const [cap, idle] = [capLimits('cap-limits', 100), capLimits('idle', Infinity)];

  it.each([
    ['rewrites in another way', [cap], [capLimits('cap-limits', 50)], 'cap-limits was edited'],
    ['stops firing', [cap], [capLimits('cap-limits', Infinity)], 'cap-limits was edited'],
    ['starts firing', [capLimits('cap-limits', Infinity)], [cap], 'cap-limits was edited'],
    ['is added', [idle], [idle, cap], 'cap-limits was added'],
    ['is added along with another', [], [idle, cap], 'cap-limits was added or edited'],
    ['is removed', [idle, cap], [idle], 'cap-limits was removed'],
    [
      'is edited after an earlier one was, to no effect',
      [capLimits('first', 150, "before: 'push-filters'"), cap, capLimits('last', 90, "after: 'reorder-joins'")],
      [capLimits('first', 160, "before: 'push-filters'"), cap, capLimits('last', 80, "after: 'reorder-joins'")],
      'last was edited',
    ],
  ])('that %s', async (_, before, after, explanation) => {
    const suite = await lockedSuite({ ...files, ...pluginOf(...before) });
    suite.write(pluginOf(...after));
    expect(await explanations(suite)).toEqual([explanation]);
  });
});

describe('an engine without a trace', () => {
  const [indexed, sequential] = ['Index Scan table=t', 'Seq Scan table=t'];
  const planWith = (rules: ReadonlySet<string>): Planned =>
    ({ tree: planOf(rules.has('index') ? indexed : sequential), inputs: async () => ({}) }) as Planned;
  const engine = {
    rules: ['hash', 'index'].map((name) => ({ name, description: '', state: 'default' })),
    plan: async (_: Case, rules: ReadonlySet<string>) => planWith(rules),
  } as unknown as Engine;

  it.each<[string, Provenance, Provenance, string[]]>([
    ['the switch that matters', {}, { off: 'hash,index' }, ['index was switched off']],
    ['not a stale version', { engine: '1' }, { engine: '2', off: 'index' }, ['index was switched off']],
    ['not a stale switch', { off: 'index', data: 'a' }, { off: 'hash,index', data: 'b' }, ['the data changed']],
    ['the version', { engine: '1', off: 'index' }, { engine: '2', off: 'index' }, ['the engine changed from 1 to 2']],
    ['new settings', { off: 'index', settings: 'r' }, { off: 'index', settings: 's' }, ['the settings changed']],
  ])('blames %s', async (_, before, after, phrases) => {
    const rules = new Set(['hash', 'index'].filter((name) => !after.off?.includes(name)));
    const run = { testCase: {} as Case, dialect: 'postgres' as const, engine, rules, planned: planWith(rules) };
    const expected = goldenOf(indexed, undefined, { query: 'q', ...before });
    const { names, explanation } = await causesOf(
      expected,
      goldenOf(sequential, undefined, { query: 'q', ...after }),
      run,
    );
    expect([explanation, ...names.slice(1)]).toEqual(phrases);
  });
});

describe('two goldens alone', () => {
  it.each([
    ['the same rule, another result', 'a,b', '0000.01111.1zzzz', 'b was edited'],
    ['a rule that stopped', 'b', '0000.0zzzz', 'a was edited'],
    ['a rule that started', 'c,a,b', '0000.0xxxx.1yyyy.2zzzz', 'c was edited'],
    ['two rules that swapped', 'b,a', '0000.0yyyy.1zzzz', 'a was probably edited; b may have been edited too'],
  ])('%s', async (_, fired, trace, phrase) => {
    const before = goldenOf('One', undefined, { query: 'q', fired: 'a,b', trace: '0000.01111.12222' });
    const { explanation } = await causesOf(before, goldenOf('Other', undefined, { query: 'q', fired, trace }));
    expect(explanation).toBe(phrase);
  });
});
