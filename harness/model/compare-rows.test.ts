import { describe, expect, it } from 'vitest';
import { compareRows, describeDifference } from './compare-rows.js';
import type { Evaluation, AllowedDifferences } from './engine.js';

/** Rows are separated by spaces, and values by commas. */
function answer(text: string, allowed?: Partial<AllowedDifferences>): Evaluation {
  const rows = text
    .split(' ')
    .filter(Boolean)
    .map((row) => row.split(',').map((value) => (value === '∅' ? null : value.replaceAll('_', ' '))));
  return { columns: rows[0]?.map(String) ?? ['x'], rows, allowed: allowed && { inexactColumns: [], ...allowed } };
}

describe('compareRows', () => {
  it.each<[string, Evaluation, Evaluation, string | undefined]>([
    ['any order without ORDER BY', answer('a b b', {}), answer('b a b'), undefined],
    ['how often a row comes', answer('a a b', {}), answer('a b b'), 'rows'],
    ['NULL against its spelling', answer('∅', {}), answer('null'), 'rows'],
    ['another number of columns', answer('a', {}), answer('a,b'), 'columns'],
    ['swapped ties', answer('a b c', { tieRuns: [2, 1] }), answer('b a c'), undefined],
    ['rows out of order', answer('a b c', { tieRuns: [2, 1] }), answer('a c b'), 'order'],
    ['a plan that lost its sort', answer('b a', {}), answer('a b', { tieRuns: [1, 1] }), 'order'],
    ['a tie from beyond the limit', answer('a b', { tieRuns: [1, 1], cutTies: [['c']] }), answer('a c'), undefined],
    ['that tie used twice', answer('a b', { cutTies: [['c']] }), answer('c c'), 'rows'],
    ['too few rows under a limit', answer('a b', { cutTies: [['c']] }), answer('c'), 'rows'],
    [
      'the last digits of a float',
      answer('k,0.30000000000000004', { inexactColumns: [1] }),
      answer('k,0.3'),
      undefined,
    ],
    ['a float that is off', answer('0.3', { inexactColumns: [0] }), answer('0.300001'), 'rows'],
    [
      'the same error in a real',
      answer('0.3', { inexactColumns: [0], realColumns: [0] }),
      answer('0.300001'),
      undefined,
    ],
    ['a float against NULL', answer('0', { inexactColumns: [0] }), answer('∅'), 'rows'],
    ['the last digit of a decimal', answer('0.3333333333333333', {}), answer('0.3333333333333334'), 'rows'],
    ['lost padding', answer('a', { unpaddedColumns: [0] }), answer('a__'), undefined],
    ['rows that are not fixed', answer('a', { unfixed: 'ties' }), answer('b'), undefined],
    ['a plan that alone claims so', answer('a', { unfixed: 'ties' }), answer('b', {}), 'rows'],
    ['a volatile function', answer('a', { unfixed: 'volatile', byChance: true }), answer('b', {}), undefined],
    ['long fractions with no allowed differences', answer('0.1000000000000001 2'), answer('2 0.1'), undefined],
    ['large integers with no allowed differences', answer('10000000000001'), answer('10000000000002'), 'rows'],
  ])('%s', (_, a, b, kind) => {
    expect([compareRows(a, b)?.kind, compareRows(b, a)?.kind]).toEqual([kind, kind]);
  });

  it('describes a difference with a few rows from each side', () => {
    const difference = compareRows(answer('1,a_b 2,∅'), answer('2,∅ 3,x 4,x 5,x 6,x 7,x 8,x 9,x'))!;
    const lines = describeDifference(difference, 'on', 'off').split('\n');
    expect(lines.slice(0, 3)).toEqual([
      'on and off return different rows (2 rows against 8)',
      '  only on: (1, "a b")',
      '  only off: (3, x)',
    ]);
    expect(lines.at(-1)).toBe('  only off: 2 more');
  });
});
