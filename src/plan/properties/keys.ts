import { at } from '../../base/collections.js';
import { isDeterministic } from '../contents.js';
import type { Expr } from '../expressions.js';
import type { Id } from '../ids.js';
import { conjuncts } from '../make-expr.js';
import type { Join, NamedExpr, Plan } from '../operators.js';
import { readsFrom } from '../references.js';
import { columnsById } from '../schema.js';
import type { Table } from '../table.js';
import { hasAtMostOneRow } from './cardinality.js';

export type TableKeys = (table: Table) => Table['uniqueKeys'];

/** A key with a nullable column may repeat where that is NULL. */
const strictKeys: TableKeys = (table) =>
  table.uniqueKeys.filter((key) => key.every((ordinal) => !at(table.columns, ordinal).nullable));

/** Warehouses often declare no keys. A wrong guess costs only speed. */
export const likelyKeys: TableKeys = (table) =>
  table.uniqueKeys.length === 0 && table.columns[0]?.nullable === false ? [[0]] : table.uniqueKeys;

/** Whether these columns hold one of `keysOf`, or a grouping's keys. `propertiesOf` knows only the declared keys. */
export function isUniqueOn(plan: Plan, ids: readonly Id[], keysOf: TableKeys = strictKeys): boolean {
  const covered = ({ id }: { readonly id: Id }): boolean => ids.includes(id);
  switch (plan.kind) {
    case 'scan': {
      const ordinals = plan.columns.filter(covered).map((column) => column.ordinal);
      return keysOf(plan.table).some((key) => key.every((ordinal) => ordinals.includes(ordinal)));
    }
    case 'project':
      return isUniqueOn(plan.input, columnsAmong(plan.items.filter(covered)), keysOf);
    case 'aggregate':
      return !plan.groupingSets && plan.keys.every(covered);
    case 'set':
    case 'recursion':
      return !plan.all && plan.columns.every(covered);
    case 'join':
      return isJoinUniqueOn(plan, ids, keysOf);
    case 'filter':
    case 'sort':
    case 'window':
    case 'result':
      return isUniqueOn(plan.input, ids, keysOf);
    case 'limit':
      return hasAtMostOneRow(plan) || isUniqueOn(plan.input, ids, keysOf);
    case 'values':
      return hasAtMostOneRow(plan);
    case 'generate':
    case 'lateral':
    case 'reference':
    case 'previous':
      return false;
  }
}

function isJoinUniqueOn(join: Join, ids: readonly Id[], keysOf: TableKeys): boolean {
  if (join.type === 'right' || join.type === 'full' || !isUniqueOn(join.left, ids, keysOf)) return false;
  if (join.type === 'semi' || join.type === 'anti') return true;
  return isUniqueOn(join.right, [...ids, ...pinnedColumns(conjuncts(join.condition), join.right)], keysOf);
}

/** The input columns that these items merely copy. */
export const columnsAmong = (items: readonly NamedExpr[]): Id[] =>
  items.flatMap(({ expr }) => (expr.kind === 'column' ? [expr.id] : []));

/** The plan's columns that the terms equate with a value from outside it. */
export function pinnedColumns(terms: readonly Expr[], plan: Plan): Id[] {
  const pins = (column: Expr, value: Expr): Id[] =>
    column.kind === 'column' && columnsById(plan).has(column.id) && !readsFrom(value, plan) ? [column.id] : [];
  return terms.flatMap((term) =>
    term.kind === 'compare' && term.op === '=' && isDeterministic(term)
      ? [...pins(term.left, term.right), ...pins(term.right, term.left)]
      : [],
  );
}
