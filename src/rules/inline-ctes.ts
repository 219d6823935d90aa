import { defineRule } from '../optimizer/rule.js';
import { holdsOperator, isDeterministicPlan } from '../plan/contents.js';
import { LimitError } from '../plan/errors.js';
import type { Id, IdSource } from '../plan/ids.js';
import { LIMITS } from '../plan/limits.js';
import { refTo } from '../plan/make-expr.js';
import { project } from '../plan/make-plan.js';
import type { Plan, Query, Reference, SharedPlan } from '../plan/operators.js';
import { copyPlan } from '../plan/rename.js';
import { columnOf } from '../plan/schema.js';
import { asResult, mapSubplans, subplansOf, visitPlan } from '../plan/walk-query.js';
import { dependsOnOrder } from './analysis/ordering.js';

/**
 * Gives each reader of a definition its own copy, which the other rules then fit to that reader. That is safe only if
 * all copies must return the same rows. So a volatile definition stays shared, and so does one that is read twice and
 * may break ties, since each copy could break them its own way. A pinned one stays because the user asked for it.
 */
export const inlineCtes = defineRule({
  name: 'inline-ctes',
  description: 'Replaces each reference to a CTE with its definition, and drops the CTEs that nothing reads.',
  on: 'query',
  rewrite: (query, { ids }) => (query.shared.length === 0 ? query : inline(query, ids)),
});

interface Extent {
  readonly operators: number;
  readonly height: number;
}

/** A definition to be inlined, with those that it reads already in place. */
interface Body extends Extent {
  readonly plan: Plan;
  readonly readers: number;
}

type Bodies = ReadonlyMap<Id, Body>;

function inline(query: Query, ids: IdSource): Query {
  const readerCounts = liveReaderCounts(query);
  const bodies = new Map<Id, Body>();
  const shared: SharedPlan[] = [];
  let operators = 0;
  for (const definition of query.shared) {
    const readers = readerCounts.get(definition.id);
    if (!readers) continue;
    const extent = extentOf(definition.plan, bodies);
    refuseIfHuge(operators + extent.operators);
    const plan = expand(definition.plan, bodies, ids);
    // A long chain is cut where it would nest too deeply.
    if (!definition.pinned && extent.height <= LIMITS.nesting && canInline(plan, readers)) {
      bodies.set(definition.id, { ...extent, plan, readers });
    } else {
      shared.push({ ...definition, plan });
      operators += extent.operators;
    }
  }
  if (shared.length === query.shared.length) return query;
  refuseIfHuge(operators + extentOf(query.root, bodies).operators);
  return { shared, root: asResult(expand(query.root, bodies, ids)) };
}

/** A reader inside a definition that nothing reads does not count. */
function liveReaderCounts(query: Query): ReadonlyMap<Id, number> {
  const counts = new Map<Id, number>();
  const count = (plan: Plan): void => {
    if (plan.kind === 'reference') counts.set(plan.shared, (counts.get(plan.shared) ?? 0) + 1);
  };
  visitPlan(query.root, count);
  for (const definition of query.shared.toReversed()) if (counts.has(definition.id)) visitPlan(definition.plan, count);
  return counts;
}

const canInline = (plan: Plan, readers: number): boolean =>
  isDeterministicPlan(plan) && (readers === 1 || !mayBreakTies(plan));

function mayBreakTies(plan: Plan): boolean {
  const calls = plan.kind === 'aggregate' || plan.kind === 'window' ? plan.calls : [];
  return (
    plan.kind === 'limit' || calls.some((call) => dependsOnOrder(call.expr)) || subplansOf(plan).some(mayBreakTies)
  );
}

/** What the plan will measure once it is expanded. */
function extentOf(plan: Plan, bodies: Bodies): Extent {
  const body = plan.kind === 'reference' && bodies.get(plan.shared);
  const below = body ? [body] : subplansOf(plan).map((subplan) => extentOf(subplan, bodies));
  return {
    operators: below.reduce((sum, extent) => sum + extent.operators, 1),
    height: below.reduce((most, extent) => Math.max(most, extent.height + 1), 1),
  };
}

function refuseIfHuge(operators: number): void {
  if (operators <= LIMITS.planOperators) return;
  throw new LimitError(
    `inlining this query's CTEs would give a plan of more than ${LIMITS.planOperators} operators. ` +
      'Declare the CTEs that are read more than once AS MATERIALIZED.',
  );
}

function expand(plan: Plan, bodies: Bodies, ids: IdSource): Plan {
  if (!holdsOperator(plan, 'reference')) return plan;
  if (plan.kind !== 'reference') return mapSubplans(plan, (subplan) => expand(subplan, bodies, ids));
  const body = bodies.get(plan.shared);
  return body ? instantiate(body, plan, ids) : plan;
}

function instantiate(body: Body, reader: Reference, ids: IdSource): Plan {
  const { plan, renamed } = body.readers > 1 ? copyPlan(body.plan, ids) : { plan: body.plan, renamed: (id: Id) => id };
  const items = reader.columns.map(({ id, name, qualifier, source }) => ({
    id,
    name,
    qualifier,
    expr: refTo(columnOf(plan, renamed(source))),
  }));
  return project(plan, items);
}
