import type { PlanNode } from '../../../src/base/tree.js';
import { readPlan } from '../../analysis/read-plan.js';
import { heightOf, sourceSet } from '../../analysis/sources.js';

/** One small thing that is true of a plan. It stays true whatever happens in other parts of the plan. */
export interface Fact {
  /** An operator, or one item of one of its attributes. */
  readonly what: string;
  /** What that operator stands above. */
  readonly where: string;
  /** It only says that a column is handed on, which follows from what the other operators need. */
  readonly follows: boolean;
}

export function factsOf(root: PlanNode): Fact[] {
  return readPlan(root).subtree.flatMap((node) => {
    const where = `${heightOf(node).level} ${node.inputs.map(sourceSet).join('|') || sourceSet(node)}`;
    const items = node.keys.flatMap((key) =>
      node.labels(key).map((item): Fact => {
        const follows = key === 'columns' && !/[(' ].* AS /.test(item);
        return { what: `${key} ${item}`, where: key === 'columns' ? node.name : where, follows };
      }),
    );
    return [{ what: node.name, where, follows: true }, ...items];
  });
}

export const FACT_SUM_LENGTH = 5;
const MODULUS = 36 ** FACT_SUM_LENGTH;

export const wrapped = (value: number): number => ((value % MODULUS) + MODULUS) % MODULUS;

/** FNV-1a, mixed once more so that sums of similar texts do not cancel. */
function hashOfText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

/**
 * A digest that adds up, so the difference of two is a digest of what changed between the plans, and of nothing else.
 * A rule that does the same to two different plans moves it by the same amount.
 */
export const factSum = (root: PlanNode): number =>
  factsOf(root).reduce((total, { what, where }) => wrapped(total + hashOfText(`${what}\n${where}`)), 0);
