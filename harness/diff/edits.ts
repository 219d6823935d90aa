// Names the edits in a plan in words that fit any plan with the same edit.
import type { PlanNode } from '../../src/base/tree.js';
import { pairUp } from '../drift/pairing.js';
import { nodesOf, valuesOf } from '../model/plan-tree/nodes.js';
import { shorten } from '../model/wording.js';

export interface Edit {
  /** Such as `cast() removed` or `Filter filter changed`. */
  readonly words: string;
  /** With the names or values, such as `bigint → int`. It is used where several plans share it. */
  readonly exactly?: string;
}

const TOKEN = /'[^']*'|"[^"]*"|[\p{L}_$][\p{L}\p{N}_$]*\(?|#?\d[\d.]*|[<>=!]+|[+*/%]/gu;

/** What one list has more often than the other, each once. */
function surplus(before: readonly string[], after: readonly string[]): [lost: string[], gained: string[]] {
  const balance = new Map<string, number>();
  for (const item of before) balance.set(item, (balance.get(item) ?? 0) + 1);
  for (const item of after) balance.set(item, (balance.get(item) ?? 0) - 1);
  const [lost, gained]: [string[], string[]] = [[], []];
  for (const [item, count] of balance) if (count !== 0) (count > 0 ? lost : gained).push(item);
  return [lost, gained];
}

const tokensIn = (texts: readonly string[]): string[] => texts.join('\n').match(TOKEN) ?? [];
const isCall = (token: string): boolean => token.endsWith('(');

/** The edits that lead from some texts to others. `place` says where they stand, and `key` what they are. */
export function editsInTexts(before: readonly string[], after: readonly string[], place: string, key = ''): Edit[] {
  const { removed, added } = pairUp(before, after, String);
  if (removed.length + added.length === 0) return [];
  const [lost, gained] = surplus(tokensIn(removed), tokensIn(added));
  const calls = [
    ...lost.filter(isCall).map((call) => ({ words: `${call}) removed` })),
    ...gained.filter(isCall).map((call) => ({ words: `${call}) added` })),
  ];
  if (calls.length > 0 && calls.length <= 2) return calls;
  const how = added.length === 0 ? 'removed' : removed.length === 0 ? 'added' : 'changed';
  const [was, is] = [lost.sort().join(' '), gained.sort().join(' ')];
  const exactly = was && is ? `${was} → ${is}` : `${key} ${was || is} ${was ? 'removed' : 'added'}`.trim();
  const isSmall = lost.length <= 2 && gained.length <= 2 && was + is !== '';
  return [{ words: `${place} ${how}`, ...(isSmall && { exactly: shorten(exactly, 60) }) }];
}

/** The items of each attribute, over all operators of one name. */
function itemsByPlace(nodes: readonly PlanNode[]): Map<string, string[]> {
  const places = new Map<string, string[]>();
  for (const node of nodes) {
    for (const key of Object.keys(node.attributes)) {
      const place = `${key} of ${node.operator}`;
      const items = places.get(place) ?? [];
      places.set(place, items);
      for (const item of valuesOf(node, key)) items.push(item);
    }
  }
  return places;
}

/** `pattern` is the analysis's name for the change, which says more of operators that only moved. */
export function editsBetween(before: PlanNode, after: PlanNode, pattern: string): Edit[] {
  const [was, is] = [nodesOf(before), nodesOf(after)];
  const namesOf = (nodes: readonly PlanNode[]): string[] => nodes.map(({ operator }) => operator);
  const [lost, gained] = surplus(namesOf(was), namesOf(is));
  if (lost.length + gained.length > 0) {
    const isSwap = lost.length === 1 && gained.length === 1 && was.length === is.length;
    const edits = isSwap
      ? [`${lost.join()} → ${gained.join()}`]
      : [...lost.map((name) => `${name} removed`), ...gained.map((name) => `${name} added`)];
    return edits.map((words) => ({ words }));
  }
  if (namesOf(was).join() !== namesOf(is).join())
    return [{ words: /join|filter|limit/.test(pattern) ? pattern : 'operators moved' }];
  const [old, now] = [itemsByPlace(was), itemsByPlace(is)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((place) =>
    editsInTexts(old.get(place) ?? [], now.get(place) ?? [], place, place.slice(0, place.indexOf(' of '))),
  );
}
