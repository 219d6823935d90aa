import { uniqueBy } from '../base/collections.js';
import { Estimator } from '../optimizer/estimates/estimator.js';
import { defineRule } from '../optimizer/rule.js';
import { holdsOperator } from '../plan/contents.js';
import type { Expr } from '../plan/expressions.js';
import type { Id } from '../plan/ids.js';
import { passThrough, project } from '../plan/make-plan.js';
import type { Join, Plan, Query } from '../plan/operators.js';
import { columnsRead } from '../plan/references.js';
import { schemaOf } from '../plan/schema.js';
import { inputsOf } from '../plan/walk-plan.js';
import { mapSubplans, mapTrees } from '../plan/walk-query.js';
import { needsItsGuards } from './analysis/terms.js';
import { buildJoins } from './reorder-joins/build-joins.js';
import { cheapestOrder } from './reorder-joins/cheapest-order.js';
import { chooseOrder, type RelationsRead, type Shape } from './reorder-joins/choose-order.js';
import { linksOf } from './reorder-joins/links.js';
import { Reach, regionOf, type Region } from './reorder-joins/region.js';

/**
 * Inner joins commute and associate, so each tree of them is rebuilt. With statistics the order is the cheapest, and left,
 * semi and anti joins move too. Without, a cost would rest on guesses, so the order follows the conditions and the keys,
 * and ties stay as written. Only the joins' own conditions count: bringing a WHERE clause to them is `push-filters`' work.
 */
export const reorderJoins = defineRule({
  name: 'reorder-joins',
  description: 'Orders inner joins by their estimated cost, and hashes the smaller input of each.',
  on: 'query',
  rewrite(query, { statistics }) {
    if (!statistics) return reorderQuery(query, bySchema);
    const estimator = new Estimator(query.shared, statistics);
    return reorderQuery(query, {
      reach: new Reach(true),
      choose: (region, terms, read) => cheapestOrder(region, linksOf(region, terms, read, estimator), estimator),
    });
  },
});

interface Strategy {
  readonly reach: Reach;
  /** The region's own shape, to leave it as it is. */
  readonly choose: (region: Region, terms: readonly Expr[], read: RelationsRead) => Shape;
}

const bySchema: Strategy = {
  reach: new Reach(false),
  choose: ({ relations }, terms, read) => chooseOrder(relations, terms, read),
};

function reorderQuery(query: Query, strategy: Strategy): Query {
  const { reach } = strategy;
  const reorderAll = (plan: Plan): Plan => {
    if (!holdsOperator(plan, 'join')) return plan;
    return reach.starts(plan) ? reorder(reorderBelowRegion(plan), strategy) : mapSubplans(plan, reorderAll);
  };
  const reorderBelowRegion = <Node extends Plan>(plan: Node): Node => {
    const inputs = plan.kind === 'join' && plan.type !== 'inner' ? [plan.left] : inputsOf(plan);
    return mapSubplans(plan, (below) =>
      inputs.includes(below) && reach.extends(below) ? reorderBelowRegion(below) : reorderAll(below),
    ) as Node;
  };
  return mapTrees(query, reorderAll);
}

function reorder(root: Join, { reach, choose }: Strategy): Plan {
  const region = regionOf(root, reach);
  const read = relationsRead(region.relations);
  const movable = region.terms.filter((term) => !needsItsGuards(term));
  const shape = choose(region, movable, read);
  const joined = shape === region.shape ? root : buildJoins(region, shape, read);
  return joined === root ? root : withColumnsOf(root, joined, region);
}

function relationsRead(relations: readonly Plan[]): RelationsRead {
  const owners = new Map<Id, number>();
  relations.forEach((relation, position) => {
    for (const { id } of schemaOf(relation)) owners.set(id, position);
  });
  return (expr) => {
    const ids = expr.kind === 'column' ? [expr.id] : [...columnsRead(expr)];
    return [...new Set(ids.flatMap((id) => owners.get(id) ?? []))];
  };
}

function withColumnsOf(root: Join, joined: Plan, { aliases }: Region): Plan {
  if (aliases.size === 0 && joined.kind === 'join') return { ...joined, output: root.output };
  const items = uniqueBy(schemaOf(root), (column) => column.id)
    .map(passThrough)
    .map((item) => ({ ...item, expr: aliases.get(item.id) ?? item.expr }));
  return project(joined, items);
}
