import { expect, it } from 'vitest';
import type { RuleImpact } from '../../impact/impact-report.js';
import { rulesTable, ruleSummary, workChange } from './tables.js';

const sides = { without: { rowsScanned: 10, rowsProduced: 90 }, with: { rowsScanned: 10, rowsProduced: 40 } };
const facts = { effect: 'improved', reason: '', changes: [] } as const;
const whole: RuleImpact = {
  name: 'r',
  state: 'default',
  on: true,
  counted: 1,
  ...sides,
  cases: [{ id: 'a', ...facts, ...sides }],
};
const partial: RuleImpact = { ...whole, cases: [...whole.cases, { id: 'b', ...facts, overBudget: 'without' }] };

it.each<[string, (rule: RuleImpact) => string]>([
  ['the table', (rule) => rulesTable([rule], false).rows.flat().join()],
  ['the summary', ruleSummary],
  ['the change in work', workChange],
])('%s says when the sums cover only some cases', (_, print) => {
  expect(print(partial)).toContain('1 of 2');
  expect(print(whole)).not.toContain(' of ');
});
