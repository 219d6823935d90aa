import { groupBy } from '../../../../src/base/collections.js';
import type { PlanNode } from '../../../../src/base/tree.js';
import { definitionsIn, nodesOf, textOf } from '../../../model/plan-tree/nodes.js';
import { kindOf } from '../../../analysis/operator.js';

/** A place on the grid. A column may be a half, for an operator that sits between its inputs. */
export interface Box {
  readonly node: PlanNode;
  readonly column: number;
  readonly row: number;
}

export interface Edge {
  readonly from: Box;
  readonly to: Box;
  /** From a reader to its shared subplan. */
  readonly shared: boolean;
}

export interface Layout {
  readonly boxes: readonly Box[];
  readonly edges: readonly Edge[];
}

/** For each shared subplan, the deepest of its readers. Hung under that one, it is below all of them. */
function homesIn(root: PlanNode, shown: ReadonlySet<PlanNode>): Map<PlanNode, PlanNode> {
  const parents = new Map(nodesOf(root).flatMap((node) => node.children.map((child) => [child, node] as const)));
  const readers = groupBy(
    nodesOf(root)
      .filter((node) => kindOf(node) === 'reader')
      .filter((reader) => shown.has(reader)),
    (reader) => textOf(reader, 'reads'),
  );
  const definitions = new Set([...definitionsIn(root).values()].filter((node) => shown.has(node)));
  const homes = new Map<PlanNode, PlanNode>();
  const depths = new Map([[root, 0]]);
  const depthOf = (node: PlanNode): number => {
    const known = depths.get(node);
    if (known !== undefined) return known;
    // Met again before it is done, the subplan reads itself, and that reader cannot be its home.
    depths.set(node, -Infinity);
    const candidates = definitions.has(node) ? (readers.get(textOf(node, 'defines')) ?? []) : [];
    const [home] = candidates.filter((reader) => depthOf(reader) >= 0).sort((a, b) => depthOf(b) - depthOf(a));
    if (home) homes.set(node, home);
    depths.set(node, depthOf(home ?? parents.get(node) ?? root) + 1);
    return depthOf(node);
  };
  definitions.forEach(depthOf);
  return homes;
}

/** The columns that a subtree takes up in each of its rows, from its root down. */
type Contour = (readonly [left: number, right: number])[];

interface Subtree {
  readonly boxes: Box[];
  readonly contour: Contour;
}

/** Puts each input as far left as the ones before it allow, and the operator over their middle, in column 0. */
function arrange(node: PlanNode, row: number, inputsOf: (node: PlanNode) => readonly PlanNode[]): Subtree {
  const contour: Contour = [];
  const boxes: Box[] = [];
  let offset = 0;
  for (const input of inputsOf(node)) {
    const subtree = arrange(input, row + 1, inputsOf);
    offset = Math.max(0, ...subtree.contour.map(([left], level) => (contour[level]?.[1] ?? -Infinity) + 1 - left));
    for (const box of subtree.boxes) boxes.push({ ...box, column: box.column + offset });
    for (const [level, [left, right]] of subtree.contour.entries()) {
      contour[level] = [contour[level]?.[0] ?? left + offset, right + offset];
    }
  }
  const middle = offset / 2;
  return {
    boxes: [{ node, column: 0, row }, ...boxes.map((box) => ({ ...box, column: box.column - middle }))],
    contour: [[0, 0], ...contour.map(([left, right]) => [left - middle, right - middle] as const)],
  };
}

/** Lays a plan out from the top down, with each shared subplan drawn once, and nothing below what is folded. */
export function layOut(root: PlanNode, folded: ReadonlySet<PlanNode> = new Set()): Layout {
  const inputsOf = (node: PlanNode): readonly PlanNode[] => (folded.has(node) ? [] : node.children);
  const shownFrom = (node: PlanNode): PlanNode[] => [node, ...inputsOf(node).flatMap(shownFrom)];
  const homes = homesIn(root, new Set(shownFrom(root)));
  const hung = new Map([...homes].map(([definition, reader]) => [reader, definition]));
  const childrenOf = (node: PlanNode): PlanNode[] => inputsOf(node).filter((child) => !homes.has(child));
  const arranged = arrange(root, 0, (node) => [...childrenOf(node), ...[hung.get(node) ?? []].flat()]).boxes;
  const leftmost = Math.min(...arranged.map(({ column }) => column));
  const boxes = new Map(arranged.map((box) => [box.node, { ...box, column: box.column - leftmost }]));
  const definitions = definitionsIn(root);
  const edge = (from: Box, target: PlanNode | undefined, shared: boolean): Edge[] => {
    const to = target && boxes.get(target);
    return to ? [{ from, to, shared }] : [];
  };
  const edges = [...boxes.values()].flatMap((box) => [
    ...childrenOf(box.node).flatMap((child) => edge(box, child, false)),
    ...edge(box, definitions.get(textOf(box.node, 'reads')), true),
  ]);
  return { boxes: [...boxes.values()], edges };
}
