import { groupBy } from '../../src/base/collections.js';
import { printGoldenBody } from '../golden/print-golden.js';
import { printTree } from '../golden/tree-text.js';
import type { Golden } from '../model/golden.js';
import { sameShape, withoutEstimates } from '../model/plan-tree/nodes.js';
import type { CaseResult } from '../model/report.js';
import { unifiedDiff, type DiffOptions } from './tree-diff.js';

/** The diff of a drift, or of the step that broke an integrity check. */
export function diffOf({ expected, actual, integrity }: CaseResult, options: DiffOptions): string[] {
  if (integrity) {
    const after = printTree(integrity.after);
    const diff = unifiedDiff(integrity.before ? printTree(integrity.before) : [], after, options);
    // A step may change only what a plan does not print, such as nullability.
    return diff.length > 0 ? diff : unifiedDiff([], after, options);
  }
  if (!expected || !actual) return [];
  // One changed operator moves the estimates of all above it, which would fill a short diff.
  const hidesEstimates = options.width !== undefined && !sameShape(expected.plan, actual.plan);
  const linesOf = (golden: Golden): string[] =>
    printGoldenBody(hidesEstimates ? { ...golden, plan: withoutEstimates(golden.plan) } : golden);
  return unifiedDiff(linesOf(expected), linesOf(actual), options);
}

const bodyOf = (golden: Golden | undefined): string[] | undefined => golden && printGoldenBody(golden);

/** Gathers the variants of a case that drifted from the same golden to the same new one. */
export function alikeVariants<Result extends CaseResult>(cases: readonly Result[]): Result[][] {
  const keyOf = ({ id, expected, actual }: Result): string => JSON.stringify([id, bodyOf(expected), bodyOf(actual)]);
  return [...groupBy(cases, keyOf).values()];
}
