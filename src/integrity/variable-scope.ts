import { operatorHolds } from '../plan/contents.js';
import { hasFreeVariable } from '../plan/references.js';
import { expressionsOf } from '../plan/walk-plan.js';
import type { IntegrityCheck } from './check.js';

/** A `With` value or lambda parameter is read only in the body that binds it. */
export const variableScope: IntegrityCheck = {
  name: 'variable-scope',
  operator: (plan) =>
    operatorHolds(plan, 'variable') && expressionsOf(plan).some((expr) => hasFreeVariable(expr))
      ? { message: 'a With value or lambda parameter is read outside the body that defines it' }
      : undefined,
};
