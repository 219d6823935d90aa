import type { Result, ResultColumn } from '../plan/operators.js';
import { sameType, typeName } from '../plan/types.js';
import type { IntegrityCheck } from './check.js';

const describe = ({ name, expr }: ResultColumn): string => `"${name}" ${typeName(expr.type)}`;

function difference(before: Result, after: Result): string | undefined {
  for (const [index, was] of before.columns.entries()) {
    const is = after.columns[index];
    if (!is) return `result column ${describe(was)} is gone`;
    if (is.name !== was.name || !sameType(is.expr.type, was.expr.type)) {
      return `result column ${index + 1} was ${describe(was)} and is now ${describe(is)}`;
    }
  }
  const added = after.columns[before.columns.length];
  if (added) return `result column ${describe(added)} was added`;
  return before.view?.name === after.view?.name ? undefined : 'the materialized view changed';
}

/** The result keeps its columns' names, order and types. Nullability may tighten. */
export const resultSchema: IntegrityCheck = {
  name: 'result-schema',
  query({ root }, input) {
    const message = difference(input.root, root);
    return message === undefined ? undefined : { operator: root, message };
  },
};
