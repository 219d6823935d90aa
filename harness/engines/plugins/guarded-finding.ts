import * as v from 'valibot';
import { withDeadline } from '../../../src/base/deadline.js';
import { messageOf, PlanlockError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { FindingRule } from '../../analysis/finding-rule.js';
import { Operator } from '../../analysis/operator.js';

const text = v.optional(v.string());
const harms = v.array(
  v.object({ operator: v.instance(Operator), message: v.string(), table: text, hint: text, key: text }),
);

export const tooSlow = (): Error => new Error(`it did not return within ${LIMITS.pluginRuleSeconds} seconds`);

/** A plugin's rule that throws, hangs or returns something else is an error that names it. */
export function guardedFinding(rule: FindingRule, file: string): FindingRule {
  return {
    ...rule,
    find(plan) {
      try {
        const found = withDeadline(LIMITS.pluginRuleSeconds, () => rule.find(plan), tooSlow);
        if (v.is(harms, found)) return found;
        throw new Error('find must return a list of { operator, message }, with operators of the plan');
      } catch (error) {
        throw new PlanlockError(`${file}: finding ${rule.kind} failed: ${messageOf(error)}`);
      }
    },
  };
}
