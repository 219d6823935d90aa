import type { PlanNode } from '../../src/explain/tree.js';
import { at } from '../../src/plan/collections.js';
import { nodesOf, valuesOf } from '../policy/plan-facts.js';
import type { Likeness } from './align.js';

/** What an operator does, whatever its engine calls it. */
export type OperatorKind =
  | 'scan'
  | 'reader'
  | 'subquery'
  | 'join'
  | 'filter'
  | 'aggregate'
  | 'window'
  | 'sort'
  | 'limit'
  | 'set operation'
  | 'generator'
  | 'other';

const KINDS_BY_NAME: readonly (readonly [RegExp, OperatorKind])[] = [
  [/^(subquery|sub ?plan|init ?plan)$/i, 'subquery'],
  [/join|nested.?loop|cross.?product|cartesian/i, 'join'],
  [/^filter/i, 'filter'],
  [/window/i, 'window'],
  [/aggregate|group|distinct|^unique/i, 'aggregate'],
  [/sort|order|top.?n/i, 'sort'],
  [/limit/i, 'limit'],
  [/union|intersect|except|append|setop/i, 'set operation'],
  [/generate|unnest|projectset/i, 'generator'],
];

export function kindOf({ operator, attributes }: PlanNode): OperatorKind {
  if ('reads' in attributes) return 'reader';
  if ('table' in attributes) return 'scan';
  return KINDS_BY_NAME.find(([name]) => name.test(operator))?.[1] ?? 'other';
}

export const textOf = (node: PlanNode, key: string): string => valuesOf(node, key).join(', ');

export const isCrossProduct = (node: PlanNode): boolean =>
  kindOf(node) === 'join' && /cross|cartesian/i.test(textOf(node, 'type') || node.operator);

/** The root of a plan that an expression runs. PostgreSQL has no operator for that, and marks the root instead. */
export const isSubquery = (node: PlanNode): boolean => kindOf(node) === 'subquery' || 'subplan' in node.attributes;

/** The children whose rows flow into an operator. */
export const inputsOf = (node: PlanNode): PlanNode[] => node.children.filter((child) => !isSubquery(child));

/** The table or shared subplan that a leaf reads. */
export const sourceOf = (node: PlanNode): string => textOf(node, 'table') || textOf(node, 'reads');

/** An operator without its inputs and estimates, as one text. */
export const identityOf = (node: PlanNode): string => JSON.stringify([node.operator, node.attributes]);

export const operatorsOfKind = (root: PlanNode, kind: OperatorKind): PlanNode[] =>
  nodesOf(root).filter((node) => kindOf(node) === kind);

/** The roots of the shared subplans, by name. */
export function definitionsIn(root: PlanNode): Map<string, PlanNode> {
  const definitions = nodesOf(root).filter((node) => 'defines' in node.attributes);
  return new Map(definitions.map((node) => [textOf(node, 'defines'), node]));
}

/** Whether two plans are the same but for their estimates. */
export const sameShape = (a: PlanNode, b: PlanNode): boolean =>
  identityOf(a) === identityOf(b) &&
  a.children.length === b.children.length &&
  a.children.every((child, index) => sameShape(child, at(b.children, index)));

export const OPERATOR_LIKENESS: Likeness<PlanNode> = {
  kind: (node) => node.operator + sourceOf(node),
  isMobile: (node) => kindOf(node) === 'filter',
};
