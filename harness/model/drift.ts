/** From the least to the most serious. */
export const SEVERITIES = ['cosmetic', 'improved', 'changed', 'regressed'] as const;

export type Severity = (typeof SEVERITIES)[number];

export interface Drift {
  readonly severity: Severity;
  /** Why it has that severity. */
  readonly reason: string;
  /** What changed, in the user's words. */
  readonly changes: readonly string[];
  /** Rule names, or `query`, `schema`, `data`, `engine version`, `unknown`. The likeliest is first. */
  readonly causes: readonly string[];
  /** The first cause as a phrase, such as "push-filters was switched off". */
  readonly explanation: string;
  /** The kind of change that weighs most, in words that fit any case, such as "new cross product". */
  readonly pattern: string;
  /** How much changed. It orders cases of one severity, and has no unit. */
  readonly magnitude: number;
  /** The evidence that would decide could not be compared. `--fail-on` never lets such a drift pass. */
  readonly inconclusive?: boolean;
  /** Equal for cases that changed in the same way. */
  readonly signature: string;
  /** From 1, worst first. Set once all cases are in. */
  readonly group?: number;
}

/** Whether `--fail-on` lets a drift pass. */
export const isMilderThan = ({ severity, inconclusive }: Drift, failOn: Severity): boolean =>
  !inconclusive && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(failOn);
