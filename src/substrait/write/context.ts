import type { Id } from '../../plan/ids.js';
import type { Plan } from '../../plan/operators.js';
import type { Declarations, Message } from './declarations.js';

/** The input record of a relation, as its expressions and their subqueries see it. */
export interface InputRecord {
  readonly positions: ReadonlyMap<Id | undefined, number>;
  /** Set once a subquery reads the record. */
  anchor?: number;
}

export interface WriteContext {
  readonly declarations: Declarations;
  /** The records of the relations whose subqueries we are in. */
  readonly outer: readonly InputRecord[];
  /** A relation that returns these of the plan's columns: an input or, given its holder's record, a subquery. */
  relation(plan: Plan, ids: readonly Id[], around?: InputRecord): Message;
  newAnchor(): number;
  /** Counts an expression against the limit on a plan's size. */
  spend(): void;
}

export const positionsOf = (ids: readonly (Id | undefined)[]): ReadonlyMap<Id | undefined, number> =>
  new Map(ids.map((id, position) => [id, position] as const).reverse());

export const fieldReference = (field: number, root: Message = { rootReference: {} }): Message => ({
  selection: { directReference: { structField: { field } }, ...root },
});
