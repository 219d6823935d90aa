import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { PlanNode } from '../../src/base/tree.js';
import { goldensMatch } from '../golden/compare-goldens.js';
import type { Drift, Severity } from '../model/drift.js';
import type { Golden } from '../model/golden.js';
import { explainDrift } from './explain-drift.js';
import { countsOf, goldenOf } from './testing/plans.js';

const explain = (before: Golden, after: Golden): Promise<Drift> => explainDrift(before, after, { tolerance: 0.2 });

type Said = readonly [Severity, string];

/** Two plans, what is said of going from the first to the second, and what of going back. */
const PAIRS: Record<string, readonly [string, string, Said, Said]> = {
  'a filter and a join': [
    `Join type=inner condition=[s.day = d.day]
  Scan table=sales alias=s
  Filter filter=[d.d_year = 2000]
    Scan table=days alias=d`,
    `Filter filter=[d.d_year = 2000]
  Join type=inner condition=[s.day = d.day]
    Scan table=sales alias=s
    Scan table=days alias=d`,
    ['regressed', 'filter on d_year moved above the join'],
    ['improved', 'filter on d_year moved below the join'],
  ],
  'a filter that is renamed on its way': [
    'Aggregate keys=[t.a AS k]\n  Filter filter=[t.a > 5]\n    Scan table=t',
    'Filter filter=[k > 5]\n  Aggregate keys=[t.a AS k]\n    Scan table=t',
    ['regressed', 'filter on a moved above the aggregate'],
    ['improved', 'filter on k moved below the aggregate'],
  ],
  'a filter in a DuckDB scan': [
    'SEQ_SCAN table=t filter=[a = 1]',
    'FILTER filter=[a = 1]\n  SEQ_SCAN table=t',
    ['regressed', 'filter on a moved out of the scan'],
    ['improved', 'filter on a moved into the scan'],
  ],
  'a cross product': [
    'HASH_JOIN type=inner condition=[a = b]\n  SEQ_SCAN table=t\n  SEQ_SCAN table=u',
    'FILTER filter=[a = b]\n  CROSS_PRODUCT\n    SEQ_SCAN table=t\n    SEQ_SCAN table=u',
    ['regressed', 'new cross product of t with u'],
    ['improved', 'cross product of t with u removed'],
  ],
  'a subquery, against a join to one row': [
    'Join type=cross\n  Scan table=t\n  Aggregate calls=[max(u.b)]\n    Scan table=u',
    'Project\n  Scan table=t\n  Subquery name=subquery1\n    Aggregate calls=[max(u.b)]\n      Scan table=u',
    ['changed', '1 join removed'],
    ['changed', '1 join added'],
  ],
  'an index': [
    'Index Scan table=orders index=orders_pkey lookup=[orders.id = 5]',
    'Seq Scan table=orders filter=[orders.id = 5]',
    ['regressed', 'all of orders is read, in place of an index lookup by `id`'],
    ['improved', 'orders is now looked up by `id`, and not read whole'],
  ],
  'another index': [
    'Bitmap Heap Scan table=t\n  Bitmap Index Scan index=by_a',
    'Bitmap Heap Scan table=t\n  Bitmap Index Scan index=by_b',
    ['changed', 'index on t: by_a → by_b'],
    ['changed', 'index on t: by_b → by_a'],
  ],
  'the columns of a scan': [
    'Result columns=[a]\n  Scan table=t columns=[a: integer]',
    'Result columns=[a]\n  Scan table=t columns=[a: integer, b: text?, c: decimal(7,2), d: date]',
    ['regressed', 'scan of t reads 3 more columns (b, c, d)'],
    ['improved', 'scan of t reads 3 fewer columns (not b, c, d)'],
  ],
  nullability: [
    'Limit\n  Scan table=t columns=[a: integer]',
    'Limit\n  Scan table=t columns=[a: integer?]',
    ['changed', 'column of t changed: a: integer → a: integer?'],
    ['changed', 'column of t changed: a: integer? → a: integer'],
  ],
  'the order of joins': [
    'Join type=inner\n  Join type=inner\n    Scan table=a\n    Scan table=b\n  Scan table=c',
    'Join type=inner\n  Join type=inner\n    Scan table=a\n    Scan table=c\n  Scan table=b',
    ['changed', 'join order changed: c now comes before b'],
    ['changed', 'join order changed: b now comes before c'],
  ],
  'the method of a Spark join': [
    'BroadcastHashJoin type=inner\n  FileScan table=t\n  FileScan table=u',
    'SortMergeJoin type=inner\n  FileScan table=t\n  FileScan table=u',
    ['changed', 'BroadcastHashJoin → SortMergeJoin for the join of t with u'],
    ['changed', 'SortMergeJoin → BroadcastHashJoin for the join of t with u'],
  ],
  'the type of a join': [
    'Join type=left\n  Scan table=t\n  Scan table=u',
    'Join type=inner\n  Scan table=t\n  Scan table=u',
    ['changed', 'left join → inner join of t with u'],
    ['changed', 'inner join → left join of t with u'],
  ],
  sharing: [
    'Union\n  Shared defines=recent\n    Scan table=t\n  Reference reads=recent\n  Reference reads=recent',
    'Union\n  Scan table=t\n  Scan table=t',
    ['regressed', 'recent is no longer shared by 2 readers'],
    ['improved', 'recent is now shared by 2 readers'],
  ],
  'a limit and a union': [
    'Limit count=3\n  Union\n    Limit count=3\n      Scan table=t\n    Limit count=3\n      Scan table=u',
    'Limit count=3\n  Union\n    Scan table=t\n    Scan table=u',
    ['regressed', 'limit no longer applies below the set operation'],
    ['improved', 'limit now applies below the set operation'],
  ],
  'a literal': [
    "Filter filter=[t.brand = 'Brand#12']\n  Scan table=t",
    "Filter filter=[t.brand = 'Brand#13']\n  Scan table=t",
    ['changed', "filter changed: brand = 'Brand#12' → brand = 'Brand#13'"],
    ['changed', "filter changed: brand = 'Brand#13' → brand = 'Brand#12'"],
  ],
  'an operator of no known kind': [
    'Gather workers=2\n  Seq Scan table=t',
    'Seq Scan table=t',
    ['changed', 'Gather removed'],
    ['changed', 'Gather added'],
  ],
  'operators that swap places': [
    'Exchange\n  Materialize\n    Scan table=t',
    'Materialize\n  Exchange\n    Scan table=t',
    ['changed', 'Exchange moved'],
    ['changed', 'Materialize moved'],
  ],
  cost: [
    'Scan table=t ~rows=10 ~cost=100',
    'Scan table=t ~rows=10 ~cost=250',
    ['regressed', 'estimated cost 100 → 250 (+150%)'],
    ['improved', 'estimated cost 250 → 100 (-60%)'],
  ],
  'estimated rows': [
    'SEQ_SCAN table=t ~rows=10',
    'SEQ_SCAN table=t ~rows=4000',
    ['regressed', 'estimated rows of SEQ_SCAN on t 10 → 4,000 (×400)'],
    ['improved', 'estimated rows of SEQ_SCAN on t 4,000 → 10 (-99.7%)'],
  ],
};

describe('without counts', () => {
  it.each(Object.entries(PAIRS))('describes %s, both ways', async (_, [first, second, forth, back]) => {
    const [a, b] = [goldenOf(first), goldenOf(second)];
    const drifts = [await explain(a, b), await explain(b, a)];
    expect(drifts.map(({ severity, changes }) => [severity, changes[0]])).toEqual([forth, back]);
  });

  it('does not take a filter over an inlined subplan to have moved', async () => {
    const shared = `Result
  Shared defines=c
    Aggregate keys=[a]
      Scan table=t
  Filter filter=[n > 1]
    Reference reads=c`;
    const inlined = 'Result\n  Filter filter=[n > 1]\n    Aggregate keys=[a]\n      Scan table=t';
    const drift = await explain(goldenOf(shared), goldenOf(inlined));
    expect(drift.changes).toEqual(['c is no longer a subplan of its own']);
  });
});

describe('cosmetic drift', () => {
  const plan = `Result columns=[total: bigint]
  Filter filter=[n > 1, o.a = o.b]
    Project columns=[o.a, o.b, o.a + 1 AS n: integer]
      Scan table=orders alias=o columns=[a: integer, b: integer]`;

  it.each([
    ['an alias', plan.replaceAll('o.', 'x.').replace('alias=o', 'alias=x'), true],
    ['a dropped alias', plan.replaceAll('o.', 'orders.').replace(' alias=o', ''), true],
    ['an inner label', plan.replace('n > 1', 'm > 1').replace('AS n', 'AS m'), true],
    ['the order of inner columns', plan.replace('[o.a, o.b,', '[o.b, o.a,'), true],
    ['the sides of an equality', plan.replace('o.a = o.b', 'o.b = o.a'), true],
    ['a literal', plan.replace('n > 1', 'n > 2'), false],
    ['another column', plan.replace('o.a + 1', 'o.b + 1'), false],
    ['another table', plan.replace('orders', 'offers'), false],
    ['a type', plan.replace('AS n: integer', 'AS n: integer?'), false],
    ['the name of a result', plan.replace('total', 'sum'), false],
    ['the order of conditions', plan.replace('n > 1, o.a = o.b', 'o.a = o.b, n > 1'), false],
  ])('%s', async (_, changed, isCosmetic) => {
    const { severity, changes } = await explain(goldenOf(plan), goldenOf(changed));
    expect(severity).toBe(isCosmetic ? 'cosmetic' : 'changed');
    expect(changes).not.toEqual([]);
  });

  it.each([
    ['under a union', 'Union columns=[x, y]\n  Scan table=t columns=[a, b]'],
    ['taken by position', 'PROJECTION columns=[#0 - #1]\n  SEQ_SCAN table=t columns=[a, b]'],
    ['of the result', 'Limit count=1\n  Scan table=t columns=[a, b]'],
  ])('is not the order of columns %s', async (_, text) => {
    expect((await explain(goldenOf(text), goldenOf(text.replace('a, b', 'b, a')))).severity).toBe('changed');
  });

  it('is not a string that reads like a label', async () => {
    const text = "Filter filter=[o.a = 'o.a']\n  Scan table=t alias=o";
    const renamed = text.replaceAll('o.a', 'x.a').replace('alias=o', 'alias=x');
    expect((await explain(goldenOf(text), goldenOf(renamed))).severity).toBe('changed');
  });
});

describe('with counts', () => {
  const [narrow, wide] = ['Limit\n  Scan table=t columns=[a]', 'Limit\n  Scan table=t columns=[a, b]'];

  it('names the function that is called more', async () => {
    expect(
      await explain(goldenOf(narrow, countsOf({ udf: 5, '+': 5 })), goldenOf(narrow, countsOf({ udf: 10, '+': 50 }))),
    ).toMatchObject({
      severity: 'regressed',
      reason: 'more work: evaluations 10 → 60 (×6)',
      changes: ['udf evaluations 5 → 10', '"+" evaluations 5 → 50'],
      pattern: 'more evaluations',
    });
  });

  it.each([
    ['less work outweighs a bad sign', countsOf({ f: 50 }, 100), 'improved'],
    ['one more row is a regression', countsOf({ f: 100 }, 101), 'regressed'],
    ['a little less work is at odds with a bad sign', countsOf({ f: 99 }, 100), 'changed'],
    ['a call a row outweighs a projection fewer', countsOf({ f: 110 }, 90), 'regressed'],
    ['the larger of two opposite moves decides', countsOf({ f: 10 }, 111), 'improved'],
    ['equal counts leave it to the signs', countsOf({ f: 100 }, 100), 'regressed'],
  ])('%s', async (_, counts, severity) => {
    expect((await explain(goldenOf(narrow, countsOf({ f: 100 }, 100)), goldenOf(wide, counts))).severity).toBe(
      severity,
    );
  });

  it('does not call more data a regression', async () => {
    const before = goldenOf(narrow, countsOf({}, 10), { query: 'q', data: 'a' });
    expect(await explain(before, goldenOf(narrow, countsOf({}, 20), { query: 'q', data: 'b' }))).toMatchObject({
      severity: 'changed',
      causes: ['data'],
    });
  });

  it.each([
    ['namesakes that kept their places', { 'Sort #2': 3, Sort: 4 }, ['rows from Sort #2 2 → 3']],
    ['no namesakes that may have moved', { Hash: 9, Sort: 2, 'Sort #2': 4 }, []],
  ])('compares the rows of %s', async (_, moved, changes) => {
    const withRows = (operatorRows: Record<string, number>) => goldenOf(narrow, { ...countsOf({}), operatorRows });
    const before = withRows({ 'Scan on t': 5, 'Sort #2': 2, Sort: 4 });
    expect((await explain(before, withRows({ 'Scan on t': 50, ...moved }))).changes).toEqual([
      'rows from Scan on t 5 → 50',
      ...changes,
    ]);
  });

  it('says when counts come or go', async () => {
    expect((await explain(goldenOf(narrow), goldenOf(narrow, countsOf({})))).changes).toEqual([
      'there are counts now, and the golden has none',
    ]);
  });
});

it('describes any drift, whatever the trees', async () => {
  const item = fc.constantFrom('a', 't.a = u.b', "b > 'x'", 'a + 1 AS n', '');
  const { tree } = fc.letrec<{ tree: PlanNode }>((tie) => ({
    tree: fc.record(
      {
        operator: fc.constantFrom('Scan', 'Hash Join', 'Filter', 'Limit', 'Aggregate', 'Subquery', 'Other'),
        attributes: fc.dictionary(
          fc.constantFrom('table', 'filter', 'condition', 'columns', 'type', 'defines', 'reads', 'index'),
          fc.oneof(item, fc.array(item, { maxLength: 2 })),
          { maxKeys: 2 },
        ),
        estimates: fc.record({ rows: fc.nat(3), cost: fc.nat(3) }, { requiredKeys: [] }),
        children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('tree'), { maxLength: 2 })),
      },
      { requiredKeys: ['operator', 'attributes', 'children'] },
    ),
  }));
  const graft = (root: PlanNode, branch: PlanNode): PlanNode =>
    root.children.length === 0
      ? branch
      : { ...root, children: [graft(root.children[0]!, branch), ...root.children.slice(1)] };
  await fc.assert(
    fc.asyncProperty(tree, tree, async (plan, branch) => {
      const [before, after] = [
        { plan, provenance: {} },
        { plan: graft(plan, branch), provenance: {} },
      ];
      fc.pre(!goldensMatch(before, after, 0.2));
      const { changes, causes } = await explain(before, after);
      expect(changes.join()).toMatch(/\w/);
      expect(changes.join()).not.toContain('undefined');
      expect(causes).toEqual(['unknown']);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

it('keeps the list short for two huge plans with nothing in common', async () => {
  const union = (prefix: string): Golden =>
    goldenOf(`Union
${Array.from({ length: 3000 }, (_, index) => `  Scan table=t${index} columns=[${prefix}]`).join('\n')}`);
  const { changes } = await explain(union('a'), union('b'));
  expect([changes.length, changes.at(-1)]).toEqual([40, 'and 2,961 more changes']);
});
