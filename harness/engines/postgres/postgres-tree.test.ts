import { expect, it } from 'vitest';
import { planText } from '../testing/open-suite.js';
import { parseExplain, type ExplainNode } from './explain-output.js';
import { postgresTree } from './postgres-tree.js';

const scan = (table: string, more: object = {}): ExplainNode => ({
  'Node Type': 'Seq Scan',
  'Relation Name': table,
  Schema: 'public',
  Alias: table,
  ...more,
});

const textOf = (node: ExplainNode): string => planText(postgresTree(node));

const JOIN: ExplainNode = {
  'Node Type': 'Hash Join',
  'Join Type': 'Inner',
  'Inner Unique': true,
  'Hash Cond': '(a.x = b.x)',
  'Join Filter': '(a.y = b.y)',
  Output: ['a.x', '(lower(b.z))'],
  Plans: [
    scan('a', { Output: ['a.x', 'a.y', 'a.unused'] }),
    {
      'Node Type': 'Hash',
      Output: ['b.x', 'b.y', '(lower(b.z))'],
      Plans: [scan('b', { Output: ['b.x', 'b.y', 'lower(b.z)'] })],
    },
  ],
};

it('keeps a field that it has never seen, whatever its value', () => {
  const fields = { 'Skip Keys': ['a', 'b'], Batches: 4, Vectorized: true, Remote: { Shard: 7, 'Plan Rows': 9 } };
  expect(postgresTree(scan('t', fields)).attributes).toEqual({
    table: 't',
    'skip-keys': ['a', 'b'],
    batches: '4',
    vectorized: 'true',
    Remote: '{"Shard":7}',
  });
});

it('drops only estimates and usual values', () => {
  const noise = {
    'Startup Cost': 1,
    'Plan Width': 8,
    'Estimated Hit Percent': 50,
    Disabled: false,
    'Subplans Removed': 0,
  };
  expect(postgresTree(scan('t', { ...noise, 'Plan Rows': 5, 'Total Cost': 2.5 }))).toEqual({
    operator: 'Seq Scan',
    attributes: { table: 't' },
    estimates: { rows: 5, cost: 2.5 },
    children: [],
  });
});

it('takes a plan that has neither costs nor output', () => {
  expect(postgresTree(scan('t'))).toEqual({ operator: 'Seq Scan', attributes: { table: 't' }, children: [] });
});

it('tells keys from filters, and shows an expression where it is computed but no column that is only passed on', () => {
  expect(textOf(JOIN).split('\n')).toEqual([
    'Hash Join type=inner condition=[a.x = b.x] join-filter=[a.y = b.y] inner-unique=true columns=[a.x, (lower(b.z))]',
    '  Seq Scan table=a',
    '  Hash',
    '    Seq Scan table=b computes=[lower(b.z)]',
  ]);
});

it('shows the columns of an input that is read by position', () => {
  const Plans = [scan('a', { Output: ['a.x', 'a.y'] }), scan('b', { Output: ['b.y', 'b.x'] })];
  expect(textOf({ 'Node Type': 'Append', Plans })).toContain('table=b columns=[b.y, b.x]');
});

it('keeps every statement that a rule makes', () => {
  const json = JSON.stringify([{ Plan: scan('a') }, 'Notify', { Plan: scan('b') }]);
  expect(textOf(parseExplain(json))).toBe('Rules\n  Seq Scan table=a\n  Seq Scan table=b');
});
