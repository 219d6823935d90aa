import type { PlanlockError } from '../../src/base/errors.js';
import type { LocatedDocument, Snippet, Source, Span } from '../../src/base/source.js';

/** A parameter that stands for several values: a list, a row with these fields, or a list of such rows. */
export interface ParameterShape {
  readonly isList: boolean;
  readonly fields?: readonly string[];
}

export interface SqlInput {
  readonly kind: 'sql';
  /** One statement, without its closing semicolon. */
  readonly sql: Snippet;
  /** What pgTyped's `@param` declares, by name. */
  readonly shapes?: Readonly<Record<string, ParameterShape>>;
}

export type CaseInput =
  | SqlInput
  /** The case's whole map, which holds `plan` and maybe `shared`. */
  | { readonly kind: 'plan'; readonly document: LocatedDocument }
  | { readonly kind: 'substrait'; readonly source: Source };

/** What must hold whatever the golden says. */
export interface Expectations {
  /** Rules that change the plan in `on`. */
  readonly fires?: readonly string[];
  readonly notFires?: readonly string[];
  /** By function, then by variant. */
  readonly evaluations?: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** The integrity check that must fail. */
  readonly invalid?: string;
  /** Text that the engine's refusal of the case must hold. */
  readonly error?: string;
}

export type OperatorPolicy = string | { readonly operator: string; readonly tables?: readonly string[] };
export type IndexPolicy = string | { readonly table: string; readonly index?: string };

/** What a plan must never be. docs/policies.md describes each key. */
export interface Policies {
  readonly forbid?: readonly OperatorPolicy[];
  readonly allow?: readonly OperatorPolicy[];
  readonly 'require-index'?: readonly IndexPolicy[];
  readonly 'max-cost'?: number;
  readonly 'max-cost-growth'?: number;
}

export type ScalarValue = string | number | boolean | null;
export type ParameterValue = ScalarValue | readonly ParameterValue[] | { readonly [key: string]: ParameterValue };

export interface Case {
  readonly id: string;
  /** For a case with no name, its place in its file, from 1, and the start of its id, which has come of that place. */
  readonly unnamed?: { readonly position: number; readonly stem: string };
  /** Why it is not checked. */
  readonly skip?: string;
  /** How often the application ran the query, for a case that was captured. */
  readonly calls?: number;
  /** Where it starts. */
  readonly span: Span;
  readonly input: CaseInput;
  readonly expect: Expectations;
  /** Values for parameters such as `$1` and `:name`, under the keys `1` and `name`. */
  readonly parameters: Readonly<Record<string, ParameterValue>>;
  readonly policies?: Policies;
  /** Rules switched for this case alone, in every variant. */
  readonly enable: readonly string[];
  readonly disable: readonly string[];
}

/** A case that is all of its source, and asks for nothing. */
export const bareCase = (id: string, source: Source, input: CaseInput): Case => ({
  id,
  span: { source, offset: 0 },
  input,
  expect: {},
  parameters: {},
  enable: [],
  disable: [],
});

/** A file that could not be read. Nobody knows which cases it holds, so their goldens are no orphans. */
export interface LoadFailure {
  /** The id that its cases have, or start with. */
  readonly id: string;
  readonly error: PlanlockError;
}

export interface Corpus {
  /** Sorted by id. */
  readonly cases: readonly Case[];
  /** The cases that have `skip`. They are not among `cases`, but they still own their goldens. */
  readonly skipped: readonly Case[];
  readonly failures: readonly LoadFailure[];
}
