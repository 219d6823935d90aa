import type { Expr } from '../plan/expressions.js';
import type { Id } from '../plan/ids.js';
import type { Plan, Query } from '../plan/operators.js';

export interface Problem {
  /** With a column, this goes on from its name: "is defined twice". */
  readonly message: string;
  readonly column?: Id;
}

export interface LocatedProblem extends Problem {
  readonly operator: Plan;
}

export interface IntegrityCheck {
  readonly name: string;
  /**
   * Judges one operator by its own subtree alone, so that an unchanged one is never judged twice. `nodes` lists its
   * expressions and all below them, parents first. The operators of subqueries get calls of their own.
   */
  operator?(plan: Plan, nodes: readonly Expr[]): Problem | undefined;
  /** Judges the whole query after every step. `input` is the query before any rule ran. */
  query?(query: Query, input: Query): LocatedProblem | undefined;
}

export interface Violation extends LocatedProblem {
  readonly check: string;
}

export function firstProblem<T, Found extends Problem>(
  items: Iterable<T>,
  judge: (item: T) => Found | undefined,
): Found | undefined {
  for (const item of items) {
    const problem = judge(item);
    if (problem) return problem;
  }
  return undefined;
}
