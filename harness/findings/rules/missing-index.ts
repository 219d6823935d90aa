import { defineFinding, type Harm } from '../../analysis/finding-rule.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { columnsOfTerm, scanOf } from '../../analysis/scans.js';
import { joinTermsOf, testOf } from '../../analysis/terms.js';
import { wastesIn, type Waste } from '../../analysis/waste.js';
import { shorten, someOf } from '../../model/wording.js';
import { startsAnIndex } from '../indexes.js';
import { describeWaste, READS_TOO_MUCH } from '../wording.js';

const PATTERN_HINT =
  'A pattern that may start with % needs a trigram index. Run CREATE EXTENSION pg_trgm in a migration, and ask again.';

/** Where the join's key has an index, the planner has weighed it, and the scan is the better way. */
function underJoin(waste: Waste, plan: PlanAnalysis): Harm[] {
  const { scan, table } = waste;
  const keys = joinTermsOf(scan).flatMap((term) => columnsOfTerm(term, scan).own);
  if (keys.some((key) => startsAnIndex(key, scan, plan))) return [];
  const message = `${describeWaste(waste, plan)} for a join on ${someOf([...new Set(keys)])}`;
  return [{ operator: scan, scan, table, key: READS_TOO_MUCH, message, needsFix: true }];
}

function underFilter(waste: Waste, plan: PlanAnalysis): Harm {
  const { scan, table } = waste;
  const { filter, lookup } = scanOf(scan);
  const tests = filter.flatMap(({ disjuncts }) => disjuncts).flatMap((term) => testOf(term, scan) ?? []);
  const subjects = new Set(
    tests.filter(({ value }) => value.text !== '').map(({ subject }) => shorten(subject.bare, 40)),
  );
  const isPattern = tests.some(({ operator }) => operator.startsWith('~~'));
  return {
    operator: scan,
    scan,
    table,
    key: READS_TOO_MUCH,
    message: describeWaste(waste, plan) + (subjects.size > 0 ? ` by ${someOf([...subjects])}` : ''),
    hint: isPattern ? PATTERN_HINT : undefined,
    needsFix: !isPattern && (lookup.length > 0 || tests.some(({ subject }) => startsAnIndex(subject.bare, scan, plan))),
  };
}

/** A large table is read whole, or walked under a filter, to find few rows. */
export const missingIndex = defineFinding({
  kind: 'missing-index',
  find: (plan) => wastesIn(plan).flatMap((waste) => (waste.join ? underJoin(waste, plan) : underFilter(waste, plan))),
});
