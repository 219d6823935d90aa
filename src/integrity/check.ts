import type { ColumnRef, Expr } from '../plan/expressions.js';
import type { Id } from '../plan/ids.js';
import type { Column, Plan, Query } from '../plan/operators.js';

export interface Problem {
  /** With a column, this goes on from its name: "is defined twice". */
  readonly message: string;
  readonly column?: Id;
}

export interface LocatedProblem extends Problem {
  readonly operator: Plan;
}

/** What a step left unchanged is not judged again, except by `query`. */
export interface IntegrityCheck {
  readonly name: string;
  /** Judges each node of each new expression by itself, bar the references to columns. */
  expression?(expr: Expr): Problem | undefined;
  /** Judges each reference of each new operator against the column that its inputs produce, if they do. */
  reference?(ref: ColumnRef, produced: Column | undefined): Problem | undefined;
  /** Judges each new operator by its own subtree. Those in subqueries get calls of their own. */
  operator?(plan: Plan): Problem | undefined;
  /** Judges the whole query after every step. `input` is the query before any rule ran. */
  query?(query: Query, input: Query): LocatedProblem | undefined;
}

export interface Violation extends LocatedProblem {
  readonly check: string;
}

export function firstProblem<T, Found extends Problem>(
  items: readonly T[],
  judge: (item: T, index: number) => Found | undefined,
): Found | undefined {
  for (let index = 0; index < items.length; index++) {
    const problem = judge(items[index] as T, index);
    if (problem) return problem;
  }
  return undefined;
}
