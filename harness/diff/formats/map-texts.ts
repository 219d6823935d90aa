import type { Attribute, PlanNode } from '../../../src/base/tree.js';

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
