import { at } from '../../../src/base/collections.js';
import { formatValue } from '../../../src/catalog/values/format.js';
import { evaluateQuery } from '../../../src/evaluate/evaluate.js';
import { allowedDifferencesOf } from '../../../src/evaluate/allowed-differences.js';
import { operatorName } from '../../../src/explain/describe-operator.js';
import { isUnit } from '../../../src/explain/explain-query.js';
import type { Query } from '../../../src/plan/operators.js';
import type { Evaluation, AllowedDifferences, TextRow } from '../../model/engine.js';
import { operatorRowsOf } from '../common/operator-rows.js';

export type EvaluationOptions = Parameters<typeof evaluateQuery>[1];

/** Runs a query. Most runs want only the counts, so the rows are printed, and their allowed differences found, on first use. */
export function evaluationOf(query: Query, options: EvaluationOptions): Evaluation {
  const { columns, rows, evaluations, operatorRows, ...work } = evaluateQuery(query, options);
  const total = Object.values(evaluations).reduce((sum, count) => sum + count, 0);
  const operators = [...operatorRows]
    .filter(([plan]) => !isUnit(plan))
    .map(([plan, count]) => ({
      operator: operatorName(plan),
      table: plan.kind === 'scan' ? plan.table.name : undefined,
      rows: count,
    }));
  let printed: readonly TextRow[] | undefined;
  let allowed: AllowedDifferences | undefined;
  return {
    columns: columns.map(({ name }) => name),
    counts: { evaluations, work: { evaluations: total, ...work }, ...operatorRowsOf(operators) },
    get rows() {
      return (printed ??= rows.map((row) => row.map((value, index) => formatValue(value, at(columns, index).type))));
    },
    get allowed() {
      return (allowed ??= allowedDifferencesOf(query, options));
    },
  };
}
