import type { Expression } from '../../analysis/expression.js';
import { FEW_ROWS, LOOSE_SHARE, OVERHEAD, REAL_FACTOR } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { columnsOfTerm, scanOf } from '../../analysis/scans.js';
import { isFelt, scanPairs, type Contrast, type Loss } from './rule.js';
import { someOf } from '../../model/wording.js';

const columnsOf = (terms: readonly Expression[], scan: Operator): string[] => [
  ...new Set(terms.flatMap((term) => columnsOfTerm(term, scan).own)),
];

const looksUp = (scan: Operator): boolean => scanOf(scan).access.endsWith('lookup');
const lookedUp = (scan: Operator): readonly string[] => scanOf(scan).lookedUp;
const quoted = (columns: readonly string[]): string => someOf(columns.map((column) => `\`${column}\``));

/** The looked-up columns that are now only tested, in the scan or above it. */
function columnsLeftToFilters(was: Operator, is: Operator, heavy: PlanAnalysis): string[] {
  const constant = scanOf(was).lookup.filter((term) => !columnsOfTerm(term, was).joins);
  const lost = columnsOf(constant, was).filter((column) => !lookedUp(is).includes(column));
  if (lost.length === 0) return [];
  const hosts = scanOf(is).lookup.length > 0 ? [is] : heavy.root.subtree;
  const tested = hosts.flatMap((node) => node.expressions('filter', 'join-filter'));
  return lost.filter((column) => tested.some((term) => term.names.includes(column)));
}

function isLooseWalk(was: Operator, is: Operator, { light, heavy }: Contrast): boolean {
  const kept = heavy.yieldOf(is).rows / (heavy.sizing.sizeOf(is) ?? Infinity);
  const savesWork = light.workOf(was) > OVERHEAD && scanOf(was).lookup.every(({ isEquality }) => isEquality);
  return kept >= LOOSE_SHARE[savesWork ? 'equality' : 'range'];
}

/** Where the table's size is known, the rows that a scan now reads for its largest key must be felt. */
function isFeltIn(was: Operator, is: Operator, contrast: Contrast): boolean {
  const { light, heavy } = contrast;
  const { sizing } = heavy;
  const forLargestKey = sizing.examinedForLargestKey(is) - sizing.examinedBy(is);
  const extra = Math.max(heavy.workOf(is) + forLargestKey - light.workOf(was), heavy.work - light.work);
  return sizing.sizeOf(is) === undefined || isFelt(extra, contrast);
}

function termLeftLookup(was: Operator, is: Operator, columns: string[], contrast: Contrast): Loss[] {
  const { light, heavy } = contrast;
  const [table, names] = [scanOf(is).name, quoted(columns)];
  const hasLookup = scanOf(is).lookup.length > 0;
  if (!hasLookup && heavy.demandOn(is).stops) {
    if (isLooseWalk(was, is, contrast)) return [];
    const worse = `${table} is read in order until enough rows pass a filter, in place of an index lookup by ${names}`;
    return [{ subject: 'lookup', worse, better: `${table} is now looked up by ${names}, and not searched row by row` }];
  }
  const [found, examined] = [light.sizing.examinedBy(was), heavy.sizing.examinedForLargestKey(is)];
  const isSlight = examined <= REAL_FACTOR * found || (hasLookup && heavy.demandOn(is).runs * examined <= FEW_ROWS);
  if (heavy.sizing.sizeOf(is) !== undefined && isSlight) return [];
  // A planner takes a range on a parameter to find a third of the table, and in use it finds far less.
  const isGuess = scanOf(was).lookup.some((term) => !term.isEquality && term.hasParameter);
  if (!isGuess && !isFeltIn(was, is, contrast)) return [];
  const verb = columns.length === 1 ? 'is' : 'are';
  return [
    hasLookup
      ? {
          subject: 'lookup',
          worse: `${names} ${verb} no longer part of the index lookup on ${table}`,
          better: `${names} ${verb} now part of the index lookup on ${table}`,
        }
      : {
          subject: 'lookup',
          worse: `all of ${table} is read, in place of an index lookup by ${names}`,
          better: `${table} is now looked up by ${names}, and not read whole`,
        },
  ];
}

/** What kept a scan from reading its whole table, and no longer does. */
function lostBound(was: Operator, is: Operator, { light, heavy, edited }: Contrast): Loss | undefined {
  const [before, after] = [scanOf(was), scanOf(is)];
  const [table, asked] = [scanOf(is).name, light.demandOn(was)];
  if (heavy.demandOn(is).stops) return undefined;
  if (looksUp(was) && !looksUp(is) && !asked.repeats) {
    const by = lookedUp(was).length > 0 ? ` by ${quoted(lookedUp(was))}` : '';
    const worse = `all of ${table} is read, in place of an index lookup${by}`;
    return { subject: 'lookup', worse, better: `${table} is now looked up${by}, and not read whole` };
  }
  // Where nothing tells how many rows an equality finds, a query that now sorts them is taken to sort a few.
  const sortsFew = edited && after.access === 'equality-lookup' && heavy.sizing.sizeOf(is) === undefined;
  if (asked.stops && !sortsFew) {
    const rows = after.lookup.length > 0 ? `every matching row of ${table}` : `all of ${table}`;
    const worse = `${rows} is read, where the plan stopped after the first few rows`;
    return { subject: 'early stop', worse, better: `the scan of ${table} now stops after the first few rows` };
  }
  if (edited || before.access !== 'index-walk' || after.access !== 'full-scan') return undefined;
  // A partial index needs no term for what it holds, and an engine that gives no costs may show no lookups either.
  if (after.filter.length <= before.filter.length && was.cost !== undefined) return undefined;
  const through = `read through ${someOf(before.indexes) || 'an index'}`;
  return { subject: 'lookup', worse: `${table} is no longer ${through}`, better: `${table} is now ${through}` };
}

/** Scans that read more of their table: a term that left an index lookup, a lost index, a lost early end. */
export function lostLookups(contrast: Contrast): Loss[] {
  const { heavy } = contrast;
  return scanPairs(contrast).flatMap(([was, is]) => {
    if (heavy.isTiny(is)) return [];
    // One lookup in exchange for another is for the estimates to judge.
    if (lookedUp(is).some((column) => !lookedUp(was).includes(column))) return [];
    const columns = columnsLeftToFilters(was, is, heavy);
    if (columns.length > 0) return termLeftLookup(was, is, columns, contrast);
    const loss = lostBound(was, is, contrast);
    return loss && isFeltIn(was, is, contrast) ? [loss] : [];
  });
}
