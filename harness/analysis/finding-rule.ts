import type { Operator } from './operator.js';
import type { PlanAnalysis } from './plan-analysis.js';

/** One place where a rule finds its harm. */
export interface Harm {
  readonly operator: Operator;
  readonly table?: string;
  /** Starts in lower case, and has no full stop. */
  readonly message: string;
  readonly hint?: string;
  /** Tells it from other harms on its table. With an equal one in the golden's plan it is accepted. The default is the kind. */
  readonly key?: string;
  /** The scan that an index might spare. */
  readonly scan?: Operator;
  /** It is no harm if no index mends it. */
  readonly needsFix?: boolean;
}

/** Finds a harm that a plan shows by itself. */
export interface FindingRule {
  readonly kind: string;
  find(plan: PlanAnalysis): readonly Harm[];
}

/** Only gives the rule its type. */
export const defineFinding = (rule: FindingRule): FindingRule => rule;
