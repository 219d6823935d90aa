import type { Violation } from '../integrity/check.js';
import { PlanlockError } from '../plan/errors.js';
import type { Query } from '../plan/operators.js';

/** A rule threw, or a batch did not settle. */
export class RuleError extends PlanlockError {}

export class IntegrityError extends PlanlockError {
  constructor(
    readonly violation: Violation,
    readonly after: Query,
    /** Absent when the input plan was already invalid. */
    readonly step?: { readonly rule: string; readonly batch: string; readonly before: Query },
  ) {
    super(`integrity check "${violation.check}" failed: ${violation.message}`);
  }
}
