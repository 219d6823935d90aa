import { defineRule } from '../optimizer/rule.js';
import { derived } from '../plan/derived.js';
import { holdsOperator, isDeterministicOperator } from '../plan/contents.js';
import type { Expr } from '../plan/expressions.js';
import type { Join, JoinType, Plan } from '../plan/operators.js';
import { columnsById } from '../plan/schema.js';
import { mapInputs } from '../plan/walk-plan.js';
import { mapSubqueries, mapTrees, subplansOf, withPlan } from '../plan/walk-query.js';
import { FILTERED_SIDES, type Side } from './analysis/join-sides.js';
import { rejectsNulls } from './analysis/null-rejection.js';

/**
 * An outer join need not pad a side with NULL when a condition above it drops every such row. Conditions are carried
 * down only through operators that treat each row on its own, and never past a volatile call, which would run less often.
 */
export const simplifyOuterJoins = defineRule({
  name: 'simplify-outer-joins',
  description: 'Turns an outer join into a stricter one when a condition above it rejects the padded rows.',
  on: 'query',
  rewrite: (query) => mapTrees(query, (tree) => simplify(tree, [])),
});

const isOuterJoin = (plan: Plan): boolean =>
  plan.kind === 'join' && (plan.type === 'left' || plan.type === 'right' || plan.type === 'full');

const holdsOuterJoin = derived(
  (plan: Plan): boolean => holdsOperator(plan, 'join') && (isOuterJoin(plan) || subplansOf(plan).some(holdsOuterJoin)),
);

/** `required` holds the conditions that a row of this plan must pass to have any effect on the result. */
function simplify(original: Plan, required: readonly Expr[]): Plan {
  if (!holdsOuterJoin(original)) return original;
  const plan = mapSubqueries(original, (subquery) => withPlan(subquery, simplify(subquery.plan, [])));
  if (!isDeterministicOperator(plan)) return mapInputs(plan, (input) => simplify(input, []));
  if (plan.kind === 'join') return simplifyJoin(plan, required);
  return mapInputs(plan, (input) => simplify(input, requiredBelow(plan, required)));
}

function requiredBelow(plan: Plan, required: readonly Expr[]): readonly Expr[] {
  if (plan.kind === 'filter') return [...required, plan.condition];
  return plan.kind === 'project' || plan.kind === 'sort' ? required : [];
}

function simplifyJoin(join: Join, required: readonly Expr[]): Join {
  const type = strictestType(join, required);
  const simplifySide = (side: Side): Plan => {
    const own = FILTERED_SIDES[type].includes(side) ? [join.condition] : [];
    // If `required` rejected NULLs on a padded side, that side would not be padded any more.
    return simplify(join[side], [...required, ...own]);
  };
  const left = simplifySide('left');
  const right = simplifySide('right');
  return type === join.type && left === join.left && right === join.right ? join : { ...join, type, left, right };
}

function strictestType(join: Join, required: readonly Expr[]): JoinType {
  if (!isOuterJoin(join)) return join.type;
  const allowsPadding = (side: Side): boolean => {
    const columns = columnsById(join[side]);
    return !required.some((condition) => rejectsNulls(condition, (id) => columns.has(id)));
  };
  const padsLeft = join.type !== 'left' && allowsPadding('left');
  const padsRight = join.type !== 'right' && allowsPadding('right');
  if (padsLeft) return padsRight ? 'full' : 'right';
  return padsRight ? 'left' : 'inner';
}
