import { operatorName } from '../../../src/explain/describe-operator.js';
import { explainQuery } from '../../../src/explain/explain-query.js';
import { labelsOf } from '../../../src/explain/labels.js';
import type { PlanNode } from '../../../src/explain/tree.js';
import type { IntegrityError } from '../../../src/optimizer/errors.js';
import type { Query } from '../../../src/plan/operators.js';
import { InvalidPlanError } from '../engine.js';

function explainBroken(query: Query): PlanNode {
  try {
    return explainQuery(query);
  } catch {
    // The failure itself must still be reported when the plan is too broken to print.
    return { operator: 'Unprintable', attributes: {}, children: [] };
  }
}

/** An integrity failure in the words of the printed plan. */
export function invalidPlan({ violation, after, step }: IntegrityError): InvalidPlanError {
  const { check, column: id } = violation;
  // A column that a rule dropped has its name only in the plan before.
  const column = id === undefined ? undefined : (labelsOf(after).get(id) ?? (step && labelsOf(step.before).get(id)));
  const subject = column === undefined ? 'a column ' : `column ${column} `;
  return new InvalidPlanError({
    check,
    message: (id === undefined ? '' : subject) + violation.message,
    operator: operatorName(violation.operator),
    column,
    after: explainBroken(after),
    ...(step && { rule: step.rule, batch: step.batch, before: explainQuery(step.before) }),
  });
}
