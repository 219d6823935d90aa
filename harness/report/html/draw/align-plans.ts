import type { PlanNode } from '../../../../src/base/tree.js';
import { align, OPERATOR_LIKENESS, type Aligned, type Placed as PlacedNode } from '../../../drift/align.js';
import { printNode } from '../../../golden/tree-text.js';
import { identityOf, sameShape } from '../../../model/plan-tree/nodes.js';
import { actualRowsIn } from '../../actual-rows.js';
import type { PlannedSide } from '../page-data.js';
import { movesBetween } from './moves.js';
import { workIn } from './work.js';

export interface Placed extends PlacedNode {
  /** How many it produced, where that was counted. */
  readonly rows?: number;
  /** Of the plan's work, where that is notable. */
  readonly share?: number;
}

/** One row of the two plans. What moved has a row where it was, and another where it is. */
export interface Row {
  readonly mark: Aligned<Placed>['mark'] | 'moved';
  readonly before?: Placed;
  readonly after?: Placed;
  /** From 1. The operators that moved together have one number, in both places. */
  readonly move?: number;
}

export function placedIn(side: PlannedSide): Placed[] {
  const [rows, { shares }] = [actualRowsIn(side.plan, side.counts?.operatorRows), workIn(side)];
  const visit = (node: PlanNode, depth: number): Placed[] => [
    { node, depth, rows: rows.get(node), share: shares.get(node) },
    ...node.children.flatMap((child) => visit(child, depth + 1)),
  ];
  return visit(side.plan, 0);
}

function withMoves(rows: readonly Aligned<Placed>[]): Row[] {
  const removed = rows.flatMap((row) => (row.mark === 'removed' ? [row.before.node] : []));
  const added = rows.flatMap((row) => (row.mark === 'added' ? [row.after.node] : []));
  const moves = movesBetween(removed, added);
  const [oldNumbers, newNumbers] = [new Map<PlanNode, number>(), new Map<PlanNode, number>()];
  let count = 0;
  for (const was of removed) {
    const is = moves.get(was);
    if (!is) continue;
    const number = oldNumbers.get(was) ?? ++count;
    oldNumbers.set(was, number);
    newNumbers.set(is, number);
    for (const child of was.children)
      if (is.children.some((now) => now === moves.get(child))) oldNumbers.set(child, number);
  }
  return rows.map((row) => {
    const move = row.mark === 'added' ? newNumbers.get(row.after.node) : oldNumbers.get(row.before.node);
    return move === undefined ? row : { ...row, mark: 'moved', move };
  });
}

/** Estimates count only when nothing else differs, as one changed operator moves all of those above it. */
export function alignPlans(before: PlannedSide, after: PlannedSide): Row[] {
  const identity = sameShape(before.plan, after.plan) ? printNode : identityOf;
  const [was, is] = [placedIn(before), placedIn(after)];
  const rows = align(was, is, ({ node }) => identity(node), OPERATOR_LIKENESS);
  if (rows.some(({ mark }) => mark !== 'same')) return identity === identityOf ? withMoves(rows) : rows;
  // The same operators in the same order may still hang under other parents.
  return withMoves(align(was, is, ({ node, depth }) => depth + identity(node)));
}
