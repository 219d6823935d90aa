import type { PlanNode } from '../../src/base/tree.js';
import { align } from '../drift/align.js';
import { outsideLiterals } from '../engines/common/plan-text.js';
import { identityOf, mapTexts, nodesOf } from '../model/plan-tree/nodes.js';

const NUMBER = /\d+(?=\D*$)/;

/**
 * The old plan with the ids that the new one has in the same operators. One id more or less renumbers all that follow,
 * which would make every operator differ. The mapping is one to one.
 */
export function withIdsOf(after: PlanNode, before: PlanNode, ids: RegExp): PlanNode {
  const idsIn = (node: PlanNode): string[] => identityOf(node).match(ids) ?? [];
  const old = nodesOf(before).flatMap(idsIn);
  if (old.length === 0) return before;
  const [renamed, taken] = [new Map<string, string>(), new Set<string>()];
  const rename = (from: string, to: string | undefined): void => {
    if (to === undefined || renamed.has(from) || taken.has(to)) return;
    renamed.set(from, to);
    taken.add(to);
  };
  const masked = (node: PlanNode): string => identityOf(node).replace(ids, (id) => id.replace(NUMBER, ''));
  for (const row of align(nodesOf(before), nodesOf(after), masked)) {
    const now = row.mark === 'same' ? idsIn(row.after) : [];
    if (row.mark === 'same') idsIn(row.before).forEach((id, index) => rename(id, now[index]));
  }
  for (const id of old) {
    for (let step = 0; !renamed.has(id); step++)
      rename(
        id,
        id.replace(NUMBER, (number) => String(Number(number) + step)),
      );
  }
  return mapTexts(before, (text) => outsideLiterals(text, (part) => part.replace(ids, (id) => renamed.get(id) ?? id)));
}
