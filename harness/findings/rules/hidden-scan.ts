import { defineFinding } from '../../analysis/finding-rule.js';
import { ownTermsOf } from '../../analysis/terms.js';
import { wastesIn } from '../../analysis/waste.js';
import { describeWaste } from '../wording.js';

/** A foreign key's lookup, or a statement of a trigger or function, has no index. No EXPLAIN shows it. */
export const hiddenScan = defineFinding({
  kind: 'hidden-scan',
  find: (plan) =>
    wastesIn(plan).flatMap((waste) => {
      const { scan, table, join } = waste;
      const root = [scan, ...scan.ancestors].find(({ isHidden }) => isHidden);
      if (!root) return [];
      const name = root.label('subplan').replace(/^(?:Foreign Key|\w+)/, (what) => what.toLowerCase());
      const columns = new Set(ownTermsOf(scan).flatMap(({ names }) => names));
      return {
        operator: scan,
        scan,
        table,
        key: `hidden ${[...columns].sort().join()}`,
        message: `the ${name} ${describeWaste(waste, plan)}${root.label('runs') === 'once' ? '' : ', for each row'}`,
        needsFix: join !== undefined,
      };
    }),
});
