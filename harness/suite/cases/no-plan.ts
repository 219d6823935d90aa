import type { Dialect } from '../../../src/catalog/catalog.js';
import { keywordOf, Scanner } from '../../../src/sql/scanner.js';
import type { Case } from '../../model/case.js';

/** Listed by name, so that a misspelt SELECT stays an error. */
export const COMMANDS_WITHOUT_PLAN = new Set(
  `abort alter analyse analyze attach begin cache call checkpoint close cluster comment commit copy create deallocate
  describe detach discard do drop end fetch grant import install listen load lock move notify optimize pragma reassign
  refresh reindex release rename reset revoke rollback savepoint security set show start truncate uncache unlisten unlock
  use vacuum`.split(/\s+/),
);

function firstWords(sql: string, dialect: Dialect): string[] {
  const scanner = new Scanner(sql, dialect);
  const words: string[] = [];
  for (let token = scanner.next(); token && words.length < 2; token = scanner.next()) {
    if (token.kind !== 'comment' && token.kind !== 'hint') words.push(keywordOf(token));
  }
  return words;
}

/** Skips a statement that has no plan. `plansViews` says that CREATE MATERIALIZED VIEW has one. */
export function skippedIfPlanless(testCase: Case, dialect: Dialect, plansViews: boolean): Case {
  const { input, skip, expect } = testCase;
  if (input.kind !== 'sql' || skip !== undefined || expect.error !== undefined) return testCase;
  const [command = '', object] = firstWords(input.sql.text, dialect);
  const isPlannedView = plansViews && command === 'create' && object === 'materialized';
  if (isPlannedView || !COMMANDS_WITHOUT_PLAN.has(command)) return testCase;
  return { ...testCase, skip: `${command.toUpperCase()} has no plan` };
}
