import { describe, expect, test } from 'vitest';
import { contentsOf } from '../plan/contents.js';
import { treesOf } from '../plan/walk-query.js';
import { openSchema, reference, sql, type DataFrame } from './index.js';
import { db, failedCheck, refusalOf, rowsOf, run, toYaml, treeOf } from './testing/sample.js';

const t = db.table('t');
const u = db.table('u');
const ids = (frame: DataFrame) => frame.select('id');
const ones = db.values(['n'], [[1], [1], [2]]);

test.each<[string, DataFrame, string[]]>([
  ['filter and select', t.filter('a > 2').select('id', 'a * 2 AS twice'), ['3|10', '5|14']],
  ['join', t.join(u, 't.a = u.a', { type: 'left', output: [0, 'c'] }).filter('id > 3'), ['4|NULL', '5|NULL']],
  ['crossJoin', ones.crossJoin(ones).aggregate({ calls: ['count(*)'] }), ['9']],
  [
    'aggregate',
    ones.aggregate({ keys: ['n'], calls: ['count(*)'], groupingSets: [['n'], []] }),
    ['1|2', '2|1', 'NULL|3'],
  ],
  ['distinct', ones.distinct(), ['1', '2']],
  ['window', ones.window('rank() over (order by n)'), ['1|1', '1|1', '2|3']],
  ['generate', ones.distinct().generate('range(n) AS i'), ['1|0', '2|0', '2|1']],
  ['sort and limit', ids(t.sort('b desc nulls last').limit(2, 1)), ['1', '2']],
  ['set operations', ids(t).except(ids(u)).union(ones).intersect(ids(t).filter('id <> 4')), ['1', '2', '5']],
  ['a self-join', t.as('l').join(t.as('r'), 'l.id = r.a').select('l.id', 'r.id'), ['2|1', '2|2', '5|3']],
  ['a correlated subquery', ids(t.filter(sql`not exists ${u.filter('u.a = t.a')}`)), ['4', '5']],
  ['two subqueries', ones.limit(1).select(sql`n in ${ids(u)}`, sql`${u.aggregate({ calls: ['max(c)'] })}`), ['t|70']],
  [
    'constants',
    ones.limit(1).select(sql`${"' or '1"}`, sql`n-${-2}`, sql`${2n ** 60n}`, sql`${NaN}`),
    ["' or '1|3|1152921504606846976|NaN"],
  ],
])('%s', (_, frame, rows) => {
  expect(rowsOf(frame.build()).sort()).toEqual(rows);
  expect(failedCheck(frame.build())).toBeUndefined();
});

test('a frame tells its columns', () => {
  expect(t.select('id', 's AS name').columns()).toEqual([
    { name: 'id', type: 'integer', nullable: false },
    { name: 'name', type: 'text', nullable: true },
  ]);
});

test('a frame builds to the same plan whatever was built before', () => {
  const frame = t.filter('a > 1').cache();
  const first = frame.build();
  frame.join(u, 'true').build();
  expect(frame.build()).toEqual(first);
});

test('a materialized view keeps its key', () => {
  expect(
    treeOf(
      t
        .select('a')
        .materializedView('m', { key: ['a'] })
        .build(),
    ),
  ).toMatch(/^Result view=m .* key=\[t\.a\]/);
});

test('a long union stays flat', () => {
  const union = Array.from({ length: 499 }).reduce<DataFrame>((all) => all.union(ones, { all: true }), ones);
  expect(run(union.build()).rows).toHaveLength(1500);
});

describe('shared subplans', () => {
  const big = () => t.filter('a > 2');
  const lucky = () => t.select('random() AS r');
  const both = (left: DataFrame, right: DataFrame) => left.union(right, { all: true }).build();

  test('a cached frame joined to itself is scanned once', () => {
    const cached = big().cache('big');
    const query = cached.as('l').join(cached.as('r'), 'l.id < r.id').select('l.id', 'r.id').build();
    expect(run(query)).toMatchObject({ rows: [[3, 5]], rowsScanned: 5 });
    expect(query.shared).toMatchObject([{ name: 'big', pinned: true }]);
  });

  test.each<[string, () => ReturnType<typeof both>, number]>([
    ['identical deterministic subtrees merge', () => both(big().cache(), reference(big())), 1],
    ['different ones do not', () => both(big().cache(), t.filter('b > 2').cache()), 2],
    ['volatile twins do not', () => both(lucky().cache(), lucky().cache()), 2],
    ['nor does what reads them', () => both(lucky().cache().limit(1).cache(), lucky().cache().limit(1).cache()), 4],
    ['nested twins merge at each level', () => both(big().cache().limit(1).cache(), big().cache().limit(1).cache()), 2],
    ['caching a reference adds nothing', () => big().cache().cache().build(), 1],
  ])('%s', (_, build, count) => {
    expect(build().shared).toHaveLength(count);
    expect(failedCheck(build())).toBeUndefined();
  });

  test('one cached volatile frame used twice is one definition', () => {
    const cached = lucky().cache();
    expect(run(cached.except(cached).build())).toMatchObject({ rows: [], evaluations: { random: 5 } });
  });

  test('a merged twin keeps its own names', () => {
    const query = t
      .select('a AS x')
      .cache('p')
      .crossJoin(t.select('a AS y').cache('q'))
      .filter('p.x = 7 and q.y = 5')
      .build();
    expect(query.shared).toHaveLength(1);
    expect(rowsOf(query)).toEqual(['7|5']);
  });

  test('a subquery shares a definition with the query around it', () => {
    const cached = big().cache();
    const query = cached.filter(sql`a = ${cached.aggregate({ calls: ['max(a)'] })}`).build();
    expect(run(query)).toMatchObject({ rows: [[5, 7, null, 'r']], rowsScanned: 5 });
  });

  test.each([30, 1000])('%i chained self-joins make a plan of linear size', (links) => {
    let frame = ids(t).cache();
    for (let link = 0; link < links; link++)
      frame = frame
        .as('l')
        .join(frame.as('r'), 'l.id = r.id', { output: [0] })
        .cache();
    expect(treesOf(frame.build()).reduce((sum, tree) => sum + contentsOf(tree).size, 0)).toBe(3 * links + 4);
  });

  test('the same chain without caches is refused by the limit', () => {
    let frame = ones;
    for (let link = 0; link < 30; link++) frame = frame.limit(1).union(frame.limit(1));
    expect(refusalOf(() => frame.build())).toBe('the plan has more than 50000 operators. Cache what it repeats.');
  });
});

describe('hints', () => {
  test('name a relation and its columns', () => {
    const hinted = t.select('a', 'b').hint({ alias: 'h', outputNames: ['x', 'y'] });
    expect(toYaml(hinted.filter('h.x > y').build())).toContain('a AS h.x');
  });

  test('cannot follow a cache, but can come before one or after another step', () => {
    expect(() => t.cache().hint({ alias: 'x' })).toThrow('hint() cannot follow cache()');
    expect(() => reference(t).as('y').hint({ alias: 'x' })).toThrow('hint() cannot follow cache()');
    expect(rowsOf(t.hint({ alias: 'x' }).cache().limit(1).hint({ alias: 'y' }).select('y.id').build())).toEqual(['1']);
  });
});

test('mistakes say what and where', async () => {
  expect(refusalOf(() => t.filter('idd > 1').build())).toContain(
    'filter():1:1: column "idd" does not exist. Did you mean "id"?',
  );
  expect(refusalOf(() => t.hint({ outputNames: ['x'] }).build())).toBe('1 name cannot name 4 columns.');
  expect(refusalOf(() => t.limit(-1))).toContain('must be a whole number');
  expect(refusalOf(() => t.filter(sql`a = ${undefined as never}`))).toContain('a value in SQL must be');
  const other = await openSchema('CREATE TABLE t (id integer)');
  expect(refusalOf(() => t.union(other.table('t')))).toBe('frames of different schemas cannot be combined.');
});
