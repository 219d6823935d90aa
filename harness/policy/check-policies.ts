import type { PlanNode } from '../../src/base/tree.js';
import { isCrossProduct } from '../analysis/joins.js';
import type { Operator } from '../analysis/operator.js';
import { readPlan } from '../analysis/read-plan.js';
import { scanOf, scansFeeding, scansTable } from '../analysis/scans.js';
import type { IndexPolicy, OperatorPolicy, Policies } from '../model/case.js';
import { operatorKey } from '../model/conventions/roles.js';
import { namesMatch } from '../model/plan-tree/nodes.js';

/**
 * Each way in which a plan breaks the policies, in words. `policies` go from the general to the particular: their lists
 * add up, and a later cap replaces an earlier one. `approved` is absent where there is no golden. Else it holds the
 * golden's plan, or what could be saved of a damaged one, such as both sides of a merge conflict.
 */
export function policyViolations(
  plan: PlanNode,
  policies: readonly (Policies | undefined)[],
  approved?: readonly PlanNode[],
): string[] {
  const tree = readPlan(plan);
  const layers = policies.filter((layer) => layer !== undefined);
  const allowed = layers.flatMap((layer) => layer.allow ?? []);
  const cap = (key: 'max-cost' | 'max-cost-growth'): number | undefined =>
    layers.findLast((layer) => layer[key] !== undefined)?.[key];
  const violations = [
    ...layers.flatMap((layer) => layer.forbid ?? []).flatMap((policy) => forbiddenOperators(tree, policy, allowed)),
    ...layers.flatMap((layer) => layer['require-index'] ?? []).flatMap((policy) => missingIndexes(tree, policy)),
    ...excessCost(tree, cap('max-cost')),
    ...excessGrowth(tree, approved, cap('max-cost-growth')),
  ];
  return [...new Set(violations)];
}

const spelledOut = (policy: OperatorPolicy): Exclude<OperatorPolicy, string> =>
  typeof policy === 'string' ? { operator: policy } : policy;

function isOperator(node: Operator, name: string): boolean {
  const key = operatorKey(name);
  if (key === 'sequentialscan' || key === 'seqscan') return node.kind === 'scan' && scanOf(node).access === 'full-scan';
  if (key === 'crossproduct' || key === 'crossjoin') return isCrossProduct(node);
  return key === operatorKey(node.name);
}

function covers(policy: OperatorPolicy, node: Operator): boolean {
  const { operator, tables } = spelledOut(policy);
  if (!isOperator(node, operator)) return false;
  return !tables || scansFeeding(node).some((scan) => tables.some((table) => scansTable(scan, table)));
}

function describeOperator(node: Operator): string {
  const tables = new Set(scansFeeding(node).flatMap((scan) => scan.labels('table')));
  return tables.size === 0 ? node.name : `${node.name} on ${[...tables].join(', ')}`;
}

function forbiddenOperators(tree: Operator, policy: OperatorPolicy, allowed: readonly OperatorPolicy[]): string[] {
  const { operator, tables } = spelledOut(policy);
  const forbidden = tables ? `${operator} on ${tables.join(', ')}` : operator;
  return tree.subtree
    .filter((node) => covers(policy, node) && !allowed.some((exception) => covers(exception, node)))
    .map((node) => `a policy forbids ${forbidden}, but the plan has ${describeOperator(node)}`);
}

function missingIndexes(tree: Operator, policy: IndexPolicy): string[] {
  if (typeof policy === 'string') {
    const used = [...new Set(tree.subtree.flatMap((node) => node.labels('index')))];
    if (used.some((index) => namesMatch(policy, index))) return [];
    return [`a policy requires the index ${policy}, but the plan uses ${used.join(', ') || 'no index'}`];
  }
  const { table, index } = policy;
  const required = index === undefined ? 'an index' : `the index ${index}`;
  return tree.subtree
    .filter((node) => node.kind === 'scan' && scansTable(node, table))
    .filter((scan) => !scanOf(scan).indexes.some((used) => index === undefined || namesMatch(index, used)))
    .map((scan) => {
      const found = [describeOperator(scan), scanOf(scan).indexes.join(', ')].filter(Boolean).join(' using ');
      return `a policy requires ${required} on ${table}, but the plan has ${found}`;
    });
}

const noCost = (key: string): string => `the policy ${key} cannot be checked: this engine gives the plan no cost`;

function excessCost(tree: Operator, cap: number | undefined): string[] {
  if (cap === undefined) return [];
  const cost = tree.statedCost;
  if (cost === undefined) return [noCost('max-cost')];
  return cost > cap ? [`a policy caps the cost at ${cap}, but the plan costs ${cost}`] : [];
}

function excessGrowth(tree: Operator, approved: readonly PlanNode[] | undefined, cap: number | undefined): string[] {
  if (cap === undefined) return [];
  const cost = tree.statedCost;
  if (cost === undefined) return [noCost('max-cost-growth')];
  if (!approved) return [];
  const costs = approved.flatMap(({ estimates }) => estimates?.cost ?? []);
  const lack = approved.length === 0 ? 'is damaged. Restore it, or delete it to accept any cost' : 'holds no cost';
  if (costs.length === 0) return [`the policy max-cost-growth cannot be checked: the golden ${lack}`];
  const before = Math.max(...costs);
  if (cost <= before * (1 + cap)) return [];
  return [`a policy lets the cost grow by ${Number((cap * 100).toFixed(2))}%, but it went from ${before} to ${cost}`];
}
