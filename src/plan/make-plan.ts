import type { Expr } from './expressions.js';
import type { Id, IdSource } from './ids.js';
import { isTrue, refTo } from './make-expr.js';
import type {
  Column,
  Join,
  JoinType,
  NamedExpr,
  Plan,
  Project,
  Reference,
  Scan,
  SharedPlan,
  Values,
} from './operators.js';
import { schemaOf } from './schema.js';
import type { Table } from './table.js';

/** One row of no columns. */
export const UNIT: Values = { kind: 'values', columns: [], rows: [[]] };

export const emptyRelation = (columns: readonly Column[]): Values => ({ kind: 'values', columns, rows: [] });

export const isEmptyRelation = (plan: Plan): boolean => plan.kind === 'values' && plan.rows.length === 0;

export function scan(table: Table, alias: string, ids: IdSource): Scan {
  return { kind: 'scan', table, alias, columns: table.columns.map((_, ordinal) => ({ id: ids.next(), ordinal })) };
}

/** The input itself when the condition is TRUE. */
export function filter(input: Plan, condition: Expr): Plan {
  return isTrue(condition) ? input : { kind: 'filter', input, condition };
}

export const project = (input: Plan, items: readonly NamedExpr[]): Project => ({ kind: 'project', input, items });

export function passThrough(column: Column): NamedExpr {
  return { id: column.id, name: column.name, qualifier: column.qualifier, expr: refTo(column) };
}

export function join(type: JoinType, left: Plan, right: Plan, condition: Expr, output?: readonly Id[]): Join {
  return { kind: 'join', type, left, right, condition, output };
}

/** Reads every column of a shared subplan. */
export function reference(shared: SharedPlan, alias: string, ids: IdSource): Reference {
  const columns = schemaOf(shared.plan).map((column) => ({
    ...column,
    id: ids.next(),
    qualifier: alias,
    source: column.id,
  }));
  return { kind: 'reference', shared: shared.id, columns };
}
