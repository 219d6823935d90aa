import { shortName } from './session.js';

/** A node of EXPLAIN (FORMAT JSON). */
export interface ExplainNode {
  readonly 'Node Type': string;
  readonly Plans?: readonly ExplainNode[];
  readonly [property: string]: unknown;
}

/** A rule may turn a statement into several, or into none. */
export function parseExplain(json: string): ExplainNode {
  const plans = (JSON.parse(json) as { readonly Plan?: ExplainNode }[]).flatMap(({ Plan }) => Plan ?? []);
  return plans.length === 1 && plans[0] ? plans[0] : { 'Node Type': 'Rules', Plans: plans };
}

/** Parents first. */
export function explainNodes(root: ExplainNode, found: ExplainNode[] = []): ExplainNode[] {
  found.push(root);
  for (const child of root.Plans ?? []) explainNodes(child, found);
  return found;
}

/** The children whose rows flow into a node, as against the plans that its expressions run. */
export const explainInputs = (node: ExplainNode): ExplainNode[] =>
  (node.Plans ?? []).filter((child) => !('Subplan Name' in child));

export function textOf(node: ExplainNode, property: string): string | undefined {
  const value = node[property];
  return typeof value === 'string' ? value : undefined;
}

export function numberOf(node: ExplainNode, property: string): number {
  const value = node[property];
  return typeof value === 'number' ? value : 0;
}

/** The texts under these properties, whether each holds one or a list. */
export function textsOf(node: ExplainNode, ...properties: string[]): string[] {
  const texts: string[] = [];
  for (const property of properties) {
    const value = node[property];
    if (typeof value === 'string') texts.push(value);
    else if (Array.isArray(value)) for (const item of value) if (typeof item === 'string') texts.push(item);
  }
  return texts;
}

/** The names that EXPLAIN's text form gives, by node type and strategy. */
const OPERATORS: Readonly<Record<string, string>> = {
  'Aggregate Sorted': 'GroupAggregate',
  'Aggregate Hashed': 'HashAggregate',
  'Aggregate Mixed': 'MixedAggregate',
  'SetOp Hashed': 'HashSetOp',
};

export const isWrite = (node: ExplainNode): boolean => node['Node Type'] === 'ModifyTable';

export function operatorOf(node: ExplainNode): string {
  const name = isWrite(node)
    ? textOf(node, 'Operation')
    : OPERATORS[`${node['Node Type']} ${textOf(node, 'Strategy')}`];
  return name ?? node['Node Type'];
}

/** The table that a node reads or writes. */
export function tableOf(node: ExplainNode): string | undefined {
  const relation = textOf(node, 'Relation Name');
  return relation && shortName(textOf(node, 'Schema') ?? 'public', relation);
}

/** EXPLAIN numbers an alias that it has used already. */
export const unnumbered = (alias: string): string => alias.replace(/_\d+$/, '');
