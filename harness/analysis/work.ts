// The one model of work. Its unit is a row read from a table in order.
import { limitOf, readsAllFirst } from './flow.js';
import { joinOf } from './joins.js';
import { PRICES } from './numbers.js';
import type { Operator } from './operator.js';
import type { PlanAnalysis } from './plan-analysis.js';
import { scanOf } from './scans.js';
import { ownCostOf, type Sizing } from './sizing.js';

const sorting = (rows: number, kept = rows): number => rows * Math.log2(Math.max(2, kept)) * PRICES.comparison;

/** Of one run that takes this share of its rows. */
export function workOfScan(scan: Operator, sizing: Sizing, share = 1): number {
  const examined = sizing.examinedBy(scan);
  const { costs } = scan.conventions;
  if (scanOf(scan).access === 'full-scan') {
    // The cost knows what the filter's functions take. That of a subquery is counted where it stands.
    return share * Math.max(examined, costs ? ownCostOf(scan) / costs.row : 0);
  }
  const perRow = PRICES[scan.role.covers ? 'coveredRow' : sizing.isScattered(scan) ? 'farRow' : 'nearRow'];
  return PRICES.descent + share * (perRow * examined + PRICES.skippedEntry * sizing.skippedBy(scan));
}

function workOfJoin(join: Operator, left: number, right: number): number {
  const { method, build, testsEveryPair } = joinOf(join);
  if (testsEveryPair) return PRICES.pair * left * right;
  if (method === 'merge') return PRICES.probe * (left + right);
  const [held, probing] = build === join.inputs[0] ? [left, right] : [right, left];
  return PRICES.hashed * held + PRICES.probe * probing;
}

/** Of an operator alone, in one run. */
export function workOfRun(operator: Operator, plan: PlanAnalysis): number {
  const {
    inputs,
    role,
    cost = 0,
    conventions: { costs },
  } = operator;
  const { share } = plan.demandOn(operator);
  const [first = 0, second = 0] = inputs.map((input) => plan.yieldOf(input).rows * plan.demandOn(input).share);
  const { rows } = plan.yieldOf(operator);
  switch (operator.kind) {
    case 'scan':
      return workOfScan(operator, plan.sizing, share);
    case 'reader':
      return share * PRICES.test * Math.max(rows, costs ? cost / costs.row : 0);
    case 'filter':
    case 'generator':
      return PRICES.test * Math.max(first, share * rows);
    case 'join':
      return workOfJoin(operator, first, second) + PRICES.test * share * rows;
    case 'aggregate': {
      const isDistinct = operator.expressions('calls', 'columns', 'computes').some((call) => call.has('distinct'));
      const hashes = operator.has('keys') && inputs.some((input) => readsAllFirst(operator, input));
      return (
        (isDistinct ? PRICES.hashed * first : 0) +
        (hashes ? PRICES.probe * first + PRICES.hashed * rows : PRICES.test * first)
      );
    }
    case 'window': {
      const sortsItself = operator.cost === undefined && operator.expressions('calls').some((call) => call.has('by'));
      return PRICES.hashed * first + (sortsItself ? sorting(first) : 0);
    }
    case 'sort': {
      if (operator.has('presorted')) return PRICES.probe * first;
      const limit = limitOf(operator);
      const kept = limit ? rows + limit.offset : role.ordersAll ? first : share * first;
      return kept < first / 2 ? PRICES.test * first + sorting(2 * kept) : sorting(first);
    }
    default:
      // What is kept for a subquery is gone through again in each run. Under a join, the join counts the pairs.
      return role.caches && operator.isSubquery ? share * PRICES.pair * rows : 0;
  }
}
