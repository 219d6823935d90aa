import { withDeadline } from '../../../../src/base/deadline.js';
import { messageOf } from '../../../../src/base/errors.js';
import { LIMITS } from '../../../../src/base/limits.js';
import type { IntegrityCheck } from '../../../../src/integrity/check.js';
import { RuleError } from '../../../../src/optimizer/errors.js';
import type { Rule } from '../../../../src/optimizer/rule.js';
import { derived } from '../../../../src/plan/derived.js';
import type { Query } from '../../../../src/plan/operators.js';
import { tooSlow } from '../../plugins/guarded-finding.js';
import { offTheClock, onTheClock } from '../rule-clock.js';

const isPlainData = (value: unknown): value is object =>
  Array.isArray(value) || (typeof value === 'object' && value?.constructor === Object);

/** Variants and steps share their nodes, so an edit in place would reach them all. Each node is frozen only once. */
const freeze: (node: object) => true = derived((node: object) => {
  if (Object.isFrozen(node)) return true;
  for (const part of Object.values(Object.freeze(node))) if (isPlainData(part)) freeze(part);
  return true;
});

const REFUSED_EDIT = /read.only property|not extensible|Cannot delete property|Cannot redefine property/;

/** Runs a plugin's code on a plan that it cannot edit. */
function onFrozen<T>(node: object, call: () => T): T {
  freeze(node);
  try {
    return call();
  } catch (error) {
    if (!REFUSED_EDIT.test(messageOf(error))) throw error;
    throw new Error(`it edited the plan in place, and must make a changed copy (${messageOf(error)})`, {
      cause: error,
    });
  }
}

export function guardedRule(rule: Rule): Rule {
  return {
    ...rule,
    prepare(ruleContext) {
      const pass = rule.prepare(ruleContext);
      return (query) => {
        const timed = (): Query => onTheClock(() => pass(query));
        return offTheClock(() => onFrozen(query, () => withDeadline(LIMITS.pluginRuleSeconds, timed, tooSlow)));
      };
    },
  };
}

/** A check that throws must not be taken for a fault of the rule that ran before it. */
export function guardedCheck(check: IntegrityCheck): IntegrityCheck {
  const blamed = <T>(node: object, judge: () => T): T => {
    try {
      return onFrozen(node, judge);
    } catch (error) {
      throw new RuleError(`integrity check ${check.name} threw: ${messageOf(error)}`);
    }
  };
  return {
    name: check.name,
    expression: (expr) => blamed(expr, () => check.expression?.(expr)),
    reference: (ref, produced) => blamed(ref, () => check.reference?.(ref, produced)),
    operator: (plan) => blamed(plan, () => check.operator?.(plan)),
    query: (query, input) => blamed(query, () => check.query?.(query, input)),
  };
}
