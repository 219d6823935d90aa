import type { Expression } from '../../analysis/expression.js';
import { isCrossProduct, joinOf } from '../../analysis/joins.js';
import { OVERHEAD, REAL_FACTOR } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import type { PlanAnalysis } from '../../analysis/plan-analysis.js';
import { pairsGrowingInputs, rereadBy } from '../../analysis/quadratic.js';
import { eitherWay, joinName, sideName, sourceSet } from '../../analysis/sources.js';
import { isFelt, type Contrast, type Loss } from './rule.js';
import { formatNumber, shorten } from '../../model/wording.js';
import { pairUp } from '../pairing.js';

const isSized = (node: Operator, { sizing }: PlanAnalysis): boolean =>
  node.all('scan').every((scan) => sizing.sizeOf(scan) !== undefined);

const quadraticIn = (plan: PlanAnalysis): Operator[] =>
  plan.root.subtree.filter((node) => pairsGrowingInputs(node, plan) || rereadBy(node, plan).length > 0);

function quadraticLoss(node: Operator, plan: PlanAnalysis): Loss {
  if (!pairsGrowingInputs(node, plan)) {
    const subquery = `a subquery reads all of ${sideName(node) || 'its input'} again for each row`;
    const better = subquery.replace(' reads ', ' no longer reads ');
    return { subject: 'per-row subquery', worse: subquery, better, quadratic: true };
  }
  const name = joinName(node);
  if (isCrossProduct(node)) {
    const [worse, better] = [`new cross product${name}`, `cross product${name} removed`];
    return { subject: 'cross product', worse, better, quadratic: true };
  }
  const worse = `the join${name} now tests every pair of rows`;
  return {
    subject: 'nested loop',
    worse,
    better: `the join${name} no longer tests every pair of rows`,
    quadratic: true,
  };
}

/** Joins and subqueries that newly take each row of one growing input with each row of another. */
export function newPairings(contrast: Contrast): Loss[] {
  const { light, heavy } = contrast;
  const keyed = new Set(
    light.root
      .all('join')
      .filter((join) => !joinOf(join).testsEveryPair)
      .map(sourceSet),
  );
  const { added } = pairUp(quadraticIn(light), quadraticIn(heavy), sourceSet, () => 'any');
  const isSlight = (node: Operator): boolean =>
    (node.cost !== undefined || (contrast.edited && !keyed.has(sourceSet(node)))) &&
    isSized(heavy.root, heavy) &&
    !isFelt(heavy.work - light.work, contrast);
  return added.filter((node) => !isSlight(node)).map((node) => quadraticLoss(node, heavy));
}

const keysOf = (join: Operator): string[] => joinOf(join).keys.map(({ unordered }) => unordered);

function lostKeys(was: Operator, is: Operator, { heavy }: Contrast): Loss[] {
  const { removed, added } = pairUp(joinOf(was).keys, joinOf(is).keys, ({ unordered }) => unordered);
  if (added.length > 0 || is.inputs.some((input) => heavy.yieldOf(input).few)) return [];
  const filters = heavy.root.all('filter').filter((filter) => sourceSet(filter) === sourceSet(is));
  const tested = [...joinOf(is).filter, ...[is, ...filters].flatMap((node) => node.expressions('filter'))];
  const isTested = (key: Expression): boolean =>
    tested.some((term) => key.names.every((column) => term.names.includes(column)));
  return removed.filter(isTested).map((key) => ({
    subject: 'join key',
    worse: `${shorten(key.unordered, 60)} is no longer a key of the join${joinName(is)}, and is tested on each match`,
    better: `${shorten(key.unordered, 60)} is now a key of the join${joinName(is)}`,
  }));
}

function largerBuild(was: Operator, is: Operator, { light, heavy, edited }: Contrast): Loss[] {
  const [small, large] = [joinOf(was).build, joinOf(is).build];
  const probe = is.inputs.find((input) => input !== large);
  if (!small || !large || !probe || sourceSet(small) !== sourceSet(probe)) return [];
  if (is.all('scan').some((scan) => heavy.sizing.isGuessed(scan))) return [];
  const [before, after] = [light.yieldOf(small).rows, heavy.yieldOf(large).rows];
  const least = REAL_FACTOR * Math.max(before, heavy.yieldOf(probe).rows, edited ? OVERHEAD : 1);
  if (after < least) return [];
  const [one, other] = [
    `${sideName(large)} (${formatNumber(Math.round(after))} rows)`,
    `${sideName(small)} (${formatNumber(Math.round(before))})`,
  ];
  return [
    {
      subject: 'build side',
      worse: `the hash table is built from ${one} in place of ${other}`,
      better: `the hash table is no longer built from ${one} but from ${other}`,
    },
  ];
}

/** Joins of the same inputs that match by fewer keys, or that hold the larger input in memory. */
export function weakerJoins(contrast: Contrast): Loss[] {
  const keyedIn = ({ root }: PlanAnalysis): Operator[] =>
    root.all('join').filter((join) => joinOf(join).keys.length > 0);
  const keys = (join: Operator): string => eitherWay(join) + keysOf(join).sort().join();
  const { pairs } = pairUp(keyedIn(contrast.light), keyedIn(contrast.heavy), keys, eitherWay);
  return pairs.flatMap((pair) => [...lostKeys(...pair, contrast), ...largerBuild(...pair, contrast)]);
}
