import { sum } from '../../../src/base/collections.js';
import { defineFinding, type Harm } from '../../analysis/finding-rule.js';
import { limitOf } from '../../analysis/flow.js';
import { FELT_WORK, FEW_SHARE, REAL_FACTOR } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { columnsOfTerm, scanOf, wholeTableOf } from '../../analysis/scans.js';
import { sideName } from '../../analysis/sources.js';
import { topSortAbove, wantedOrder } from '../../analysis/terms.js';
import { siblingsOf } from '../../analysis/waste.js';
import { READS_TOO_MUCH, rounded } from '../wording.js';

/** Sorting the rows of one key is what applications do, until there are very many. Rows picked by a status are everyone's. */
function isTooMany(scan: Operator, read: number): boolean {
  const { lookup } = scanOf(scan);
  const isOfOneKey = lookup.some((term) => term.isEquality && (term.hasParameter || columnsOfTerm(term, scan).joins));
  return read >= (isOfOneKey || lookup.length === 0 ? FELT_WORK : FELT_WORK / 10);
}

function inPlaceOfIndex(scan: Operator, plan: PlanAnalysis): Harm[] {
  const sort = topSortAbove(scan, plan);
  if (!sort || sort.has('presorted') || siblingsOf(scan)[0] !== scan || plan.sizing.sizeOf(scan) === undefined)
    return [];
  const sorted = plan.yieldOf(sort).rows;
  const taken = plan.demandOn(sort).share * sorted;
  const read = sum(siblingsOf(scan).map((part) => plan.sizing.surelyExaminedBy(part)));
  if (
    wantedOrder(scan, plan).length === 0 ||
    !isTooMany(scan, read) ||
    taken > Math.min(FEW_SHARE * read, sorted / REAL_FACTOR)
  )
    return [];
  const table = wholeTableOf(scan);
  const message = `reads ${rounded(read)} rows of ${table}, and sorts ${rounded(sorted)}, to return the first ${rounded(taken)}`;
  return [{ operator: scan, scan, table, key: READS_TOO_MUCH, message, needsFix: true }];
}

/** An engine that has an operator for the first rows, and did not use it. */
function inPlaceOfTopN(sort: Operator, plan: PlanAnalysis): Harm[] {
  const { stops, sifted } = plan.demandOn(sort);
  const { rows } = plan.yieldOf(sort);
  if (!sort.role.ordersAll || !stops || sifted || limitOf(sort) || rows < FELT_WORK) return [];
  const message = `sorts all ${rounded(rows)} rows of ${sideName(sort)} to return the first few`;
  return [{ operator: sort, message, hint: 'Put the LIMIT right after the ORDER BY, with a constant count.' }];
}

/** All rows are sorted to return the first few. */
export const sortForFew = defineFinding({
  kind: 'sort-for-few',
  find: (plan) =>
    plan.root.conventions.costs
      ? plan.root.all('scan').flatMap((scan) => inPlaceOfIndex(scan, plan))
      : plan.root.all('sort').flatMap((sort) => inPlaceOfTopN(sort, plan)),
});
