import { memoize } from '../plan/collections.js';
import type { Id } from '../plan/ids.js';
import type { Plan } from '../plan/operators.js';
import { columnsDefinedBy, definesIds, variableBoundBy } from '../plan/references.js';
import { visitExpr } from '../plan/walk-expr.js';
import { expressionsOf } from '../plan/walk-plan.js';
import { subplansOf, treesOf } from '../plan/walk-query.js';
import { firstProblem, type IntegrityCheck, type LocatedProblem } from './check.js';

const idsDefinedBy = memoize((plan: Plan): readonly Id[] => {
  const ids = columnsDefinedBy(plan).map((column) => column.id);
  for (const expr of expressionsOf(plan).filter(definesIds)) {
    visitExpr(expr, (node) => {
      const variable = variableBoundBy(node);
      if (variable !== undefined) ids.push(variable);
    });
  }
  return ids;
});

/** Each column, variable and shared subplan is defined once. */
export const uniqueIds: IntegrityCheck = {
  name: 'unique-ids',
  query(query) {
    const seen = new Set<Id>();
    const isRepeat = (id: Id): boolean => seen.size === seen.add(id).size;
    const search = (operator: Plan): LocatedProblem | undefined => {
      const column = idsDefinedBy(operator).find(isRepeat);
      if (column !== undefined) return { operator, column, message: 'is defined twice' };
      return firstProblem(subplansOf(operator), search);
    };
    const twin = query.shared.find(({ id }) => isRepeat(id));
    if (twin) return { operator: twin.plan, message: `shared subplan ${twin.name} is defined twice` };
    return firstProblem(treesOf(query), search);
  },
};
