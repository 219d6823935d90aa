import { at, groupBy, memoize } from '../../../../src/base/collections.js';
import type { PlanNode } from '../../../../src/base/tree.js';
import { pairUp } from '../../../drift/pairing.js';
import { identityOf, nodesOf } from '../../../model/plan-tree/nodes.js';
import { Numbering } from '../pack.js';

/** Operators of one plan that have no counterpart in the same place of the other, parents first. */
type Unmatched = readonly PlanNode[];

const parentsAmong = (nodes: Unmatched): Map<PlanNode, PlanNode> =>
  new Map(nodes.flatMap((node) => node.children.map((child) => [child, node] as const)));

/** Equal subtrees get equal numbers. */
function shapeNumberer(): (node: PlanNode) => number {
  const shapes = new Numbering<string>();
  const shapeOf: (node: PlanNode) => number = memoize((node: PlanNode) =>
    shapes.of(identityOf(node) + node.children.map(shapeOf).join()),
  );
  return shapeOf;
}

/** For each removed operator that only moved, the added one that it is now. */
export function movesBetween(removed: Unmatched, added: Unmatched): Map<PlanNode, PlanNode> {
  const moves = new Map<PlanNode, PlanNode>();
  const free = new Set([...removed, ...added]);
  const join = (was: PlanNode, is: PlanNode): void => {
    if (!free.has(was) || !free.has(is)) return;
    moves.set(was, is);
    free.delete(was);
    free.delete(is);
  };
  const stillFree = (nodes: Unmatched = []): PlanNode[] => nodes.filter((node) => free.has(node));

  // Whole subtrees, the largest first, so that none loses a leaf to a copy of that leaf elsewhere.
  const shapeOf = shapeNumberer();
  const arrivals = groupBy(added, shapeOf);
  const sizeOf = memoize((node: PlanNode) => nodesOf(node).length);
  for (const root of removed.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const [twin] = free.has(root) ? stillFree(arrivals.get(shapeOf(root))) : [];
    const copies = twin ? nodesOf(twin) : [];
    if (twin) nodesOf(root).forEach((node, index) => join(node, at(copies, index)));
  }

  // Then single operators, such as a filter. A bare name says too little: one Hash is not the other.
  const telling = (node: PlanNode): string | undefined =>
    Object.keys(node.attributes).length > 0 ? identityOf(node) : undefined;
  for (const [was, is] of pairUp(stillFree(removed), stillFree(added), telling).pairs) join(was, is);

  // But it is the same one if what is under it moved along. The loop also visits the pairs that it adds.
  const [oldParents, newParents] = [parentsAmong(removed), parentsAmong(added)];
  for (const [child, twin] of moves) {
    const [was, is] = [oldParents.get(child), newParents.get(twin)];
    if (was && is && identityOf(was) === identityOf(is)) join(was, is);
  }
  return moves;
}
