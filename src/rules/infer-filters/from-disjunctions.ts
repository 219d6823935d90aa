import type { Expr } from '../../plan/expressions.js';
import { conjuncts } from '../../plan/make-expr.js';
import type { Join, Plan } from '../../plan/operators.js';
import { columnsRead, readsFrom } from '../../plan/references.js';
import { columnsById } from '../../plan/schema.js';
import { newTerms, topTerms } from '../analysis/filters.js';
import { impliedFilter } from '../analysis/implied-filter.js';
import { FILTERED_SIDES } from '../analysis/join-sides.js';
import { isRepeatable } from '../analysis/terms.js';

const relationsIn = (plan: Plan): Plan[] =>
  plan.kind === 'join' && plan.type === 'inner' ? [...relationsIn(plan.left), ...relationsIn(plan.right)] : [plan];

function readsOnly(term: Expr, relation: Plan): boolean {
  const read = [...columnsRead(term)];
  return read.length > 0 && read.every((id) => columnsById(relation).has(id));
}

/** From `(t.a = 1 AND u.c = 2) OR (t.a = 3 AND u.c = 4)` follows `t.a = 1 OR t.a = 3`, and the like for `u`. */
export function filtersFromDisjunctions(join: Join): Expr[] {
  const disjunctions = conjuncts(join.condition).filter((term) => term.kind === 'or');
  if (disjunctions.length === 0) return [];
  const relations = FILTERED_SIDES[join.type].flatMap((side) => relationsIn(join[side]));
  return relations.flatMap((relation) => {
    const implied = disjunctions
      .filter((disjunction) => readsFrom(disjunction, relation) && !readsOnly(disjunction, relation))
      .map((disjunction) => impliedFilter(disjunction, (term) => readsOnly(term, relation) && isRepeatable(term)));
    return newTerms(implied.flatMap(conjuncts), topTerms(relation));
  });
}
