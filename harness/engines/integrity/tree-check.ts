import type { StatedNode } from '../../model/engine.js';

export interface TreeProblem {
  /** With a column, this goes on from its name: "is defined twice". */
  readonly message: string;
  /** Its name. */
  readonly column?: string;
}

export interface Fault extends TreeProblem {
  readonly operator: StatedNode;
}

/** An integrity check that needs only the neutral tree. */
export interface TreeCheck {
  readonly name: string;
  /** All that is wrong with a plan, since some of it may be accepted. `input` is the plan before any rule. */
  faultsIn(plan: StatedNode, input: StatedNode): Fault[];
}
