import { defineFinding } from '../../analysis/finding-rule.js';
import { pairsGrowingInputs } from '../../analysis/quadratic.js';
import { joinName, sourceSet } from '../../analysis/sources.js';
import { scanOf } from '../../analysis/scans.js';
import { isFelt } from '../felt.js';

/** A join has no key, and so tests each row of one growing input with each row of another. */
export const joinWithoutKey = defineFinding({
  kind: 'join-without-key',
  find: (plan) =>
    plan.operators
      .filter((join) => pairsGrowingInputs(join, plan) && !plan.demandOn(join).stops)
      // A nested loop whose inner side looks its rows up has its key there.
      .filter((join) => !join.role.reruns || join.has('join-filter') || join.label('type') === 'cross')
      .filter((join) => join.inputs.every((input) => isFelt(input, plan.workOf(join), plan)))
      .filter(
        (join) =>
          !join.inputs[1]?.all('scan').some((scan) => plan.demandOn(scan).runs > 1 && scanOf(scan).lookup.length > 0),
      )
      .map((join) => ({
        operator: join,
        key: `join ${sourceSet(join)}`,
        message: `the join${joinName(join)} has no key, and tests every pair of rows`,
        hint: 'Join on an equality. Write an OR of two equalities as a UNION.',
      })),
});
