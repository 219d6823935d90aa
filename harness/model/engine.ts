import { PlanlockError } from '../../src/base/errors.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { AllowedDifferences } from '../../src/evaluate/allowed-differences.js';
import type { RuleState } from '../../src/optimizer/rule.js';
import type { Advisor } from './advisor.js';
import type { Case } from './case.js';

export interface RuleInfo {
  readonly name: string;
  readonly description: string;
  readonly state: RuleState;
}

/**
 * An optimizer, as the gate sees it. Calls never overlap. A failure is thrown: `InputError` for a case that the engine
 * rejects, `InvalidPlanError`, `EvaluationError`, `LimitError` or `EngineError`. The next call must work all the same.
 */
export interface Engine {
  /** Also the folder of its goldens. */
  readonly name: string;
  readonly version: string;
  readonly rules: readonly RuleInfo[];
  /** What `review` is when the config leaves it out. */
  readonly defaultReview: readonly string[];
  /** Rules without which ordinary queries do not finish. `verify` keeps them on in its least optimized plan. */
  readonly essentialRules?: readonly string[];
  /** Every table that a plan can scan, as plans name it. Absent when the engine cannot list them. */
  readonly tables?: readonly string[];
  /** What the user should know of the whole run, such as that a setting has no effect. */
  readonly notes?: readonly string[];
  /** Whether a case may start before the last has ended, so that one is read and judged while the engine plans the next. */
  readonly overlapsCases?: boolean;
  readonly advisor?: Advisor;
  /** Every name that its evaluation counts can hold. Absent when the engine cannot list them. */
  countedNames?(): ReadonlySet<string>;
  /** Plans with exactly these rules on. The required ones are always among them. */
  plan(testCase: Case, rules: ReadonlySet<string>): Promise<Planned>;
  close(): Promise<void>;
}

export const requiredAmong = (rules: readonly Pick<RuleInfo, 'name' | 'state'>[]): string[] =>
  rules.filter(({ state }) => state === 'required').map(({ name }) => name);

export const defaultRulesOf = ({ rules }: Engine): Set<string> =>
  new Set(rules.filter(({ state }) => state !== 'opt-in').map(({ name }) => name));

export interface StatedReference {
  readonly id: string;
  readonly name?: string;
  readonly nullable?: boolean;
}

export interface StatedColumn extends StatedReference {
  readonly name: string;
  readonly type?: string;
}

/** A node with the columns that it gives and those that it reads, where the engine states them. No golden holds them. */
export interface StatedNode extends PlanNode {
  readonly output?: readonly StatedColumn[];
  readonly references?: readonly StatedReference[];
  readonly children: readonly StatedNode[];
}

export const withoutColumns = ({ operator, attributes, estimates, children }: StatedNode): PlanNode => ({
  operator,
  attributes,
  ...(estimates && { estimates }),
  children: children.map(withoutColumns),
});

/** One case, planned. Beyond the tree, everything is computed only when asked for. */
export interface Planned {
  readonly tree: PlanNode;
  /** Present when the plan or its trace states columns, so that they are checked without being asked for. */
  readonly stated?: StatedNode;
  /** How often each rule changed the plan. Absent when the engine does not say. */
  readonly fired?: Readonly<Record<string, number>>;
  /** Milliseconds spent in each rule, whether or not it fired. */
  readonly ruleTimes?: Readonly<Record<string, number>>;
  /** What the user should know of this plan, such as that empty tables cut it short. */
  readonly warnings?: readonly string[];
  /** Digests of the schema and data that this plan depends on, to name the cause of a drift. */
  inputs(): Promise<InputDigests>;
  trace?(): Trace;
  /** In place of `trace`, for an engine that must be asked again. Its snapshots cannot be run. Call it through `traceOf`. */
  loadTrace?(): Promise<Trace>;
  /** Runs the plan. Absent when it has no data to run on. */
  evaluate?(options?: RunOptions): Promise<Evaluation>;
  /** Why there is no `evaluate` whatever the data, as for a write. `run` and `verify` skip such a case. */
  readonly whyNotRun?: string;
  /** Its estimates move by themselves, as with a server's clock, so they are stored and not compared. */
  readonly estimatesMove?: boolean;
  /** Whether `check` and `update` run it. Else only `run` and `verify` do: on a real engine, counts are on request. */
  readonly counted: boolean;
  serialize?(format: PlanFormat): Promise<string>;
}

export type PlanFormat = 'yaml' | 'substrait' | 'substrait-portable';

export interface InputDigests {
  readonly schema?: string;
  /** The data, or the statistics that stand for it. */
  readonly data?: string;
  /** Statistics that are kept apart from the data, so that new ones leave the counts comparable. */
  readonly statistics?: string;
  /** The engine's own settings, where they shape its plans. */
  readonly settings?: string;
  /** A digest of each part of that schema, under a label such as `index orders_reference` or `column orders.total`. */
  readonly objects?: Readonly<Record<string, string>>;
  /** The rows of each table that the plan scans, where the planner has a real or assumed size. Empty ones are left out. */
  readonly sizes?: Readonly<Record<string, number>>;
  /** Some of those sizes are assumed, and so are the frequencies of those tables' values. */
  readonly isAssumed?: boolean;
}

export interface Trace {
  readonly input: Snapshot;
  readonly steps: readonly TraceStep[];
  /** The rules that ran after the last step and changed nothing. */
  readonly idleAtEnd: readonly string[];
}

/** Undefined when the engine gives no trace. */
export const traceOf = async (planned: Planned | undefined): Promise<Trace | undefined> =>
  planned?.trace?.() ?? planned?.loadTrace?.();

export interface Snapshot {
  tree(): PlanNode;
  stated?(): StatedNode;
  readonly evaluate?: Planned['evaluate'];
}

/** The plan just after a rule changed it. */
export interface TraceStep extends Snapshot {
  readonly rule: string;
  readonly batch: string;
  /** The rules that ran since the step before and changed nothing. */
  readonly idleBefore: readonly string[];
  /** What went wrong in this step, if planning ended there. */
  readonly fault?: string;
}

export interface Work {
  readonly evaluations?: number;
  /** Read from tables. */
  readonly rowsScanned: number;
  /** By all operators. */
  readonly rowsProduced: number;
  /** Rows and index entries that a scan or filter looked at, whether or not it kept them. */
  readonly rowsExamined?: number;
  /** Pairs of rows on which a join tested a condition that is no hash or merge key, or that a cross product made. */
  readonly pairsCompared?: number;
  /** Put into a hash table or a sort. */
  readonly rowsBuffered?: number;
  /** Each evaluation times its function's declared cost, where a simple operator costs 1. */
  readonly callCost?: number;
}

export interface Counts {
  /** By function or operator; an aggregate counts its input rows. Empty when the engine counts only rows. */
  readonly evaluations: Readonly<Record<string, number>>;
  readonly work: Work;
  /** The rows that each operator produced, in the plan's order, under labels such as `Seq Scan on orders #2`. */
  readonly operatorRows?: Readonly<Record<string, number>>;
}

/** What an engine puts into a golden. */
export interface Contents {
  readonly plan: PlanNode;
  readonly counts?: Counts;
}

/** Values as PostgreSQL prints them. */
export type TextRow = readonly (string | null)[];

/** An engine may honour each. */
export interface RunOptions {
  /** A lower limit than the config's. */
  readonly workLimit?: number;
  /** Where the rows and the counts take a run each, it leaves out the rows. */
  readonly onlyCounts?: boolean;
}

export interface Evaluation {
  readonly columns: readonly string[];
  readonly rows: readonly TextRow[];
  /** Absent when the engine cannot give them. */
  readonly counts?: Counts;
  /** Functions whose calls would have been counted, for an engine that has no `countedNames`. */
  readonly watched?: readonly string[];
  /** Absent when the engine cannot tell. */
  readonly allowed?: AllowedDifferences;
}

export type { AllowedDifferences };

/** The engine is missing, hung, died or broke the protocol. */
export class EngineError extends PlanlockError {}

export interface IntegrityFailure {
  readonly check: string;
  readonly message: string;
  /** Absent, like `batch` and `before`, when no rule is at fault. */
  readonly rule?: string;
  /** The fault is in the plan that the engine gave, and in no step that it showed. Else it is in the input plan. */
  readonly isFinal?: boolean;
  readonly batch?: string;
  readonly operator: string;
  readonly column?: string;
  readonly before?: PlanNode;
  readonly after: PlanNode;
}

/** A plan failed an integrity check. The message names the check, rule, batch, operator and column. */
export class InvalidPlanError extends PlanlockError {
  constructor(readonly failure: IntegrityFailure) {
    const { check, rule, batch, operator, message, isFinal } = failure;
    const step =
      rule === undefined ? `in the ${isFinal ? 'final' : 'input'} plan` : `after rule ${rule} (batch ${batch})`;
    super(`integrity check "${check}" failed ${step}, at ${operator}: ${message}`);
  }
}

const tracesByError = new WeakMap<object, Trace>();

/** Lets a failure of `plan` carry the steps that led to it. The last of them is the faulty one, if a rule is at fault. */
export function withTrace(error: unknown, trace: Trace): unknown {
  if (error instanceof Error) tracesByError.set(error, trace);
  return error;
}

export const traceLeadingTo = (error: unknown): Trace | undefined =>
  error instanceof Error ? tracesByError.get(error) : undefined;
