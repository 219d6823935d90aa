import { expect, test } from 'vitest';
import { COLUMN_CHECKS } from '../integrity/column-checks.js';
import { outlineOf, statedTree } from './stated-tree.js';

const [a, nullableA] = [false, true].map((nullable) => ['1', 'sum(a#7L)', 'int', nullable]);
const operator = (kind, gives, children = [], more = {}) => ({
  kind,
  name: kind,
  gives,
  takes: [],
  children,
  inner: [],
  subqueries: [],
  ...more,
});
const scan = (column = a) => operator('Range', [column]);

test.each([
  ['the sides of a join', operator('Join', [a, a], [scan(), scan()]), ['unique-ids sum(a)']],
  [
    'one side of a join, and out of sight in the other',
    operator('Join', [a], [scan(), operator('Project', [], [scan()])]),
    [],
  ],
  ['the branches of a union', operator('Union', [a], [scan(), scan()]), []],
  [
    'a union and its partner in a join',
    operator('Join', [a], [operator('Union', [a], [scan(), scan()]), scan()]),
    ['unique-ids sum(a)'],
  ],
  ['a query and its subquery', operator('Filter', [a], [scan()], { takes: [a], subqueries: [scan(nullableA)] }), []],
])('one id in %s', (_, root, faults) => {
  const plan = statedTree(outlineOf(root), root);
  expect(
    COLUMN_CHECKS.flatMap((check) => check.faultsIn(plan, plan).map(({ column }) => `${check.name} ${column}`)),
  ).toEqual(faults);
});
