import { isOtherMajor } from '../golden/across-versions.js';
import type { Golden } from '../model/golden.js';
import { nodesOf, textOf } from '../model/plan-tree/nodes.js';
import { originOf, type Origin } from './provenance.js';
import type { Circumstances } from './severity.js';
import type { Sizes } from '../analysis/sizing.js';

export const differs = (was?: string, is?: string): boolean => was !== undefined && is !== undefined && was !== is;

/** Whether some table that both plans read changed its size by more than this share. Undefined when that is not known. */
function isResized({ sizes: was }: Origin, { sizes: is }: Origin, share: number): boolean | undefined {
  return was && is && [...was].some(([table, rows]) => Math.abs((is.get(table) ?? rows) - rows) > share * rows);
}

/** Such a digest covers the tables that the query names, and their columns, so it also moves when those do. */
export function dataChanged(before: Origin, after: Origin, part: 'data' | 'statistics' = 'data'): boolean {
  if (!differs(before[part], after[part])) return false;
  if (!differs(before.schema, after.schema)) return true;
  return isResized(before, after, 0) ?? !differs(before.query, after.query);
}

function whyCountsDiffer(expected: Golden, actual: Golden, otherData: boolean): string | undefined {
  if (!expected.counts && !actual.counts) return undefined;
  if (!actual.counts) return 'the golden has counts, and there are none now to compare with them';
  if (!expected.counts) return 'the golden has no counts to compare with';
  if (expected.provenance.counts || actual.provenance.counts) return 'the stored counts are those of an earlier plan';
  return otherData ? 'the counts come from different data, so they do not compare' : undefined;
}

const tablesIn = ({ plan }: Golden): Set<string> => new Set(nodesOf(plan).map((node) => textOf(node, 'table')));

const partitionsIn = ({ plan }: Golden): string[] =>
  nodesOf(plan).flatMap((node) => ('part-of' in node.attributes ? textOf(node, 'table') : []));

/** What the provenance of two goldens says may be compared. `cause` is the likeliest cause of their drift. */
export function circumstancesOf(expected: Golden, actual: Golden, cause: string, tolerance: number): Circumstances {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const otherData = dataChanged(before, after);
  const otherSizes = otherData || dataChanged(before, after, 'statistics');
  const otherSchema = differs(before.schema, after.schema) && !differs(before.query, after.query);
  // On the same data, each golden knows the sizes of the tables that only the other reads.
  const known = (own?: Sizes, other?: Sizes): Sizes | undefined =>
    own && (otherSizes || !other) ? own : other && new Map([...other, ...(own ?? [])]);
  const [old, now] = [tablesIn(expected), tablesIn(actual)];
  const has = ({ objects }: Origin, read: Set<string>, table: string): boolean =>
    read.has(table) || objects?.has(`table ${table}`) === true;
  const isInBoth = (table: string): boolean => has(before, old, table) && has(after, now, table);
  const hasNewPartitions = otherSchema && [expected, actual].flatMap(partitionsIn).some((table) => !isInBoth(table));
  return {
    tolerance,
    edited: differs(before.query, after.query),
    otherInput: ['query', 'schema', 'data'].includes(cause),
    countsDiffer: whyCountsDiffer(expected, actual, otherData),
    resized:
      (otherSizes && (isResized(before, after, tolerance) ?? !otherSchema)) ||
      (hasNewPartitions && [...old].every((table) => now.has(table))),
    isAssumed: before.assumed !== undefined || after.assumed !== undefined,
    upgraded: isOtherMajor(expected, actual),
    sizes: [known(before.sizes, after.sizes), known(after.sizes, before.sizes)],
    ...(otherSchema && { isInBoth }),
  };
}
