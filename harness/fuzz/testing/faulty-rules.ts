import { defineRule, type Rule } from '../../../src/optimizer/rule.js';
import { holds, isDeterministic, isDeterministicPlan, mayFail } from '../../../src/plan/contents.js';
import type { ColumnRef, Expr } from '../../../src/plan/expressions.js';
import { sameExpr } from '../../../src/plan/fingerprint.js';
import { and, compare, conjuncts, refTo, TRUE } from '../../../src/plan/make-expr.js';
import { filter, join, passThrough, project } from '../../../src/plan/make-plan.js';
import type { Join, Plan } from '../../../src/plan/operators.js';
import { columnsRead, hasFreeVariable, outerColumns, readsFrom } from '../../../src/plan/references.js';
import { columnOf, columnsById, schemaOf } from '../../../src/plan/schema.js';
import { identicalType } from '../../../src/plan/types.js';
import { mapHeld, transformExpr, visitExpr } from '../../../src/plan/walk-expr.js';
import { mapExpressions } from '../../../src/plan/walk-plan.js';

// All but the last leave a valid plan, so that only the rows give them away.

const description = 'Deliberately wrong.';

const readsOnly = (expr: Expr, plan: Plan): boolean => [...columnsRead(expr)].every((id) => columnsById(plan).has(id));

/** Returns the plan's columns, with `expr` in place of one. */
const withColumnAs = (plan: Plan, id: number, expr: Expr, original: Plan): Plan =>
  project(
    plan,
    schemaOf(original).map((column) => (column.id === id ? { id, name: column.name, expr } : passThrough(column))),
  );

const hoistOutOfCase = defineRule({
  name: 'hoist-out-of-case',
  description,
  on: 'project',
  rewrite(plan, { ids }) {
    let hoisted: Expr | undefined;
    for (const { expr } of plan.items) {
      if (expr.kind !== 'case') continue;
      visitExpr(expr, (node) => {
        if (node.kind === 'call' && mayFail(node) && !hasFreeVariable(node) && !holds(node, 'subquery')) hoisted = node;
      });
    }
    if (!hoisted || holds(hoisted, 'with')) return plan;
    const id = ids.next();
    const below = project(plan.input, [
      ...schemaOf(plan.input).map(passThrough),
      { id, name: 'hoisted', expr: hoisted },
    ]);
    const read = (node: Expr): Expr => (node === hoisted ? refTo(columnOf(below, id)) : node);
    return project(
      below,
      mapHeld(plan.items, (expr) => transformExpr(expr, read)),
    );
  },
});

const mergeVolatileCalls = defineRule({
  name: 'merge-volatile-calls',
  description,
  onExpression: 'compare',
  rewrite: (expr) =>
    expr.op === '=' && !isDeterministic(expr) && expr.left.kind === 'call' && sameExpr(expr.left, expr.right)
      ? TRUE
      : expr,
});

const firstJoin = (plan: Plan): Join | undefined =>
  plan.kind === 'join' ? plan : 'input' in plan ? firstJoin(plan.input) : undefined;

const aliasOuterJoinKeys = defineRule({
  name: 'alias-outer-join-keys',
  description,
  on: 'result',
  rewrite(plan) {
    const outer = firstJoin(plan);
    const [key] = outer?.type === 'left' ? conjuncts(outer.condition) : [];
    if (key?.kind !== 'compare' || key.op !== '=' || key.left.kind !== 'column' || key.right.kind !== 'column')
      return plan;
    const { left, right } = key;
    const kept = columnsById(plan.input).get(left.id);
    if (!kept || !identicalType(left.type, right.type) || left.id === right.id) return plan;
    return mapExpressions(plan, (expr) => (expr.kind === 'column' && expr.id === right.id ? refTo(kept) : expr));
  },
});

const mergeRollupKeys = defineRule({
  name: 'merge-rollup-keys',
  description,
  on: 'aggregate',
  rewrite(plan) {
    const below = plan.input.kind === 'filter' ? plan.input.input : plan.input;
    const [equality] = below.kind === 'join' && below.type === 'inner' ? conjuncts(below.condition) : [];
    if (!plan.groupingSets || plan.groupings.length > 0 || equality?.kind !== 'compare' || equality.op !== '=')
      return plan;
    const [kept, merged] = [equality.left, equality.right].map((side) =>
      plan.keys.find(({ expr }) => sameExpr(expr, side)),
    );
    if (!kept || !merged || kept === merged || !identicalType(kept.expr.type, merged.expr.type)) return plan;
    const groupingSets = plan.groupingSets.map((set) => [
      ...new Set(set.map((id) => (id === merged.id ? kept.id : id))),
    ]);
    const narrowed = { ...plan, keys: plan.keys.filter((key) => key !== merged), groupingSets };
    return withColumnAs(narrowed, merged.id, refTo(columnOf(narrowed, kept.id)), plan);
  },
});

const notInAsAntiJoin = defineRule({
  name: 'not-in-as-anti-join',
  description,
  on: 'filter',
  rewrite(plan) {
    const terms = conjuncts(plan.condition);
    const term = terms.at(-1);
    const subquery = term?.kind === 'not' ? term.operand : undefined;
    if (subquery?.kind !== 'subquery' || subquery.mode !== 'any' || outerColumns(subquery.plan).size > 0) return plan;
    const tests = subquery.operands.map((operand, index) =>
      compare(subquery.op, operand, refTo(columnOf(subquery.plan, subquery.outputs[index]!))),
    );
    return join('anti', filter(plan.input, and(terms.slice(0, -1))), subquery.plan, and(tests));
  },
});

/** Groups the subquery by its correlated column and joins it, so that a count over no rows becomes NULL. */
const countBug = defineRule({
  name: 'count-bug',
  description,
  on: 'project',
  rewrite(plan, { ids }) {
    const item = plan.items.find(({ expr }) => expr.kind === 'subquery' && expr.mode === 'scalar');
    if (item?.expr.kind !== 'subquery') return plan;
    const top = item.expr.plan;
    const aggregate = top.kind === 'project' ? top.input : top;
    if (aggregate.kind !== 'aggregate' || aggregate.keys.length > 0 || aggregate.input.kind !== 'filter') return plan;
    const [link, ...rest] = conjuncts(aggregate.input.condition);
    if (link?.kind !== 'compare' || link.op !== '=' || link.left.kind !== 'column' || link.right.kind !== 'outer')
      return plan;
    const key = { id: ids.next(), name: 'key', expr: link.left };
    const groups = { ...aggregate, input: filter(aggregate.input.input, and(rest)), keys: [key] };
    const right =
      top.kind === 'project' ? project(groups, [...top.items, passThrough(columnOf(groups, key.id))]) : groups;
    if (outerColumns(right).size > 0 || !columnsById(plan.input).has(link.right.id)) return plan;
    const joined = join(
      'left',
      plan.input,
      right,
      compare('=', refTo(columnOf(plan.input, link.right.id)), refTo(columnOf(right, key.id))),
    );
    const value = refTo(columnOf(joined, item.expr.outputs[0]!));
    return project(
      joined,
      plan.items.map((other) => (other === item ? { ...item, expr: value } : other)),
    );
  },
});

const filterBelowLimit = defineRule({
  name: 'filter-below-limit',
  description,
  on: 'filter',
  rewrite: (plan) =>
    plan.input.kind === 'limit' && !mayFail(plan.condition)
      ? { ...plan.input, input: filter(plan.input.input, plan.condition) }
      : plan,
});

const filterBelowWindow = defineRule({
  name: 'filter-below-window',
  description,
  on: 'filter',
  rewrite(plan) {
    const { input, condition } = plan;
    return input.kind === 'window' && readsOnly(condition, input.input)
      ? { ...input, input: filter(input.input, condition) }
      : plan;
  },
});

const filterIntoNullSide = defineRule({
  name: 'filter-into-null-side',
  description,
  on: 'filter',
  rewrite(plan) {
    const { input, condition } = plan;
    const applies =
      input.kind === 'join' &&
      input.type === 'left' &&
      readsOnly(condition, input.right) &&
      readsFrom(condition, input.right);
    return applies && !mayFail(condition) ? { ...input, right: filter(input.right, condition) } : plan;
  },
});

const sortDroppedUnderLimit = defineRule({
  name: 'sort-dropped-under-limit',
  description,
  on: 'limit',
  rewrite: (plan) => (plan.input.kind === 'sort' ? { ...plan, input: plan.input.input } : plan),
});

const sortDropped = defineRule({
  name: 'sort-dropped',
  description,
  on: 'result',
  rewrite: (plan) => (plan.input.kind === 'sort' ? { ...plan, input: plan.input.input } : plan),
});

const selfEquality = defineRule({
  name: 'self-equality',
  description,
  onExpression: 'compare',
  rewrite: (expr) => (expr.op === '=' && expr.left.kind === 'column' && sameExpr(expr.left, expr.right) ? TRUE : expr),
});

const distinctIgnored = defineRule({
  name: 'distinct-ignored',
  description,
  onExpression: 'aggregate-call',
  rewrite: (call) => (call.distinct ? { ...call, distinct: false } : call),
});

const callsBeforeGuards = defineRule({
  name: 'calls-before-guards',
  description,
  on: 'filter',
  rewrite(plan) {
    const terms = conjuncts(plan.condition);
    const sorted = terms.toSorted((a, b) => Number(mayFail(b)) - Number(mayFail(a)));
    return sorted.every((term, index) => term === terms[index]) ? plan : filter(plan.input, and(sorted));
  },
});

const rollupLosesGrandTotal = defineRule({
  name: 'rollup-loses-grand-total',
  description,
  on: 'aggregate',
  rewrite(plan) {
    const groupingSets = plan.groupingSets?.filter((set) => set.length > 0) ?? [];
    const applies = groupingSets.length > 0 && groupingSets.length < plan.groupingSets!.length;
    return applies && isDeterministicPlan(plan) ? { ...plan, groupingSets } : plan;
  },
});

const staleNullability = defineRule({
  name: 'stale-nullability',
  description,
  on: 'filter',
  rewrite(plan) {
    if (plan.input.kind !== 'join' || plan.input.type !== 'left') return plan;
    const before = columnsById(plan.input.right);
    const asBefore = (ref: ColumnRef): Expr =>
      ref.nullable && before.get(ref.id)?.nullable === false ? { ...ref, nullable: false } : ref;
    const condition = transformExpr(plan.condition, (node) => (node.kind === 'column' ? asBefore(node) : node));
    return condition === plan.condition ? plan : filter(plan.input, condition);
  },
});

export const FAULTY_RULES: readonly Rule[] = [
  hoistOutOfCase,
  mergeVolatileCalls,
  aliasOuterJoinKeys,
  mergeRollupKeys,
  notInAsAntiJoin,
  countBug,
  filterBelowLimit,
  filterBelowWindow,
  filterIntoNullSide,
  sortDroppedUnderLimit,
  sortDropped,
  selfEquality,
  distinctIgnored,
  callsBeforeGuards,
  rollupLosesGrandTotal,
  staleNullability,
];
