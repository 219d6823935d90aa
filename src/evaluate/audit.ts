import { hashKeyFor, type HashKey } from '../catalog/values/compare.js';
import type { Plan, Sort } from '../plan/operators.js';
import { schemaOf } from '../plan/schema.js';
import type { SqlType } from '../plan/types.js';
import { valueIdentity } from '../plan/values.js';
import type { Context, Evaluator } from './context.js';
import type { Keyed, Ordering } from './ordering.js';

/** The sort that decides the order of an operator's rows, if any does. */
export function sortOf(plan: Plan): Sort | undefined {
  if (plan.kind === 'sort') return plan;
  const keepsOrder =
    plan.kind === 'project' || plan.kind === 'filter' || plan.kind === 'limit' || plan.kind === 'result';
  return keepsOrder ? sortOf(plan.input) : undefined;
}

/** Reads the operator's current row as text that is equal only for identical rows. */
export function rowIdentity(plan: Plan, context: Context): () => string {
  const cells = schemaOf(plan).map(({ id }) => context.cell(id));
  return () => valueIdentity(cells.map((cell) => cell.value));
}

/** Collects the choices that SQL left to an evaluation, and that mattered on this data. */
export class Audit {
  /** Why another right evaluation may return other rows. */
  unfixed: string | undefined;
  /** One of two equal values that print differently, such as 1.0 and 1.00, stood for both. */
  choseAmongEquals = false;
  private readonly tieRuns = new Map<Sort | undefined, { run: number }>();

  /** Which run of tied rows the sort's current row is in. Without a sort, all rows tie. */
  tiesOf(sort: Sort | undefined): { run: number } {
    const ties = this.tieRuns.get(sort) ?? { run: 0 };
    this.tieRuns.set(sort, ties);
    return ties;
  }

  /** For something that depends on the order of sorted items: notes whether any that tie are different. */
  checkTies<T>(name: string, sorted: readonly Keyed<T>[], ordering: Ordering, identityOf: (item: T) => string): void {
    const differsFromTie = (entry: Keyed<T>, index: number): boolean => {
      const before = sorted[index - 1];
      return !!before && ordering.compare(before, entry) === 0 && identityOf(before.item) !== identityOf(entry.item);
    };
    if (!this.unfixed && sorted.some(differsFromTie)) this.unfixed = `${name} depends on the order of rows that tie`;
  }

  /** Watches values of which any one may stand for those equal to it. */
  watchEquals(evaluate: Evaluator, type: SqlType): Evaluator {
    const keyOf = type.kind === 'decimal' && type.scale === undefined ? hashKeyFor(type) : undefined;
    if (!keyOf) return evaluate;
    const seen = new Map<HashKey, string>();
    return () => {
      const value = evaluate();
      const identity = valueIdentity(value);
      if ((seen.get(keyOf(value)) ?? identity) !== identity) this.choseAmongEquals = true;
      seen.set(keyOf(value), identity);
      return value;
    };
  }
}
