import { derived } from '../plan/derived.js';
import { operatorHolds } from '../plan/contents.js';
import type { Id } from '../plan/ids.js';
import type { Plan } from '../plan/operators.js';
import { columnsDefinedBy } from '../plan/references.js';
import { subplansOf, treesOf } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type LocatedProblem } from './check.js';
import { nodesIn } from './nodes.js';

const idsDefinedBy = derived((plan: Plan): readonly { readonly id: Id }[] => {
  if (!operatorHolds(plan, 'with') && !operatorHolds(plan, 'lambda')) return columnsDefinedBy(plan);
  return [
    ...columnsDefinedBy(plan),
    ...nodesIn(plan, 'with'),
    ...nodesIn(plan, 'lambda').map(({ parameter }) => parameter),
  ];
});

/** Each column, variable and shared subplan is defined once. */
export const uniqueIds: IntegrityCheck = {
  name: 'unique-ids',
  query(query) {
    // Ids are small and dense, and this runs after every step: an array is several times quicker than a set.
    const counts: number[] = [];
    const isRepeat = ({ id }: { readonly id: Id }): boolean => (counts[id] = (counts[id] ?? 0) + 1) > 1;
    const search = (operator: Plan): LocatedProblem | undefined => {
      const repeat = idsDefinedBy(operator).find(isRepeat);
      if (repeat) return { operator, column: repeat.id, message: 'is defined twice' };
      return firstProblem(subplansOf(operator), search);
    };
    const twin = query.shared.find(isRepeat);
    if (twin) return { operator: twin.plan, message: `shared subplan ${twin.name} is defined twice` };
    return firstProblem(treesOf(query), search);
  },
};
