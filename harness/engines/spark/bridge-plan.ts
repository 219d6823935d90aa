import * as v from 'valibot';
import { at } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { nodesOf } from '../../model/plan-tree/nodes.js';

const texts = v.array(v.string());
const places = v.optional(v.array(v.number()), []);
/** Each is an id, a name, a type, and whether it is nullable. */
const columns = v.optional(v.array(v.tuple([v.string(), v.string(), v.string(), v.boolean()])));

const listedOperator = v.object({
  /** Its class. */
  kind: v.string(),
  name: v.string(),
  id: v.nullish(v.number()),
  /** The id of the operator whose rows it uses again. */
  reads: v.optional(v.number()),
  table: v.nullish(v.string()),
  /** Of a leaf. */
  output: v.optional(texts),
  /** Those of its class, in their order. */
  fields: v.optional(v.record(v.string(), v.nullable(v.union([v.string(), texts]))), {}),
  /** What a scan says of itself in EXPLAIN. */
  metadata: v.nullish(v.record(v.string(), v.string()), {}),
  /** The calls that have a flag which Spark does not print. */
  modes: v.optional(texts, []),
  /** What EXPLAIN prints after its name. */
  estimate: v.optional(v.number()),
  /** Those that it produced, if it has run and Spark counts them. */
  rows: v.optional(v.number()),
  /** The columns that it returns and those that it reads, if they were asked for. */
  gives: columns,
  takes: columns,
  children: places,
  subqueries: places,
  /** Other plans that it runs: a cached one, or the two parts of a recursion. */
  inner: places,
});

/** Each distinct operator once, after those that it refers to by their places in the list. */
export const bridgePlan = v.object({ operators: v.array(listedOperator), root: v.number() });

type Links = 'children' | 'subqueries' | 'inner';

export interface Operator
  extends Omit<v.InferOutput<typeof listedOperator>, Links>, Readonly<Record<Links, readonly Operator[]>> {}

export function operatorsIn({ operators }: v.InferOutput<typeof bridgePlan>): Operator[] {
  const linked: Operator[] = [];
  const find = (list: readonly number[]): Operator[] => list.map((place) => at(linked, place));
  for (const { children, subqueries, inner, ...own } of operators) {
    linked.push({ ...own, children: find(children), subqueries: find(subqueries), inner: find(inner) });
  }
  return linked;
}

export const rootOf = (plan: v.InferOutput<typeof bridgePlan>): Operator => at(operatorsIn(plan), plan.root);

export const operatorName = ({ kind, name }: Operator): string =>
  kind === 'FileSourceScanExec' ? 'FileScan' : at(name.replace(/^Execute /, '').split(' '), 0);

/** What a golden format shows of an operator. */
export interface OperatorView {
  attributesOf(operator: Operator): Record<string, Attribute>;
  childrenOf(operator: Operator): readonly Operator[];
}

const SHAREABLE = /Exchange|Subquery.*Exec|CTERelationDef/;

/** The tree, still with Spark's ids. What is used again has a name at both ends. */
export function treeOf(root: Operator, { attributesOf, childrenOf }: OperatorView): PlanNode {
  const names = new Map<number, string>();
  const ids = new Map<PlanNode, number>();
  const read = (operator: Operator): PlanNode => {
    const { reads, id, kind, output = [], estimate } = operator;
    if (reads !== undefined) {
      const name = names.get(reads) ?? `shared_${names.size + 1}`;
      names.set(reads, name);
      return { operator: operatorName(operator), attributes: { reads: name, columns: output }, children: [] };
    }
    const node = {
      operator: operatorName(operator),
      attributes: attributesOf(operator),
      ...(estimate !== undefined && { estimates: { rows: estimate } }),
      children: childrenOf(operator).map(read),
    };
    if (typeof id === 'number' && SHAREABLE.test(kind)) ids.set(node, id);
    return node;
  };
  const tree = read(root);
  const definitions = new Map(nodesOf(tree).map((node) => [ids.get(node), node]));
  for (const [id, name] of names) {
    const node = definitions.get(id);
    if (node) Object.assign(node, { attributes: { defines: name, ...node.attributes } });
  }
  return tree;
}
