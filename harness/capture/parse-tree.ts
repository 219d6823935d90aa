import type { Node } from 'libpg-query';
import { namesIn } from '../../src/sql/postgres/grammar.js';

type Kind = Node extends infer One ? (One extends unknown ? keyof One : never) : never;
export type NodeOf<Name extends Kind> = Extract<Node, Record<Name, unknown>>[Name];

/** Each object at or under a part of a parse tree, parents first. */
export function objectsUnder(tree: unknown): object[] {
  const found: object[] = [];
  const pending = [tree];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) continue;
    found.push(next);
    const children: unknown[] = Object.values(next);
    while (children.length > 0) pending.push(children.pop());
  }
  return found;
}

export function nodeAs<Name extends Kind>(kind: Name, node: object | undefined): NodeOf<Name> | undefined {
  return (node as Partial<Record<Name, NodeOf<Name>>> | undefined)?.[kind];
}

export const nodesUnder = <Name extends Kind>(kind: Name, tree: unknown): NodeOf<Name>[] =>
  objectsUnder(tree).flatMap((node) => nodeAs(kind, node) ?? []);

export const columnsUnder = (tree: unknown): string[] =>
  nodesUnder('ColumnRef', tree).flatMap(({ fields }) => namesIn(fields).at(-1) ?? []);

/** What each object under the tree has in a field of this name. Some nodes stand in a field without their kind. */
export const fieldsUnder = (name: string, tree: unknown): unknown[] =>
  objectsUnder(tree).flatMap((node) => (node as Record<string, unknown>)[name] ?? []);

/** The byte at which a constant or parameter starts. */
export function valueLocation(node: object | undefined): number | undefined {
  const location = (nodeAs('A_Const', node) ?? nodeAs('ParamRef', node))?.location;
  return location !== undefined && location >= 0 ? location : undefined;
}

export const valueLocationsUnder = (tree: unknown): number[] =>
  objectsUnder(tree).flatMap((node) => valueLocation(node) ?? []);
