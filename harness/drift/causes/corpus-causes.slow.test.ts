// Edits plugin rules over our whole corpus, and counts how often the causes name the right ones.
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';

const CONFIG = JSON.stringify({
  engine: { name: 'builtin', statistics: resolve('statistics.json') },
  schema: resolve('queries/schema.sql'),
  queries: resolve('queries'),
  review: [],
  plugins: ['plugin.ts'],
});

/** `mark` puts a huge limit over each sort and aggregate, and `unmark` removes it, so an edit of `mark` moves no plan. */
const pluginWith = (edited: readonly string[]): Record<string, string> => ({
  'plugin.ts': `import { defineRule } from 'planlock';
    const edited = new Set(${JSON.stringify(edited)});
    const rule = (name, batch, fields) => ({ batch, rule: defineRule({ name, description: '.', ...fields }) });
    const whenEdited = (name, rewrite) => (node) => (edited.has(name) ? rewrite(node) : node);
    const marked = (input) => ({ kind: 'limit', count: edited.has('mark') ? 2e9 : 1e9, offset: 0, input });
    export default { rules: [
      rule('mark', 'subplans', { on: ['sort', 'aggregate'], rewrite: marked }),
      rule('turn-comparisons', 'subplans', {
        onExpression: 'compare',
        rewrite: whenEdited('turn-comparisons', (e) => (e.op === '>' || e.op === '>=' ? { ...e, op: e.op.replace('>', '<') } : e)),
      }),
      rule('skip-a-row', 'joins', {
        on: 'limit',
        rewrite: whenEdited('skip-a-row', (l) => (l.count < 1e9 && l.offset === 0 ? { ...l, offset: 1 } : l)),
      }),
      rule('unmark', 'reuse', { on: 'limit', rewrite: (l) => (l.count >= 1e9 ? l.input : l) }),
      rule('drop-last-key', 'reuse', {
        on: 'sort',
        rewrite: whenEdited('drop-last-key', (s) => (s.keys.length > 1 ? { ...s, keys: s.keys.slice(0, -1) } : s)),
      }),
    ] };`,
});

/** Writes the goldens, and gives a function for the causes of each drifted plan once these rules are edited. */
async function lockedCorpus() {
  const suite = scratchSuite({ 'planlock.yaml': CONFIG, ...pluginWith([]) });
  await suite.run('update', '--variant', 'on');
  return async (...edited: string[]): Promise<Map<string, readonly string[]>> => {
    suite.write(pluginWith(edited));
    const { cases } = await suite.json('check', '--variant', 'on');
    return new Map(cases.flatMap(({ id, drift }) => (drift ? [[id, drift.causes] as const] : [])));
  };
}

function expectMostly<Item>(items: readonly Item[], isRight: (item: Item) => boolean): void {
  expect(items.length).toBeGreaterThanOrEqual(5);
  expect(items.filter(isRight).length / items.length).toBeGreaterThanOrEqual(0.9);
}

describe('on our corpus', () => {
  it.each(['turn-comparisons', 'skip-a-row', 'drop-last-key'])(
    'an edit of %s is the first cause, after a harmless edit that nobody followed with update',
    async (culprit) => {
      const causesAfter = await lockedCorpus();
      expect((await causesAfter('mark')).size).toBe(0);
      expectMostly([...(await causesAfter('mark', culprit)).values()], ([first]) => first === culprit);
    },
  );

  it.each([
    ['turn-comparisons', 'drop-last-key'],
    ['turn-comparisons', 'skip-a-row'],
    ['skip-a-row', 'drop-last-key'],
  ])('edits of %s and %s at once are both named in the plans that both move', async (early, late) => {
    const causesAfter = await lockedCorpus();
    const [byEarly, byLate, byBoth] = [
      await causesAfter(early),
      await causesAfter(late),
      await causesAfter(early, late),
    ];
    const moved = [...byEarly.keys()].filter((id) => byLate.has(id)).map((id) => byBoth.get(id) ?? []);
    expectMostly(moved, (causes) => causes.includes(early) && causes.includes(late));
  });
});
