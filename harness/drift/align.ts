import { diffArrays } from 'diff';
import { at, groupBy } from '../../src/base/collections.js';
import type { PlanNode } from '../../src/base/tree.js';
import { kindOf } from '../analysis/operator.js';
import { sourceOf } from '../model/plan-tree/nodes.js';
import { pairUp } from './pairing.js';

/** One row of a side-by-side view. */
export type Aligned<T> =
  | { readonly mark: 'same' | 'changed'; readonly before: T; readonly after: T }
  | { readonly mark: 'removed'; readonly before: T; readonly after?: undefined }
  | { readonly mark: 'added'; readonly before?: undefined; readonly after: T };

/** The shortest diff takes quadratic time. Past this many edits, all between the common ends counts as replaced. */
const MOST_EDITS = 1500;

/** Each item that waits costs two edits. */
const MOST_WAITING = 200;

interface Run {
  readonly count: number;
  readonly added?: boolean;
  readonly removed?: boolean;
}

function runsOf(before: string[], after: string[]): Run[] {
  const shortest = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (shortest) return shortest;
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    { count: head },
    { count: before.length - head - tail, removed: true },
    { count: after.length - head - tail, added: true },
    { count: tail },
  ];
}

function alignBy<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): Aligned<T>[] {
  const rows: Aligned<T>[] = [];
  let left = 0;
  let right = 0;
  for (const run of runsOf(before.map(keyOf), after.map(keyOf))) {
    for (let taken = 0; taken < run.count; taken++) {
      if (run.removed) rows.push({ mark: 'removed', before: at(before, left++) });
      else if (run.added) rows.push({ mark: 'added', after: at(after, right++) });
      else rows.push({ mark: 'same', before: at(before, left++), after: at(after, right++) });
    }
  }
  return rows;
}

const beforeOf = <T>(rows: readonly Aligned<T>[]): T[] =>
  rows.flatMap((row) => (row.mark === 'added' ? [] : [row.before]));

const afterOf = <T>(rows: readonly Aligned<T>[]): T[] =>
  rows.flatMap((row) => (row.mark === 'removed' ? [] : [row.after]));

/** Splits rows into the longest runs that are all `same`, or all something else. */
export function stretchesOf<Row extends { readonly mark: string }>(rows: readonly Row[]): Row[][] {
  const stretches: Row[][] = [];
  for (const row of rows) {
    const last = stretches.at(-1);
    if (last && (at(last, 0).mark === 'same') === (row.mark === 'same')) last.push(row);
    else stretches.push([row]);
  }
  return stretches;
}

export interface Likeness<T> {
  /** Items of one kind in the same place count as changed, unless they turn up unchanged somewhere else. */
  readonly kind: (item: T) => string;
  /** Whether this is the one that moved, when it has swapped places with others: a filter, and not the join. */
  readonly isMobile: (item: T) => boolean;
  /** For the lines of a plan: how deep one stands, and whether it is the root of a shared subplan. */
  readonly depth: (item: T) => number;
  readonly defines: (item: T) => boolean;
}

function inSharedSubplans<T>(items: readonly T[], { depth, defines }: Likeness<T>): T[] {
  let root = Infinity;
  return items.filter((item) => {
    if (depth(item) <= root) root = defines(item) ? depth(item) : Infinity;
    return root !== Infinity;
  });
}

/** Lines up two sequences. Items with the same text match. */
export function align<T>(
  before: readonly T[],
  after: readonly T[],
  textOf: (item: T) => string,
  likeness?: Likeness<T>,
): Aligned<T>[] {
  if (!likeness) return alignBy(before, after, textOf);
  // Shared subplans print first. If one matched its inlined copy, the operators between the two would seem to have moved.
  const shared = new Set([before, after].flatMap((items) => inSharedSubplans(items, likeness)));
  const apart = (keyOf: (item: T) => string) => (item: T) => `${Number(shared.has(item))}${keyOf(item)}`;
  const [identity, kind] = [apart(textOf), apart(likeness.kind)];
  // A mobile item that no other resembles can only have moved or stayed, so it waits until the rest is lined up.
  const copies = groupBy([...before, ...after].filter(likeness.isMobile), identity);
  const waits = (item: T): boolean => copies.get(identity(item))?.length === 2 && copies.size <= MOST_WAITING;
  let unique = 0;
  const rows = alignBy(before, after, (item) => (waits(item) ? `\0${unique++}` : identity(item)));
  const unmatched = rows.filter((row) => row.mark !== 'same');
  const unchanged = new Set(pairUp(beforeOf(unmatched), afterOf(unmatched), identity).pairs.flat());
  const keyOf = (item: T): string => (unchanged.has(item) ? identity(item) : kind(item));
  const marked = (row: Aligned<T>): Aligned<T> =>
    row.mark === 'same' && identity(row.before) !== identity(row.after) ? { ...row, mark: 'changed' } : row;
  return stretchesOf(rows).flatMap((stretch) =>
    at(stretch, 0).mark === 'same' ? stretch : alignBy(beforeOf(stretch), afterOf(stretch), keyOf).map(marked),
  );
}

/** An operator in a plan that is listed parents first. */
export interface Placed {
  readonly node: PlanNode;
  readonly depth: number;
}

export const OPERATOR_LIKENESS: Likeness<Placed> = {
  kind: ({ node }) => node.operator + sourceOf(node),
  isMobile: ({ node }) => kindOf(node) === 'filter',
  depth: ({ depth }) => depth,
  defines: ({ node }) => 'defines' in node.attributes,
};
