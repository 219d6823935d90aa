import { defineFinding } from '../../analysis/finding-rule.js';
import { scanOf } from '../../analysis/scans.js';
import { ownTermsOf, testOf } from '../../analysis/terms.js';
import { wastesIn } from '../../analysis/waste.js';
import { someOf } from '../../model/wording.js';
import { describeWaste, READS_TOO_MUCH } from '../wording.js';

const PATTERN_HINT =
  'A pattern that may start with % needs a trigram index. Run CREATE EXTENSION pg_trgm in a migration, and ask again.';

/** A large table is read whole, or walked under a filter, to find few rows. */
export const missingIndex = defineFinding({
  kind: 'missing-index',
  find: (plan) =>
    wastesIn(plan).map((waste) => {
      const { scan, table, join } = waste;
      const tested = join
        ? []
        : [...new Set(scanOf(scan).filter.flatMap((term) => testOf(term, scan)?.subject.bare ?? []))];
      const isPattern = ownTermsOf(scan).some(({ disjuncts }) =>
        disjuncts.some((term) => term.comparison?.operator.startsWith('~~')),
      );
      return {
        operator: scan,
        scan,
        table,
        key: READS_TOO_MUCH,
        message: describeWaste(waste, plan) + (join ? ' for a join' : tested.length > 0 ? ` by ${someOf(tested)}` : ''),
        hint: isPattern ? PATTERN_HINT : undefined,
        needsFix: !isPattern && (join !== undefined || scanOf(scan).lookup.length > 0),
      };
    }),
});
