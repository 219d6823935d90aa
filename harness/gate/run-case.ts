import type { Span } from '../../src/plan/source.js';
import type { Case } from '../suite/case.js';
import { evaluateCase } from './evaluate-case.js';
import { failureOf } from './failure.js';
import { gateCase } from './gate-case.js';
import type { CaseResult } from './report.js';
import type { Planner, Session } from './session.js';
import type { Task } from './task.js';

/** The same error in each selected variant. */
export function failEveryVariant({ variants }: Planner, id: string, error: unknown, span?: Span): CaseResult[] {
  const failure = failureOf(error, span);
  return variants.map(({ name }) => ({ id, variant: name, ...failure }));
}

/** One case's results. Whatever it throws becomes its own error, so that the others still run. */
export async function runCase(
  session: Session,
  testCase: Case,
  task: Task,
  only?: readonly string[],
): Promise<CaseResult[]> {
  try {
    return await (task.command === 'run' ? evaluateCase(session, testCase) : gateCase(session, testCase, task, only));
  } catch (error) {
    return failEveryVariant(session, testCase.id, error, testCase.span);
  }
}
