import { uniqueBy } from '../../src/base/collections.js';
import type { FindingRule, Harm } from '../analysis/finding-rule.js';
import type { PlanAnalysis } from '../analysis/plan-analysis.js';
import { siblingsOf } from '../analysis/waste.js';
import { catchAll } from './rules/catch-all.js';
import { hiddenScan } from './rules/hidden-scan.js';
import { joinWithoutKey } from './rules/join-without-key.js';
import { missingIndex } from './rules/missing-index.js';
import { noPruning } from './rules/no-pruning.js';
import { perRowSubquery } from './rules/per-row-subquery.js';
import { sortForFew } from './rules/sort-for-few.js';
import { unusableIndex } from './rules/unusable-index.js';

/** Of several that speak of one operator, the first says best why. */
const RULES = [
  hiddenScan,
  noPruning,
  perRowSubquery,
  catchAll,
  unusableIndex,
  missingIndex,
  sortForFew,
  joinWithoutKey,
];

export interface NamedHarm extends Harm {
  readonly kind: string;
}

export function harmsIn(plan: PlanAnalysis, plugged: readonly FindingRule[] = []): NamedHarm[] {
  const foundBy = (rules: readonly FindingRule[]): NamedHarm[] =>
    rules.flatMap((rule) => rule.find(plan).map((harm) => ({ ...harm, kind: rule.kind })));
  const own = uniqueBy(foundBy(RULES), ({ operator }) => siblingsOf(operator)[0]);
  return uniqueBy([...own, ...foundBy(plugged)], ({ kind, message }) => kind + message);
}

const identityOf = ({ table, kind, key = kind }: NamedHarm): string => JSON.stringify([table, key]);

/** Those that the accepted plan does not show too. */
export function newHarms(harms: readonly NamedHarm[], accepted: readonly NamedHarm[]): NamedHarm[] {
  const known = new Set(accepted.map(identityOf));
  return harms.filter((harm) => !known.has(identityOf(harm)));
}
