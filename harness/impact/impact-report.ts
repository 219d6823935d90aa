import type { Contents, RuleInfo, Work } from '../model/engine.js';
import type { CaseResult, Report } from '../model/report.js';

/** What having a rule on does to a case: `regressed` is a loss. */
export type Effect = 'improved' | 'changed' | 'regressed';

/** A case whose plan depends on a rule. */
export interface CaseImpact {
  readonly id: string;
  readonly effect: Effect;
  readonly reason: string;
  /** What the rule does to the plan, the most telling change first. */
  readonly changes: readonly string[];
  /** Absent when that plan was not run, or did not finish. */
  readonly with?: Work;
  readonly without?: Work;
  /** The side whose plan was given up on, as far too costly. */
  readonly overBudget?: 'with' | 'without';
  /** The two plans and their counts. Kept only for a report that shows them. */
  readonly runs?: Readonly<Record<'with' | 'without', Contents>>;
}

export interface RuleImpact {
  readonly name: string;
  readonly state: RuleInfo['state'];
  /** Whether the variant has it on. Its impact is measured by switching it the other way. */
  readonly on: boolean;
  /** The cases in which it fired. Absent when the engine does not say. */
  readonly fired?: number;
  /** Milliseconds in the rule, over all cases. Absent when the engine does not say. */
  readonly planningMs?: number;
  /** How many of the cases that it changes ran both ways. `with` and `without` are sums over those alone. */
  readonly counted?: number;
  readonly with?: Work;
  readonly without?: Work;
  /** The biggest win first, the biggest loss last. */
  readonly cases: readonly CaseImpact[];
}

export interface ImpactReport extends Pick<Report, 'engine' | 'notes' | 'exitCode'> {
  readonly command: 'impact';
  readonly variant: string;
  /** How many cases were measured. */
  readonly caseCount: number;
  /** Milliseconds in all rules of the variant, over all cases. */
  readonly planningMs?: number;
  /** The rule that changes most cases first. */
  readonly rules: readonly RuleImpact[];
  /** The rules that neither fire in any case nor change one. */
  readonly unexercised: readonly string[];
  /** What could not be measured. */
  readonly failures: readonly CaseResult[];
}
