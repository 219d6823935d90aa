/** A node of EXPLAIN (FORMAT JSON). */
export interface ExplainNode {
  readonly 'Node Type': string;
  readonly Plans?: readonly ExplainNode[];
  readonly [property: string]: unknown;
}

export function parseExplain(json: string): ExplainNode {
  const [{ Plan }] = JSON.parse(json) as [{ Plan: ExplainNode }];
  return Plan;
}

export const explainNodes = (node: ExplainNode): ExplainNode[] => [node, ...(node.Plans ?? []).flatMap(explainNodes)];

export function textOf(node: ExplainNode, property: string): string | undefined {
  const value = node[property];
  return typeof value === 'string' ? value : undefined;
}

export function numberOf(node: ExplainNode, property: string): number {
  const value = node[property];
  return typeof value === 'number' ? value : 0;
}

/** The texts under these properties, whether each holds one or a list. */
export const textsOf = (node: ExplainNode, ...properties: string[]): string[] =>
  properties.flatMap((property) => node[property]).filter((value) => typeof value === 'string');
