import { sum } from '../../../src/base/collections.js';
import type { Counts, Evaluation, Planned, RunOptions } from '../../model/engine.js';

interface Running {
  /** Whether the config asks for counts. */
  readonly counts: boolean | undefined;
  /** Why the plan cannot be run, if it cannot. */
  readonly obstacle: string | undefined;
  /** Why this case is never run, whatever the data. */
  readonly whyNotRun?: string;
  /** Why its counts would differ from run to run. */
  readonly whyNotCounted?: string;
  readonly warnings?: readonly string[];
  evaluate(options?: RunOptions): Promise<Evaluation>;
}

/** For a run that was only for the counts. */
export const NO_ANSWER: Evaluation = { columns: [], rows: [] };

export const NO_DATA = 'the config names no data';

export const ONLY_PLANNED = {
  write: 'a write is only planned, never run',
  lock: 'a query that locks rows is only planned, never run',
  open: 'a parameter has no value, so the case is only planned',
} as const;

/** Adds the calls of each function. A case that names no counted function has no total. */
export function withCalls(counts: Counts, evaluations: Counts['evaluations']): Counts {
  const calls = Object.values(evaluations);
  return calls.length === 0 ? counts : { ...counts, evaluations, work: { evaluations: sum(calls), ...counts.work } };
}

/** The part of `Planned` that is about running it. Counts that were asked for are never dropped in silence. */
export function running({
  counts = false,
  obstacle,
  whyNotRun,
  whyNotCounted,
  warnings = [],
  evaluate,
}: Running): Pick<Planned, 'counted' | 'evaluate' | 'warnings' | 'whyNotRun'> {
  const reason = obstacle ?? whyNotRun ?? whyNotCounted;
  return {
    counted: counts && reason === undefined,
    ...((obstacle ?? whyNotRun) === undefined && { evaluate }),
    ...(whyNotRun !== undefined && { whyNotRun }),
    warnings: counts && reason !== undefined ? [...warnings, `rows are not counted: ${reason}`] : warnings,
  };
}
