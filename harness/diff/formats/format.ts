import type { PlanNode } from '../../../src/base/tree.js';
import type { PlanConventions } from '../../model/conventions/conventions.js';
import type { Line } from './outline.js';

/**
 * What may differ between two texts of one plan. Two equal trees pass only if their texts differ in nothing else, so a
 * reader that overlooks something cannot hide a change. Each pattern is global.
 */
export interface Notation {
  /** What a run measured, or what only the tree can tell apart. */
  readonly ignored?: RegExp;
  /** Generated names, whose numbers may be mapped one to one. */
  readonly ids?: RegExp;
  /** The same for the numbers of operators, which a tree has no need of. */
  readonly serials?: RegExp;
  /** The same for the positions of columns that are also named, which the tree leaves out where it can. */
  readonly positions?: RegExp;
  /** Names that look generated but may be the user's. To renumber them is cosmetic. */
  readonly likelyIds?: RegExp;
  /** Figures that may move within the tolerance. */
  readonly estimates?: RegExp;
  /** They come from fixed statistics, as in a planner's tests, so even a small move is shown. It is cosmetic. */
  readonly hasSteadyEstimates?: boolean;
  /** Brings the spellings of all versions to one. To go from one to another is cosmetic. */
  readonly spellings?: readonly (readonly [RegExp, string])[];
}

export interface ReadPlans {
  readonly engine: string;
  readonly trees: readonly PlanNode[];
  readonly notation: Notation;
  /** The text that the notation is about. Absent means the lines that were read. */
  readonly text?: string;
}

/** One tool's way to print a plan. */
export interface PlanFormat {
  recognizes(text: string): boolean;
  readonly conventions?: PlanConventions;
  /** With `allAreIds`, every `#12` is a column's id, and none a part of a string. */
  read(lines: readonly Line[], allAreIds: boolean): ReadPlans;
}
