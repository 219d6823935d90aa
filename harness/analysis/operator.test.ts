import { expect, test } from 'vitest';
import { parseTree } from '../golden/parse-golden.js';
import { runsOnceARow } from './flow.js';
import { isCrossProduct, joinOf } from './joins.js';
import { readPlan } from './read-plan.js';
import { scanOf } from './scans.js';

const tree = (...lines: string[]) => readPlan(parseTree(lines));

test.each([
  ['Gather Merge', 'other'],
  ['TOP_N', 'sort'],
  ['StreamHashJoin', 'join'],
  ['Lookup kind=join', 'join'],
  ['GroupScan table=t', 'scan'],
  ['Sort kind=quick', 'sort'],
])('%s is of the kind %s', (line, kind) => {
  expect(tree(line).kind).toBe(kind);
});

test.each([
  ['CrossJoin', true],
  ['CartesianProduct', true],
  ['Nested Loop type=cross', true],
  ['CROSS_PRODUCT type=scalar', false],
  ['Nested Loop type=inner', false],
])('%s is a cross product: %s', (line, cross) => {
  expect(isCrossProduct(tree(line))).toBe(cross);
});

test.each([
  [['Seq Scan table=t filter=[a = 1]'], 'full-scan'],
  [['Index Scan table=t index=i filter=[a = 1]'], 'index-walk'],
  [["Index Scan table=t index=i lookup=[a = 1, b >= 'x = y']"], 'range-lookup'],
  [['Bitmap Heap Scan table=t', '  Bitmap Index Scan index=i lookup=[lower(a) = f(b > 1)]'], 'equality-lookup'],
  [['Seq Scan table=t', '  Result subplan=SubPlan 1', '    Index Scan table=u index=i lookup=[a = 1]'], 'full-scan'],
  [['Fetch table=t access=range-lookup'], 'range-lookup'],
])('the access path of %j is %s', (lines, access) => {
  expect(scanOf(tree(...lines)).access).toBe(access);
});

test('a hash join has keys, a residual and a build side', () => {
  const sides = ['  Scan table=a', '  Scan table=b'];
  const join = tree('Hash Join condition=[a.x = b.x, a.y < b.y] join-filter=[a.z = b.z]', ...sides);
  expect(joinOf(join)).toMatchObject({
    method: 'hash',
    keys: [{ text: 'a.x = b.x' }],
    filter: [{ text: 'a.y < b.y' }, { text: 'a.z = b.z' }],
  });
  expect(joinOf(join).build?.source).toBe('b');
  expect(joinOf(tree('BroadcastHashJoin build=left', ...sides)).build?.source).toBe('a');
  expect(joinOf(tree('Nested Loop condition=[a.x = b.x]', ...sides)).keys).toEqual([]);
});

test.each([
  [['Nested Loop', '  Scan table=a', '  Scan table=b'], true],
  [['Hash Join', '  Scan table=a', '  Scan table=b'], false],
  [['Seq Scan table=a filter=[x = (SubPlan 1)]', '  Result subplan=SubPlan 1'], true],
  [['Seq Scan table=a filter=[(hashed SubPlan 1)]', '  Result subplan=SubPlan 1'], false],
  [['Seq Scan table=a', '  Result subplan=InitPlan 1'], false],
  [['Filter', '  Subquery', '    Filter filter=[b = outer(a)]'], true],
  [['Filter', '  Subquery', '    Filter filter=[b = 1]'], false],
  [['Apply', '  Scan table=a', '  Scan table=b runs=per-row'], true],
])('in %j, the last child runs once a row: %s', (lines, perRow) => {
  const parent = tree(...lines);
  expect(runsOnceARow(parent.children.at(-1)!)).toBe(perRow);
});
