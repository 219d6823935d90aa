import fc from 'fast-check';
import { expect, it } from 'vitest';
import { focus } from './focus.js';
import { unifiedDiff } from './tree-diff.js';
import { markChanges, type Part } from './word-diff.js';

const plain = { color: false };
const textOf = (parts: readonly Part[]): string => parts.map(({ text }) => text).join('');

it('is empty for equal lines', () => {
  expect(unifiedDiff(['a', '  b'], ['a', '  b'], plain)).toEqual([]);
});

it('does not mark the operators that an added one only shifts', () => {
  const diff = unifiedDiff(['Sort', '  Join', '    Scan'], ['Sort', '  Filter', '    Join', '      Scan'], plain);
  expect(diff).toEqual(['  Sort', '+   Filter', '      Join', '        Scan']);
});

it('takes the filter to have moved, and not the join', () => {
  const diff = unifiedDiff(['Join', '  Filter', '    Scan'], ['Filter', '  Join', '    Scan'], plain);
  expect(diff).toEqual(['+ Filter', '    Join', '-   Filter', '      Scan']);
});

it('shows a change of indentation when there is no other', () => {
  expect(unifiedDiff(['A', '  B', '  C'], ['A', '  B', '    C'], plain)).toEqual(['  A', '    B', '-   C', '+     C']);
});

it('leaves out what is far from a change, and says how much did not fit', () => {
  const before = Array.from({ length: 20 }, (_, index) => `N${index}`);
  const after = before.toSpliced(19, 1).toSpliced(0, 1);
  expect(unifiedDiff(before, after, plain)).toEqual(['- N0', '  N1', '  N2', '  ⋮', '  N17', '  N18', '- N19']);
  expect(unifiedDiff(before, after, { ...plain, mostLines: 3 })).toEqual(['- N0', '  N1', '  … 5 more lines']);
});

it('finds the change in a very long line', () => {
  const items = Array.from({ length: 10_000 }, (_, index) => index);
  const lines = (list: number[]): string[] => [`Project columns=[${list.map((item) => `c${item}`).join(', ')}]`];
  expect(unifiedDiff(lines(items), lines(items.with(7000, -1)), { ...plain, width: 44 })).toEqual([
    '- Project columns=[c0, c1, c2, …, c7000, …]',
    '+ Project columns=[c0, c1, c2, …, c-1, …]',
  ]);
  const inList = (list: number[]): string[] => [`Filter filter=[a IN (${list.join(', ')})]`];
  const [removed, added] = unifiedDiff(inList(items), inList(items.with(7000, 1)), { ...plain, width: 80 });
  expect(removed).toMatch(/^- Filter filter=\[a IN .*….* 6999, 7000, 7001,/);
  expect(added).toContain(' 6999, 1, 7001,');
});

it('colours the lines, and highlights the words that changed', () => {
  expect(unifiedDiff(['Limit count=1'], ['Limit count=2'], { color: true })).toEqual([
    '\x1b[31m- Limit count=\x1b[7m1\x1b[27m\x1b[39m',
    '\x1b[32m+ Limit count=\x1b[7m2\x1b[27m\x1b[39m',
  ]);
});

it('marks any two lines without altering them, and fits them into any width', () => {
  const line = fc
    .array(fc.constantFrom('abc', ' k=[', ']', ', ', '(', ')', "'", ' ', '😀', 'x.y'), { maxLength: 60 })
    .map((words) => words.join(''));
  fc.assert(
    fc.property(line, line, fc.integer({ min: 10, max: 80 }), (before, after, width) => {
      const sides = markChanges(before, after);
      expect(sides.map(textOf)).toEqual([before, after]);
      expect(textOf(focus(sides[0], width)).length).toBeLessThanOrEqual(width);
    }),
    { seed: 1, numRuns: 500 },
  );
});
