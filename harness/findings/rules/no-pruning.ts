import { defineFinding, type Harm } from '../../analysis/finding-rule.js';
import { FELT_WORK, FEW_ROWS } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { scanOf, wholeTableOf } from '../../analysis/scans.js';
import { ownTermsOf, testOf, withoutRelabelling } from '../../analysis/terms.js';
import { siblingsOf, worstWorkOf } from '../../analysis/waste.js';
import { plural, shorten } from '../../model/wording.js';
import { READS_TOO_MUCH } from '../wording.js';

const hintFor = (column: string): string => `Compare ${column} itself with a value or a range.`;

/** A generic plan lists partitions that its values will prune, so only the form of the condition tells. */
function ofPartitions(scan: Operator, plan: PlanAnalysis): Harm[] {
  const [parts, table] = [siblingsOf(scan), wholeTableOf(scan)];
  const [column] = plan.tables.facts?.get(table)?.partitionedBy ?? [];
  if (column === undefined || parts.length < 2 || parts[0] !== scan || worstWorkOf(scan, plan) < FELT_WORK) return [];
  const subjects = ownTermsOf(scan)
    .flatMap((term) => testOf(term, scan)?.subject ?? [])
    .filter(({ names }) => names.includes(column));
  const [wrapped] = subjects;
  if (!wrapped || subjects.some((subject) => withoutRelabelling(subject).isColumn)) return [];
  const message = `reads all ${plural(parts.length, 'partition')} of ${table}, because a test of ${shorten(wrapped.bare, 60)} prunes none`;
  return [{ operator: scan, table, key: READS_TOO_MUCH, message, hint: hintFor(column) }];
}

function ofFiles(scan: Operator): Harm[] {
  const { files, prunedBy, name } = scanOf(scan);
  const [column] = prunedBy;
  if (!files || files.read < Math.max(files.total, FEW_ROWS) || column === undefined) return [];
  const message = `reads all ${plural(files.total, 'file')} of ${name}, because the test of ${column} prunes none`;
  return [{ operator: scan, table: name, message, hint: hintFor(column) }];
}

/** A query tests what a table is partitioned by, and no partition is pruned. */
export const noPruning = defineFinding({
  kind: 'no-pruning',
  find: (plan) => plan.root.all('scan').flatMap((scan) => [...ofPartitions(scan, plan), ...ofFiles(scan)]),
});
