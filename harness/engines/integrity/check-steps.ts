import {
  InvalidPlanError,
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

type Place = Pick<IntegrityFailure, 'rule' | 'batch' | 'isFinal'>;

export const statedIn = (snapshot: Snapshot): StatedNode => snapshot.stated?.() ?? snapshot.tree();

/** Judges the plans of one case in their order. A fault is put down to the step that brings it, and to no later one. */
class StepJudge {
  private standing: ReadonlySet<string> = new Set();

  constructor(
    private readonly validation: Validation,
    private readonly input: StatedNode,
  ) {}

  errorIn(after: Snapshot, place: Place, before?: Snapshot): InvalidPlanError | undefined {
    const plan = statedIn(after);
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
      ...(before && { before: before.tree() }),
      after: after.tree(),
    });
  }
}

/** Throws at the first fault that is not accepted, with the steps that led to it. */
export function checkSteps(validation: Validation, final: Snapshot, trace: Trace | undefined): void {
  if (!trace) {
    const error = new StepJudge(validation, statedIn(final)).errorIn(final, { isFinal: true });
    if (error) throw error;
    return;
  }
  const judge = new StepJudge(validation, statedIn(trace.input));
  const inInput = judge.errorIn(trace.input, {});
  if (inInput) throw withTrace(inInput, { ...trace, steps: [], idleAtEnd: [] });
  for (const [index, step] of trace.steps.entries()) {
    const error = judge.errorIn(step, { rule: step.rule, batch: step.batch }, trace.steps[index - 1] ?? trace.input);
    if (error) {
      const steps = [...trace.steps.slice(0, index), { ...step, fault: error.message }];
      throw withTrace(error, { ...trace, steps, idleAtEnd: [] });
    }
  }
  const inFinal = judge.errorIn(final, { isFinal: true });
  if (inFinal) throw withTrace(inFinal, trace);
}
