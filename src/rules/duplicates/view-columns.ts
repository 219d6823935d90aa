import type { Id, IdSource } from '../../plan/ids.js';
import { refTo } from '../../plan/make-expr.js';
import { passThrough, project } from '../../plan/make-plan.js';
import type { NamedExpr, Result } from '../../plan/operators.js';
import { columnOf, isPassThrough, schemaOf } from '../../plan/schema.js';

/**
 * A materialized view stores each of its columns, so a Project copies those that now share one. Its key goes on
 * reading the first of them, and so needs no column of its own.
 */
export function withSeparateColumns(root: Result, ids: IdSource): Result {
  const stored = new Set<Id>();
  const copies: NamedExpr[] = [];
  const columns = root.columns.map(({ name, expr }) => {
    if (expr.kind !== 'column' || stored.size < stored.add(expr.id).size) return { name, expr };
    const copy = { ...columnOf(root.input, expr.id), id: ids.next(), name, qualifier: undefined };
    copies.push({ id: copy.id, name, expr });
    return { name, expr: refTo(copy) };
  });
  if (copies.length === 0) return root;
  const { input } = root;
  const below = input.kind === 'project' && input.items.every(isPassThrough) ? input.input : input;
  return { ...root, columns, input: project(below, [...schemaOf(input).map(passThrough), ...copies]) };
}
