import { at, memoize } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';

/** The node and everything below it, parents first. */
export function nodesOf(root: PlanNode): PlanNode[] {
  const nodes: PlanNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    for (const child of node.children.toReversed()) pending.push(child);
  }
  return nodes;
}

const NONE: readonly string[] = [];

export function valuesOf(node: PlanNode, key: string): readonly string[] {
  const value = node.attributes[key] ?? NONE;
  return typeof value === 'string' ? [value] : value;
}

export function textOf(node: PlanNode, key: string): string {
  const value = node.attributes[key] ?? '';
  return typeof value === 'string' ? value : value.join(', ');
}

/** The table or shared subplan that a leaf reads. */
export const sourceOf = (node: PlanNode): string => textOf(node, 'table') || textOf(node, 'reads');

/** An operator without its inputs and estimates, as one text. */
export const identityOf = memoize((node: PlanNode): string => JSON.stringify([node.operator, node.attributes]));

/** Whether two plans are the same but for their estimates. */
export const sameShape = (a: PlanNode, b: PlanNode): boolean =>
  identityOf(a) === identityOf(b) &&
  a.children.length === b.children.length &&
  a.children.every((child, index) => sameShape(child, at(b.children, index)));

/** The same plan with each attribute's text changed, parents first. */
export function mapTexts(node: PlanNode, change: (text: string, key: string, node: PlanNode) => string): PlanNode {
  const attributes = Object.entries(node.attributes).map(([key, value]): [string, Attribute] => [
    key,
    typeof value === 'string' ? change(value, key, node) : value.map((item) => change(item, key, node)),
  ]);
  return {
    ...node,
    attributes: Object.fromEntries(attributes),
    children: node.children.map((child) => mapTexts(child, change)),
  };
}

export const withoutEstimates = ({ operator, attributes, children }: PlanNode): PlanNode => ({
  operator,
  attributes,
  children: children.map(withoutEstimates),
});

/** The roots of the shared subplans, by name. */
export function definitionsIn(root: PlanNode): Map<string, PlanNode> {
  const definitions = nodesOf(root).filter((node) => 'defines' in node.attributes);
  return new Map(definitions.map((node) => [textOf(node, 'defines'), node]));
}

/** Whether `written` names `actual`, in any case. Either may leave out the schema. */
export function namesMatch(written: string, actual: string): boolean {
  const [a, b] = [written.toLowerCase(), actual.toLowerCase()];
  return a === b || b.endsWith(`.${a}`) || a === `public.${b}` || a === `main.${b}` || a === `default.${b}`;
}
