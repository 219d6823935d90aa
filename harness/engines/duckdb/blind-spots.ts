// What a golden does not guard, although a user would expect it to.
import type { PlanNode } from '../../../src/base/tree.js';
import { nodesOf, textOf } from '../../model/plan-tree/nodes.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { PRUNES_BY_DATA, type DuckdbCatalog } from './duckdb-catalog.js';

const CUT_SHORT =
  'DuckDB cut part of this plan to EMPTY_RESULT, since its statistics show that no row matches, so the golden does ' +
  `not guard that part. If rows could match, add some or disable ${PRUNES_BY_DATA}.`;

const ANSWERED =
  'DuckDB took an aggregate from its statistics while planning, so the golden holds that answer in place of a scan. ' +
  `To guard the scan, disable ${PRUNES_BY_DATA}.`;

const NEVER_TRUE = 'DuckDB found that this query can give no row from any table, so the golden guards no scan.';

export const RANDOM_SAMPLE = 'a sample without a seed differs from run to run. Give it one with REPEATABLE (1)';

const countOf = (plan: PlanNode, test: (node: PlanNode) => boolean): number => nodesOf(plan).filter(test).length;
const isEmpty = ({ operator }: PlanNode): boolean => operator === 'EMPTY_RESULT';
const isSource = ({ attributes }: PlanNode): boolean => 'table' in attributes || 'function' in attributes;
const isOneConstantRow = ({ operator, estimates }: PlanNode): boolean =>
  operator === 'EXPRESSION_SCAN' || (operator === 'COLUMN_DATA_SCAN' && (estimates?.rows ?? 1) <= 1);

/** A part that the query itself leaves empty is no loss, unless nothing else is left. */
export async function blindSpotsOf(
  plan: PlanNode,
  disabled: readonly string[],
  explainWithout: (rules: readonly string[]) => Promise<PlanNode>,
): Promise<string[]> {
  const [empties, sources] = [countOf(plan, isEmpty), countOf(plan, isSource)];
  if (empties + countOf(plan, isOneConstantRow) > 0 && !disabled.includes(PRUNES_BY_DATA)) {
    const whole = await explainWithout([...disabled, PRUNES_BY_DATA]);
    const lostScans = countOf(whole, isSource) > sources;
    if (countOf(whole, isEmpty) < empties || lostScans) return [empties > 0 ? CUT_SHORT : ANSWERED];
  }
  return empties > 0 && sources === 0 ? [NEVER_TRUE] : [];
}

/** `setseed` pins a reservoir sample, but neither of the other two kinds. EXPLAIN alone does not show a seed. */
export const samplesAtRandom = (tree: PlanNode): boolean =>
  nodesOf(tree).some((node) => textOf(node, 'sample-method') !== '' && textOf(node, 'seed') === '') &&
  !/\brepeatable\(|\b(system|bernoulli), \d/.test(textOf(tree, 'source'));

export function notesOn({ counts }: SettingsOf<'duckdb'>, catalog: DuckdbCatalog): string[] {
  const notes: string[] = [];
  if (catalog.indexes > 0 && !counts) {
    notes.push(
      "DuckDB picks an index only while a query runs, so no golden shows that one was dropped. To catch that, give the tables rows and set counts: true in the engine's settings.",
    );
  }
  return notes;
}
