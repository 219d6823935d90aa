import { EvaluationError, LimitError } from '../../src/base/errors.js';
import { compareRows, describeDifference } from '../model/compare-rows.js';
import type { Evaluation } from '../model/engine.js';

/** What running a query came to: its rows, or the error that it raised. */
export interface Answer {
  /** Whose it is, in words for a message. */
  readonly name: string;
  readonly outcome: Evaluation | EvaluationError;
}

/** Absent when the work limit stopped it, or there was nothing to run. */
export async function answerOf(name: string, run: () => Promise<Evaluation> | undefined): Promise<Answer | undefined> {
  try {
    const outcome = await run();
    return outcome && { name, outcome };
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    if (error instanceof EvaluationError) return { name, outcome: error };
    throw error;
  }
}

export const rowsOf = (answer: Answer | undefined): Evaluation | undefined =>
  answer?.outcome instanceof EvaluationError ? undefined : answer?.outcome;

/** How an answer departs from one that is trusted, if it does. It may lack an error of that one's, but not add one. */
export function departure(answer: Answer, trusted: Answer): string | undefined {
  const expected = rowsOf(trusted);
  if (!expected) return undefined;
  if (answer.outcome instanceof EvaluationError) {
    return `${answer.name} raises an error and ${trusted.name} does not: ${answer.outcome.message}`;
  }
  const difference = compareRows(answer.outcome, expected);
  // A plan may settle what the query leaves open, and so allow fewer differences than SQL does.
  if (!difference || expected.allowed?.unfixed !== undefined) return undefined;
  return describeDifference(difference, answer.name, trusted.name);
}
