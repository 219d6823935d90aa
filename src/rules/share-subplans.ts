import { defineRule } from '../optimizer/rule.js';
import { mapSame } from '../plan/collections.js';
import type { Plan, Query } from '../plan/operators.js';
import { readerCounts } from '../plan/references.js';
import { shareTwins } from './sharing/twins.js';
import { isWorthSharing } from './sharing/worth-sharing.js';

const HEADER = {
  name: 'share-subplans',
  description: 'Computes once a CTE that is read several times, and a subplan that is written several times.',
  state: 'opt-in',
  on: 'query',
} as const;

/** Reading a stored table back costs as much as scanning it. */
const isRepeatedWork = (plan: Plan): boolean => plan.kind !== 'scan' && isWorthSharing(plan);

function pinRereadDefinitions(query: Query): Query {
  if (query.shared.length === 0) return query;
  const readers = readerCounts(query);
  const shared = mapSame(query.shared, (definition) => {
    const isReread = (readers.get(definition.id) ?? 0) > 1;
    return isReread && !definition.pinned && isWorthSharing(definition.plan)
      ? { ...definition, pinned: true }
      : definition;
  });
  return shared === query.shared ? query : { ...query, shared };
}

/**
 * Runs before CTEs are inlined, and before readers' filters and pruning make twins differ. Equal structure means equal
 * rows only for deterministic plans. A bare join is left for later: its readers' filters may still shrink its inputs.
 */
export const shareSubplans = defineRule({
  ...HEADER,
  rewrite: (query, { ids }) =>
    pinRereadDefinitions(shareTwins(query, (plan) => plan.kind !== 'join' && isRepeatedWork(plan), ids)),
});

/** The same rule's second turn, once the plan has settled: it finds the twins that optimizing has made or left. */
export const shareSettledSubplans = defineRule({
  ...HEADER,
  rewrite: (query, { ids }) => shareTwins(query, isRepeatedWork, ids),
});
