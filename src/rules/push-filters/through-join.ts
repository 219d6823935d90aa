import type { Expr } from '../../plan/expressions.js';
import { and, conjuncts } from '../../plan/make-expr.js';
import type { Join } from '../../plan/operators.js';
import { readsFrom } from '../../plan/references.js';
import { FILTERED_SIDES, INTACT_SIDES, opposite } from '../analysis/join-sides.js';
import { splitTerms, withTerms, type Pushed } from './move-terms.js';

/** Moves the terms of a join's condition that read one input only onto that input, if the join may drop its rows. */
export function pushCondition(join: Join): Join {
  let pushed = join;
  let terms = conjuncts(join.condition);
  for (const side of FILTERED_SIDES[join.type]) {
    const [moved, kept] = splitTerms(terms, 'more-rows', (term) => !readsFrom(term, join[opposite(side)]));
    if (moved.length > 0) pushed = { ...pushed, [side]: withTerms(join[side], moved), condition: and(kept) };
    terms = kept;
  }
  return pushed;
}

/** An inner join takes any term into its condition. Another passes terms only to an input that it never pads. */
export function throughJoin(join: Join, terms: readonly Expr[]): Pushed {
  if (join.type === 'inner') {
    const [moved, kept] = splitTerms(terms, 'same-rows', () => true);
    return { plan: pushCondition({ ...join, condition: and([join.condition, ...moved]) }), kept };
  }
  const [side] = INTACT_SIDES[join.type];
  if (!side) return { plan: join, kept: terms };
  const exposure = join.type === 'semi' || join.type === 'anti' ? 'more-rows' : 'same-rows';
  const [moved, kept] = splitTerms(terms, exposure, (term) => !readsFrom(term, join[opposite(side)]));
  return { plan: pushCondition({ ...join, [side]: withTerms(join[side], moved) }), kept };
}
