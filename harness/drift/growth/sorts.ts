import { limitOf, readsAllFirst } from '../../analysis/flow.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { sideName, sourceSet } from '../../analysis/sources.js';
import { isFelt, type Contrast, type Loss } from './rule.js';
import { pairUp } from '../pairing.js';

function sortsIn(plan: PlanAnalysis): { top: Operator[]; full: Operator[] } {
  const sorts = plan.root.subtree.filter((node) => {
    const [input] = node.inputs;
    const orders = node.kind === 'sort' || node.role.ordersAll;
    return orders && input && readsAllFirst(node, input) && !plan.yieldOf(input).few;
  });
  // DuckDB sorts the whole input, even under a limit, unless it has made the two one operator.
  const keepsFew = (sort: Operator): boolean =>
    limitOf(sort) !== undefined || (!sort.role.ordersAll && plan.demandOn(sort).stops && !plan.demandOn(sort).sifted);
  return { top: sorts.filter(keepsFew), full: sorts.filter((sort) => !keepsFew(sort)) };
}

/** Sorts that kept only their first rows, and now order them all. */
export function fullSorts(contrast: Contrast): Loss[] {
  const { light, heavy } = contrast;
  const [before, after] = [sortsIn(light), sortsIn(heavy)];
  const lost = pairUp(before.top, after.top, sourceSet, () => 'any').removed;
  const gained = pairUp(before.full, after.full, sourceSet, () => 'any').added;
  const hasSize = (sort: Operator): boolean => sort.subtree.some((node) => heavy.sizing.sizeOf(node) !== undefined);
  return pairUp(lost, gained, sourceSet)
    .pairs.filter(([was, is]) => !hasSize(is) || isFelt(heavy.workOf(is) - light.workOf(was), contrast))
    .map(([, sort]) => ({
      subject: 'top-n',
      worse: `all rows of ${sideName(sort)} are sorted, where only the first few were kept`,
      better: `only the first few rows of ${sideName(sort)} are kept, where all were sorted`,
    }));
}
