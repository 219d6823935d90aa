import {
  InvalidPlanError,
  withoutColumns,
  withTrace,
  type IntegrityFailure,
  type Snapshot,
  type StatedNode,
  type Trace,
} from '../../model/engine.js';
import type { Fault, TreeCheck } from './tree-check.js';

export interface Validation {
  readonly checks: readonly TreeCheck[];
  accepts(failure: Pick<IntegrityFailure, 'check' | 'rule' | 'column'>): boolean;
}

type Place = Pick<IntegrityFailure, 'rule' | 'batch' | 'before' | 'isFinal'>;

export const statedIn = (snapshot: Snapshot): StatedNode => snapshot.stated?.() ?? snapshot.tree();

/** Judges the plans of one case in their order. A fault is put down to the step that brings it, and to no later one. */
class StepJudge {
  private standing: ReadonlySet<string> = new Set();

  constructor(
    private readonly validation: Validation,
    private readonly input: StatedNode,
  ) {}

  errorIn(plan: StatedNode, place: Place): InvalidPlanError | undefined {
    const { checks, accepts } = this.validation;
    const faults = checks.flatMap((check) =>
      check.faultsIn(plan, this.input).map((fault) => ({ ...fault, check: check.name })),
    );
    // Without the operator, since rules move an expression from one to another.
    const keyOf = ({ check, column, message }: Fault & { check: string }): string =>
      JSON.stringify([check, column, message]);
    const fresh = faults.find((fault) => !this.standing.has(keyOf(fault)) && !accepts({ ...fault, rule: place.rule }));
    this.standing = new Set(faults.map(keyOf));
    if (!fresh) return undefined;
    const { check, column, message, operator } = fresh;
    return new InvalidPlanError({
      check,
      message: column === undefined ? message : `column ${column} ${message}`,
      operator: operator.operator,
      column,
      ...place,
      ...(place.before && { before: withoutColumns(place.before) }),
      after: withoutColumns(plan),
    });
  }
}

/** Throws at the first fault that is not accepted, with the steps that led to it. */
export function checkSteps(validation: Validation, final: StatedNode, trace: Trace | undefined): void {
  if (!trace) {
    const error = new StepJudge(validation, final).errorIn(final, { isFinal: true });
    if (error) throw error;
    return;
  }
  let before = statedIn(trace.input);
  const judge = new StepJudge(validation, before);
  const inInput = judge.errorIn(before, {});
  if (inInput) throw withTrace(inInput, { ...trace, steps: [], idleAtEnd: [] });
  for (const [index, step] of trace.steps.entries()) {
    const after = statedIn(step);
    const error = judge.errorIn(after, { rule: step.rule, batch: step.batch, before });
    if (error) {
      const steps = [...trace.steps.slice(0, index), { ...step, fault: error.message }];
      throw withTrace(error, { ...trace, steps, idleAtEnd: [] });
    }
    before = after;
  }
  const inFinal = judge.errorIn(final, { isFinal: true });
  if (inFinal) throw withTrace(inFinal, trace);
}
