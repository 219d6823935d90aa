import { at } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import type { StatedColumn, StatedNode } from '../../model/engine.js';
import { treeOf, type Operator } from './bridge-plan.js';
import { childrenOf } from './full-tree.js';

/** These read their inputs by position or through a reader, so the inputs may have ids in common. */
const KEEPS_INPUTS_APART = /^(?:Union|UnionLoop|Intersect|Except|WithCTE)$/;

const ID_IN_NAME = /#\d+L?/g;

/** The tree without its attributes, but for the names of shared subplans. */
export const outlineOf = (root: Operator): PlanNode => treeOf(root, { attributesOf: () => ({}), childrenOf });

/**
 * Adds their columns to the nodes of a tree that was made from `root`. Catalyst needs an id to be unique only among
 * the columns that one operator sees, so a column that an operator does not hand on gets an id of its own.
 */
export function statedTree(tree: PlanNode, root: Operator): StatedNode {
  let scopes = 0;
  const state = (node: PlanNode, operator: Operator, idAbove?: (id: string) => string): StatedNode => {
    const { kind, gives, takes, children: inputs } = operator;
    const scope = ++scopes;
    const given = new Set(gives?.map(([id]) => id));
    const idOf = (id: string): string => (idAbove && given.has(id) ? idAbove(id) : `${scope}.${id}`);
    const stated = (columns: Operator['gives']): StatedColumn[] | undefined =>
      columns?.map(([id, name, type, nullable]) => ({
        id: idOf(id),
        name: name.replace(ID_IN_NAME, ''),
        type,
        nullable,
      }));
    // The input whose ids such an operator returns.
    const leading = kind === 'WithCTE' ? inputs.length - 1 : 0;
    const sharesIds = (index: number): boolean =>
      index < inputs.length && (index === leading || !KEEPS_INPUTS_APART.test(kind));
    const below = childrenOf(operator);
    const children = node.children.map((child, index) =>
      state(child, at(below, index), sharesIds(index) ? idOf : undefined),
    );
    return { ...node, output: stated(gives), references: stated(takes), children };
  };
  return state(tree, root);
}
