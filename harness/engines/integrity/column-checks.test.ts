import { expect, test } from 'vitest';
import { COLUMN_CHECKS, gapIn } from './column-checks.js';

/** `a?` is nullable. */
const columns = (names) =>
  names
    .split(' ')
    .filter(Boolean)
    .map((name) => ({ id: name[0], name: name[0], type: 'int', nullable: name.endsWith('?') }));
const node = (operator, output, references = '', ...children) => ({
  operator,
  attributes: {},
  output: columns(output),
  references: columns(references),
  children,
});
const scan = (output, references) => node('Scan', output, references);
const having = (attributes, plain) => ({ ...plain, attributes });

const faultsIn = (plan, input = plan) =>
  COLUMN_CHECKS.flatMap((check) =>
    check
      .faultsIn(plan, input)
      .map(({ operator, column, message }) => `${check.name} ${operator.operator} ${column ?? message}`),
  );

const correlated = (reference) => node('Filter', 'b', reference, scan('b'));

test.each([
  ['a faithful reference', node('Project', 'a?', 'a?', scan('a?')), []],
  ['a wider reference', node('Project', 'a', 'a?', scan('a')), []],
  ['a narrower reference', node('Project', 'a', 'a', scan('a?')), ['nullability Project a']],
  ['a fault below the root', node('Limit', 'a', '', node('Sort', 'a', 'a', scan('a?'))), ['nullability Sort a']],
  ["a join's condition before null extension", node('Join', 'a b?', 'a b', scan('a'), scan('b')), []],
  [
    'the null-extended side',
    node('Project', 'b', 'b', node('Join', 'a b?', '', scan('a'), scan('b'))),
    ['nullability Project b'],
  ],
  [
    'one id from two inputs',
    node('Join', 'a', 'a', scan('a'), scan('a?')),
    ['unique-ids Scan a', 'nullability Join a'],
  ],
  [
    'a column that an input dropped',
    node('Sort', 'a', 'b', node('Project', 'a', 'a', scan('a b'))),
    ['dangling-reference Sort b'],
  ],
  ['a column of nobody', node('Sort', 'a', 'z', scan('a')), ['dangling-reference Sort z']],
  ['a scan that filters on a column which it does not return', scan('a', 'z'), []],
  [
    "a scan that filters on the other side's column",
    node('Join', 'a b', '', scan('a'), scan('b', 'a')),
    ['dangling-reference Scan a'],
  ],
  ['an outer reference', node('Filter', 'a', '', scan('a'), having({ kind: 'subquery' }, correlated('a'))), []],
  [
    'a narrower outer reference',
    node('Apply', 'a?', '', scan('a?'), having({ runs: 'per-row' }, correlated('a'))),
    ['nullability Filter a'],
  ],
  ['an id defined again', node('Project', 'a', 'b', node('Project', 'b', 'b', scan('a b'))), ['unique-ids Project a']],
  ['the reader of a shared subplan', node('With', 'a', '', scan('a'), having({ reads: 'x' }, scan('a'))), []],
  ['an input that states nothing', node('Project', 'a', 'a', { ...scan(''), output: undefined }), []],
])('%s', (_, plan, faults) => expect(faultsIn(plan)).toEqual(faults));

test.each([
  ['a? b', []],
  ['b a', ['result-schema Scan result column 1 was "a" int and is now "b" int']],
  ['a', ['result-schema Scan result column "b" int is gone']],
  ['a b c', ['result-schema Scan result column "c" int was added']],
])('a result of a and b that becomes %s', (output, faults) =>
  expect(faultsIn(scan(output), scan('a b'))).toEqual(faults),
);

test('what a plan leaves out is named', () => {
  const vague = { ...scan(''), output: [{ id: '1', name: 'a' }] };
  expect(gapIn(vague, false)).toBeUndefined();
  expect(gapIn(vague, true)).toBe('Scan does not state "nullable" for each column');
  expect(gapIn({ ...node('Sort', 'a', '', scan('a')), references: undefined }, false)).toContain(
    'Sort does not state its "references"',
  );
});
