import { groupBy } from '../../src/base/collections.js';
import { PlanlockError } from '../../src/base/errors.js';
import type { StoredCases } from '../suite/cases/steady-ids.js';
import type { GoldenStore } from './golden-store.js';

/** Parsing each golden whole would double the time spent on reading them. */
const QUERY_DIGEST = /^provenance\b.* query=(\w+)/m;

export function storedCasesIn(store: GoldenStore): StoredCases {
  const keys = new Map(store.list().map((key) => [key.id, key]));
  const lineages = [...keys.keys()].flatMap((id) =>
    id.split('/').map((_, depth, parts) => ({ id, ancestor: parts.slice(0, depth + 1).join('/') })),
  );
  const byAncestor = groupBy(lineages, ({ ancestor }) => ancestor);
  return {
    idsFrom: (ancestor) => byAncestor.get(ancestor)?.map(({ id }) => id) ?? [],
    queryOf(id) {
      const key = keys.get(id);
      try {
        return key && QUERY_DIGEST.exec(store.readText(key) ?? '')?.[1];
      } catch (error) {
        // The case that owns the golden reports it.
        if (error instanceof PlanlockError) return undefined;
        throw error;
      }
    },
  };
}
