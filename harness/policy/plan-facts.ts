import type { PlanNode } from '../../src/explain/tree.js';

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

export const valuesOf = (node: PlanNode, key: string): readonly string[] => [node.attributes[key] ?? []].flat();

export const isScan = (node: PlanNode): boolean => 'table' in node.attributes;

/** Whether `written` names `actual`, in any case. Either may leave out the schema. */
export function namesMatch(written: string, actual: string): boolean {
  const [a, b] = [written.toLowerCase(), actual.toLowerCase()];
  return a === b || b.endsWith(`.${a}`) || a === `public.${b}` || a === `main.${b}` || a === `default.${b}`;
}

/** A scan of a partition also reads the tables that it is part of. */
export const scansTable = (scan: PlanNode, table: string): boolean =>
  [...valuesOf(scan, 'table'), ...valuesOf(scan, 'part-of')].some((actual) => namesMatch(table, actual));

/** The indexes through which a scan finds its rows. A bitmap scan names them in operators below it. */
export function indexesOf(scan: PlanNode): string[] {
  return [...valuesOf(scan, 'index'), ...scan.children.filter((child) => !isScan(child)).flatMap(indexesOf)];
}

/** The scans that feed an operator, through shared subplans too. A scan feeds only itself. */
export function scansFeeding(node: PlanNode, root: PlanNode): PlanNode[] {
  if (isScan(node)) return [node];
  const below = new Set(nodesOf(node));
  const definitions = nodesOf(root).filter((other) => 'defines' in other.attributes);
  for (const reader of below) {
    const read = valuesOf(reader, 'reads');
    for (const definition of definitions) {
      if (below.has(definition) || !valuesOf(definition, 'defines').some((name) => read.includes(name))) continue;
      for (const inner of nodesOf(definition)) below.add(inner);
    }
  }
  return [...below].filter(isScan);
}

/** `Seq Scan`, `SEQ_SCAN` and `seq-scan` are one name. */
export const operatorKey = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

export function isOperator(node: PlanNode, name: string): boolean {
  const actual = operatorKey(node.operator);
  switch (operatorKey(name)) {
    case 'sequentialscan':
    case 'seqscan':
      return isScan(node) && !actual.startsWith('tid') && indexesOf(node).length === 0;
    case 'crossproduct':
    case 'crossjoin':
      return node.attributes['type'] === 'cross';
    case actual:
      return true;
    default:
      return false;
  }
}
