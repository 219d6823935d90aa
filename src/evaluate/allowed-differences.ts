import { at, groupBy } from '../base/collections.js';
import { PlanlockError } from '../base/errors.js';
import { formatValue } from '../catalog/values/format.js';
import { holdsOperator, isDeterministicPlan } from '../plan/contents.js';
import type { Limit, Plan, PlanOf, Query } from '../plan/operators.js';
import { isFloat, type SqlType } from '../plan/types.js';
import { valueIdentity, type Row } from '../plan/values.js';
import { mapInputs } from '../plan/walk-plan.js';
import { treesOf } from '../plan/walk-query.js';
import { Audit, sortOf } from './audit.js';
import { createContext, environmentOf } from './create-context.js';
import { compileResultRow, type EvaluationOptions } from './evaluate.js';
import { Meter } from './meter.js';
import { seededRandom } from './random.js';

/** How far SQL leaves an answer open: within that, another right answer may differ from it. */
export interface AllowedDifferences {
  /** Columns computed in floating point, where the order of operations moves the last digits. */
  readonly inexactColumns: readonly number[];
  /** Those of them that have single precision. */
  readonly realColumns?: readonly number[];
  /** Columns of `char` with no length, whose values may have lost the spaces that padded them. */
  readonly unpaddedColumns?: readonly number[];
  /** Under ORDER BY, the lengths of the runs of rows that tie. Absent when any order is right. */
  readonly tieRuns?: readonly number[];
  /** Rows that tie with the first or last run, and that the final OFFSET or LIMIT cut off. They could stand in. */
  readonly cutTies?: readonly (readonly (string | null)[])[];
  /** Why the rows themselves are not fixed: a volatile function, or ties at an inner LIMIT or under `row_number`. */
  readonly unfixed?: string;
  /** A volatile function was seen to change the rows or their order. */
  readonly byChance?: boolean;
}

interface Ranked {
  readonly row: Row;
  /** The run of ties that it is in. */
  readonly run: number;
}

interface Survey {
  readonly kept: readonly Ranked[];
  readonly cut: readonly Ranked[];
  readonly audit: Audit;
}

const keepsEveryRow = (plan: Plan): plan is PlanOf<'result' | 'project'> =>
  plan.kind === 'result' || plan.kind === 'project';

const finalLimit = (plan: Plan): Limit | undefined =>
  keepsEveryRow(plan) ? finalLimit(plan.input) : plan.kind === 'limit' ? plan : undefined;

/** The order of a subquery's rows is no promise once they are filtered: another engine may do that with a join. */
const isSortedLast = (plan: Plan): boolean =>
  plan.kind === 'sort' || ((keepsEveryRow(plan) || plan.kind === 'limit') && isSortedLast(plan.input));

const without = (limit: Limit, plan: Plan): Plan =>
  plan === limit ? limit.input : mapInputs(plan, (input) => without(limit, input));

/** Runs the query under audit, and past its final limit to the end of the last run of ties. */
function survey({ shared, root }: Query, { tables, workLimit }: EvaluationOptions, random: () => number): Survey {
  const meter = new Meter(workLimit);
  const audit = new Audit();
  const context = createContext({ meter, environment: environmentOf(meter, random), tables, shared, audit });
  const limit = finalLimit(root);
  const start = limit?.offset ?? 0;
  const end = start + (limit?.count ?? Infinity);
  const ties = audit.tiesOf(sortOf(root));
  const currentRow = compileResultRow(root, context);
  const rows: Ranked[] = [];
  if (start < end) {
    context.plan(limit ? without(limit, root) : root)(() => {
      if (rows.length >= end && rows.at(-1)?.run !== ties.run) return false;
      rows.push({ row: currentRow(), run: ties.run });
      return true;
    });
  }
  const kept = rows.slice(start, end);
  // A rule may have copied the limit to an input that happens to be sorted. That fixes this plan's rows, not the query's.
  if (limit && kept.length === limit.count && !sortOf(root) && holdsOperator(limit.input, 'limit')) {
    audit.unfixed ??= 'a LIMIT without ORDER BY picks among the rows of another';
  }
  const cut = [...rows.slice(0, start).filter(({ run }) => run === kept[0]?.run), ...rows.slice(end)];
  return { kept, cut, audit };
}

/** Other streams for `random()`, among them one near each end, where a threshold that is rarely crossed would be. */
function otherChances(seed: string): (() => number)[] {
  const random = seededRandom(`${seed} again`);
  return [random, random, random, random, () => random() / 2 ** 20, () => 1 - (1 + random()) / 2 ** 20];
}

/** What is left open by the query's volatile functions, judged by running it again. */
function leftToChance(query: Query, options: EvaluationOptions, first: Survey): 'rows' | 'order' | undefined {
  if (treesOf(query).every(isDeterministicPlan)) return undefined;
  const identities = ({ kept }: Survey): string[] => kept.map(({ row }) => valueIdentity(row));
  const [expected, ...others] = [
    first,
    ...otherChances(options.seed).map((random) => survey(query, options, random)),
  ].map(identities);
  if (others.every((rows) => rows.join() === expected?.join())) return undefined;
  return others.every((rows) => rows.toSorted().join() === expected?.toSorted().join()) ? 'order' : 'rows';
}

function judge(query: Query, options: EvaluationOptions): AllowedDifferences {
  const found = survey(query, options, seededRandom(options.seed));
  const { kept, cut, audit } = found;
  const types = query.root.columns.map(({ expr }) => expr.type);
  const columnsThat = (test: (type: SqlType) => boolean): number[] =>
    types.flatMap((type, index) => (test(type) ? [index] : []));
  const chance = leftToChance(query, options, found);
  const isOrdered = isSortedLast(query.root) && chance === undefined;
  return {
    inexactColumns: columnsThat((type) => isFloat(type) || (audit.choseAmongEquals && type.kind === 'decimal')),
    realColumns: columnsThat((type) => type.kind === 'real'),
    unpaddedColumns: columnsThat((type) => type.kind === 'char' && type.length === undefined),
    tieRuns: isOrdered ? [...groupBy(kept, ({ run }) => run).values()].map((run) => run.length) : undefined,
    cutTies: cut.map(({ row }) => row.map((value, index) => formatValue(value, at(types, index)))),
    unfixed: chance === 'rows' ? 'a volatile function decides the rows' : audit.unfixed,
    byChance: chance !== undefined,
  };
}

/** Judged on the data: ties that this data does not have leave nothing open. */
export function allowedDifferencesOf(query: Query, options: EvaluationOptions): AllowedDifferences {
  try {
    return judge(query, options);
  } catch (error) {
    if (!(error instanceof PlanlockError)) throw error;
    return { inexactColumns: [], unfixed: `the rows that it could also have returned are unknown: ${error.message}` };
  }
}
