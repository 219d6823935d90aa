// Each major version of PostgreSQL estimates a little differently, and prints the same plan in other words.
import { isDeepStrictEqual } from 'node:util';
import type { PlanNode } from '../../src/base/tree.js';
import { likeliestConventions } from '../analysis/read-plan.js';
import { POSTGRES_PLANS } from '../model/conventions/postgres.js';
import type { Golden } from '../model/golden.js';
import { textOf, valuesOf } from '../model/plan-tree/nodes.js';

const OPERATION = ['table', 'target', 'index', 'direction', 'type', 'mode', 'parallel', 'count', 'offset'];
const CONDITIONS = ['lookup', 'recheck', 'filter', 'condition', 'join-filter', 'until'];

/** Before version 17, the result of an InitPlan is printed like a parameter. */
const PARAMETER = /\$\d+|\(InitPlan \w+\)\.col\d+/g;
const QUALIFIER = /(?:\b[a-z_][\w$]*|"[^"]*")\./gi;
const WINDOW = /\bOVER (?:\(\?\)|\w+)/g;
/** From version 17 on, it is left out for a column that cannot be null. */
const NOT_NULL = /^\S+ IS NOT NULL$/;

/** Before version 17, the test that a SubPlan serves is not printed. */
function plainTerm(term: string): string {
  const subplans = term.match(/(?:hashed )?SubPlan/g);
  return subplans
    ? [...new Set(subplans)].sort().join()
    : term.replace(PARAMETER, '?').replace(QUALIFIER, '').replace(WINDOW, 'OVER');
}

const essenceOf = (node: PlanNode): unknown => [
  node.operator,
  textOf(node, 'subplan').replace(/^(InitPlan|SubPlan) .*/s, '$1'),
  OPERATION.map((key) => textOf(node, key)),
  CONDITIONS.map((key) =>
    valuesOf(node, key)
      .filter((term) => !NOT_NULL.test(term))
      .map(plainTerm)
      .sort(),
  ),
  node.children.map(essenceOf),
];

export function isOtherMajor({ provenance: before }: Golden, { provenance: after }: Golden): boolean {
  const [was, is] = [before, after].map(({ engine }) => engine?.split('.')[0]);
  return was !== undefined && is !== undefined && was !== is;
}

/** Whether two versions gave one query, on one schema, the same operators, indexes and conditions. */
export function isSameOnOtherVersion(stored: Golden, actual: Golden): boolean {
  const [before, after] = [stored, actual].map(({ provenance }) => [
    provenance.query,
    provenance.objects ?? provenance.schema,
  ]);
  return (
    isOtherMajor(stored, actual) &&
    isDeepStrictEqual(before, after) &&
    likeliestConventions(stored.plan, actual.plan) === POSTGRES_PLANS &&
    isDeepStrictEqual(essenceOf(stored.plan), essenceOf(actual.plan))
  );
}
