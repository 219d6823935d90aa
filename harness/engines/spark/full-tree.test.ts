import { expect, it } from 'vitest';
import { printTree } from '../../golden/tree-text.js';
import type { Operator } from './bridge-plan.js';
import { fullTree } from './full-tree.js';

const operator = (kind: string, more: Partial<Operator>): Operator => ({
  kind,
  name: kind.replace(/Exec$/, ''),
  fields: {},
  metadata: {},
  modes: [],
  children: [],
  subqueries: [],
  inner: [],
  ...more,
});

const printed = (root: Operator): string => printTree(fullTree(root, '', '/suite')).join('\n');

it('keeps a field that it has never seen, and lets none pose as a conventional attribute', () => {
  const fields = { warpFactor: '9', flags: ['a', 'b'], kind: 'scan', build: 'x', id: '12', idle: 'false', none: null };
  expect(printed(operator('WarpExec', { fields }))).toBe(
    'Warp warp-factor=9 flags=[a, b] spark-kind=scan spark-build=x',
  );
});

it('keeps both of two fields that one attribute would show', () => {
  const fields = { groupingExpressions: ['a'], sortOrder: ['b'] };
  expect(printed(operator('MapGroupsExec', { fields }))).toBe('MapGroups keys=[b] grouping-expressions=[a]');
});

it("tells a join's keys from its filter", () => {
  const fields = { leftKeys: ['a'], rightKeys: ['b'], joinType: 'Inner', condition: '(c = d)' };
  const join = operator('SortMergeJoinExec', { fields });
  expect(printed(join)).toBe('SortMergeJoin type=inner condition=[a = b] join-filter=[c = d]');
});

it('takes nothing in a string for noise or syntax', () => {
  const fields = { condition: "((a = \ufdd0it's) AND (org.x.Y@1f\ufdd1) AND b)" };
  expect(fullTree(operator('FilterExec', { fields }), '', '/suite').attributes).toEqual({
    filter: ["a = 'it''s) AND (org.x.Y@1f'", 'b'],
  });
});

it('shows the location only of what has no name, relative to the suite', () => {
  const metadata = { Location: 'Index(1 paths)[file:/suite/logs/a.csv]' };
  expect(printed(operator('FileSourceScanExec', { table: '(unnamed)', metadata }))).toContain('[logs/a.csv]');
  expect(printed(operator('FileSourceScanExec', { table: 't', metadata }))).toBe('FileScan table=t');
});

it('sees an edit far down a long VALUES list', () => {
  const values = (last: string) => [...Array.from({ length: 5000 }, (_, row) => `(${row})`), last];
  const [before, after] = ['(1)', '(2)'].map((last) =>
    printed(operator('LocalTableScanExec', { fields: { values: values(last) } })),
  );
  expect(after).not.toBe(before);
  expect(after!.length).toBeLessThan(1000);
});
