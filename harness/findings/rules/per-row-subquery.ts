import { defineFinding } from '../../analysis/finding-rule.js';
import { rereadBy } from '../../analysis/quadratic.js';
import { wholeTableOf } from '../../analysis/scans.js';
import { isFelt } from '../felt.js';

/** A subquery reads a table once for each row. */
export const perRowSubquery = defineFinding({
  kind: 'per-row-subquery',
  find: (plan) =>
    plan.operators
      .filter((subquery) => !subquery.isHidden)
      .flatMap((subquery) => rereadBy(subquery, plan))
      .filter((leaf) => !plan.demandOn(leaf).stops && isFelt(leaf, plan.workOf(leaf), plan))
      .map((leaf) => {
        const scan = leaf.kind === 'scan' ? leaf : undefined;
        const source = scan ? wholeTableOf(scan) : leaf.source;
        return {
          operator: leaf,
          scan,
          table: scan && source,
          message: `a subquery reads all of ${source} again for each row`,
          hint: 'Write it as a join. For NOT IN, write NOT EXISTS.',
        };
      }),
});
