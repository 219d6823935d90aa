import { derived } from '../plan/derived.js';
import { holdsOperator } from '../plan/contents.js';
import type { Column, Plan, Query, Reference, ReferenceColumn } from '../plan/operators.js';
import { columnsById } from '../plan/schema.js';
import { subplansOf, treesOf } from '../plan/walk-query.js';
import { firstProblem, type LocatedProblem } from './check.js';

export const referencesIn: (plan: Plan) => readonly Reference[] = derived((plan: Plan) => {
  if (plan.kind === 'reference') return [plan];
  return holdsOperator(plan, 'reference') ? subplansOf(plan).flatMap(referencesIn) : [];
});

/** Judges each column that is read from a shared subplan against the definition's, if that has one. */
export function judgeSharedColumns(
  query: Query,
  judge: (read: ReferenceColumn, produced: Column | undefined) => string | undefined,
): LocatedProblem | undefined {
  if (query.shared.length === 0) return undefined;
  const definitions = new Map(query.shared.map(({ id, plan }) => [id, plan]));
  return firstProblem(treesOf(query).flatMap(referencesIn), (operator) => {
    const definition = definitions.get(operator.shared);
    if (!definition) return undefined;
    return firstProblem(operator.columns, (read) => {
      const message = judge(read, columnsById(definition).get(read.source));
      return message === undefined ? undefined : { operator, column: read.id, message };
    });
  });
}
