import type { Catalog } from '../../catalog/catalog.js';
import type { Id, IdSource } from '../../plan/ids.js';
import type { Column, Plan } from '../../plan/operators.js';
import { columnOf } from '../../plan/schema.js';
import type { Extensions } from './extensions.js';
import type { JsonNode } from './json-node.js';
import type { Tables } from './tables.js';

/** A plan with the columns that Substrait sees of it, by position. So an `emit` needs no operator. */
export interface Relation {
  readonly plan: Plan;
  readonly ids: readonly Id[];
  readonly anchor?: number;
}

export const columnsOf = ({ plan, ids }: Relation): Column[] => ids.map((id) => columnOf(plan, id));

/** The input record of a relation, as its expressions and their subqueries see it. */
export interface InputRecord {
  readonly fields: readonly Column[];
  /** An outer reference may name the relation that holds the subquery, or that relation's input. */
  readonly anchors: readonly (number | undefined)[];
}

export interface ReadContext {
  readonly catalog: Catalog;
  readonly tables: Tables;
  readonly extensions: Extensions;
  readonly ids: IdSource;
  /** The records of the relations whose subqueries we are in, the nearest first. */
  readonly outer: readonly InputRecord[];
  /** Reads an input or, given its holder's record, a subquery. */
  relation(node: JsonNode, around?: InputRecord): Relation;
  /** Reads one level deeper, within the limit on nesting. */
  nested<T>(node: JsonNode, read: () => T): T;
}
