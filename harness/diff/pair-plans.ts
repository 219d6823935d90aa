import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../src/base/collections.js';
import { pairUp } from '../drift/pairing.js';
import type { StoredPlan } from './read-plans.js';

export interface Pairing {
  readonly pairs: readonly (readonly [before: StoredPlan | undefined, after: StoredPlan])[];
  readonly removed: readonly StoredPlan[];
}

const COMPARED_CHARACTERS = 500;
/** The share of a statement that may be rewritten for it to count as edited, and not as another. */
const MOST_EDITED = 0.25;
/** An edited statement is looked for among this many plans on each side of where it would stand. */
const REACH = 10;

/** From 0 for the same statement. Above 1 it is another. */
function editBetween(before: StoredPlan, after: StoredPlan): number {
  const [was = '', is = ''] = [before, after].map(({ statement }) => statement.slice(-COMPARED_CHARACTERS));
  return before.title === after.title
    ? distance(was, is) / (MOST_EDITED * Math.max(was.length, is.length, 1))
    : Infinity;
}

const keyOf = ({ title, statement }: StoredPlan): string => `${title}\n${statement}`;

function likeliest(plan: StoredPlan, candidates: readonly StoredPlan[]): StoredPlan | undefined {
  const edits = candidates.map((old) => editBetween(old, plan));
  const least = Math.min(...edits);
  return least <= 1 ? candidates[edits.indexOf(least)] : undefined;
}

/** Finds each plan's counterpart in the old file, by the surest sign that is left. */
export function pairPlans(before: readonly StoredPlan[], after: readonly StoredPlan[]): Pairing {
  const [[only], [other]] = [before, after];
  const isBare = ({ lead }: StoredPlan): boolean => lead.length === 0;
  if (
    only &&
    other &&
    before.length + after.length === 2 &&
    (only.title === other.title || isBare(only) || isBare(other))
  )
    return { pairs: [[only, other]], removed: [] };
  const [then, now] = [groupBy(before, keyOf), groupBy(after, keyOf)];
  const { pairs, removed } = pairUp(
    before,
    after,
    // A statement may be explained several times, under other settings. Then their order tells which is which.
    (plan) => (then.get(keyOf(plan))?.length === now.get(keyOf(plan))?.length ? keyOf(plan) : undefined),
    (plan) => `${keyOf(plan)}\n${plan.text}`,
    keyOf,
    ({ title, text }) => `${title}\n${text}`,
    // Calcite's tests have names.
    ({ title }) => (/^test\S* /.test(title) ? title : undefined),
  );
  const found = new Map(pairs.map(([old, plan]) => [plan, old]));
  const places = new Map(before.map((old, index) => [old, index]));
  const left = new Set(removed);
  let place = -1;
  for (const plan of after) {
    const old =
      found.get(plan) ??
      likeliest(
        plan,
        before.slice(Math.max(0, place + 1 - REACH), place + 2 + REACH).filter((near) => left.has(near)),
      );
    place = (old && places.get(old)) ?? place;
    if (old && left.delete(old)) found.set(plan, old);
  }
  return { pairs: after.map((plan) => [found.get(plan), plan]), removed: [...left] };
}
