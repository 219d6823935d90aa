import { expect, it } from 'vitest';
import { conjunctsOf, outsideLiterals } from './plan-text.js';

it.each([
  ['((a = 1) AND ((b = 2) AND (c = 3)))', ['a = 1', 'b = 2', 'c = 3']],
  ["((a = ') AND (') AND ((b) OR (c)))", ["a = ') AND ('", '(b) OR (c)']],
  ['(a + 1) IN (1, 2)', ['(a + 1) IN (1, 2)']],
  ['(a BETWEEN 1 AND 2)', ['a BETWEEN 1 AND 2']],
  ['a AND b OR c', ['a AND b OR c']],
  ['CASE WHEN a AND b THEN c END', ['CASE WHEN a AND b THEN c END']],
  ['(a) -- b', ['(a) -- b']],
])('splits %s into its conjuncts', (condition, conjuncts) => {
  expect(conjunctsOf(condition)).toEqual(conjuncts);
});

it('changes a text only outside its literals', () => {
  expect(outsideLiterals(`a 'b''c' "d's" e 'f'`, (part) => part.toUpperCase())).toBe(`A 'b''c' "D'S" E 'f'`);
});
