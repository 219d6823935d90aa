import type { PlanNode } from '../../../src/explain/tree.js';
import { memoize } from '../../../src/plan/collections.js';
import { identityOf, inputsOf, isCrossProduct, operatorsOfKind, sourceOf, textOf } from '../operators.js';
import { pairUp } from '../pairing.js';
import { plural, someOf } from '../wording.js';
import type { Change } from './change.js';

/** What an operator's rows come from, left to right. */
const sourcesOf: (node: PlanNode) => readonly string[] = memoize((node: PlanNode) =>
  sourceOf(node) ? [sourceOf(node)] : inputsOf(node).flatMap(sourcesOf),
);

const unordered = (sources: readonly string[]): string => sources.toSorted().join();
const sidesOf = (join: PlanNode): string =>
  inputsOf(join)
    .map((side) => unordered(sourcesOf(side)))
    .join(' | ');

function nameOf(join: PlanNode): string {
  const sides = inputsOf(join)
    .map((side) => someOf([...new Set(sourcesOf(side))], 2))
    .filter(Boolean);
  return sides.length < 2 ? '' : ` of ${sides[0]} with ${sides[1]}`;
}

function crossProductChanges(before: readonly PlanNode[], after: readonly PlanNode[]): Change[] {
  const { added, removed } = pairUp(before.filter(isCrossProduct), after.filter(isCrossProduct), sidesOf);
  const growth = added.length - removed.length;
  const example = (growth > 0 ? added : removed).at(-1);
  if (growth === 0 || !example) return [];
  const name = nameOf(example);
  const which = Math.abs(growth) === 1 || !name ? name : `, such as that${name}`;
  return growth > 0
    ? [{ pattern: 'new cross product', text: plural(growth, 'new cross product') + which }]
    : [{ pattern: 'cross product removed', text: `${plural(-growth, 'cross product')} removed${which}` }];
}

function changesInJoin(before: PlanNode, after: PlanNode): Change[] {
  if (isCrossProduct(before) !== isCrossProduct(after)) return [];
  const changes: Change[] = [];
  if (before.operator !== after.operator) {
    const text = `${before.operator} → ${after.operator} for the join${nameOf(after)}`;
    changes.push({ pattern: 'join method changed', text });
  }
  const [was, is] = [textOf(before, 'type'), textOf(after, 'type')];
  if (was !== is) changes.push({ pattern: 'join type changed', text: `${was} join → ${is} join${nameOf(after)}` });
  return changes;
}

function orderChanges(removed: readonly PlanNode[], added: readonly PlanNode[]): Change[] {
  // Joins of the same tables, grouped or ordered in another way. Parents come first, so the first is the widest.
  const [widest] = pairUp(removed, added, (join) => unordered(sourcesOf(join))).pairs;
  if (!widest) return [];
  const [was, is] = [sourcesOf(widest[0]), sourcesOf(widest[1])];
  const place = was.findIndex((source, index) => source !== is[index]);
  const how = place < 0 ? '' : `: ${is[place]} now comes before ${was[place]}`;
  return [{ pattern: 'join order changed', text: `join order changed${how}` }];
}

export function joinChanges(before: PlanNode, after: PlanNode): Change[] {
  const [was, is] = [operatorsOfKind(before, 'join'), operatorsOfKind(after, 'join')];
  const { pairs, removed, added } = pairUp(was, is, (join) => sidesOf(join) + identityOf(join), sidesOf);
  const methodOf = (join: PlanNode): string => join.operator;
  const swapped = pairUp(
    removed,
    added,
    (join) => unordered(sourcesOf(join)) + methodOf(join),
    (join) => unordered(sourcesOf(join)),
  );
  const growth = is.length - was.length;
  const counted = `${plural(Math.abs(growth), 'join')} ${growth > 0 ? 'added' : 'removed'}`;
  return [
    ...crossProductChanges(was, is),
    ...orderChanges(removed, added),
    ...pairs.flatMap((pair) => changesInJoin(...pair)),
    ...swapped.pairs
      .flatMap((pair) => changesInJoin(...pair))
      .filter(({ pattern }) => pattern === 'join method changed'),
    ...(growth === 0 ? [] : [{ pattern: 'operators added or removed', text: counted } as const]),
  ];
}
