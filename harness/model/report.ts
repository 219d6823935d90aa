import type { Position } from '../../src/base/source.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { Drift } from './drift.js';
import type { Counts, IntegrityFailure, TextRow } from './engine.js';
import type { FailOn, Finding } from './finding.js';
import type { Golden } from './golden.js';

export type ExitCode = 0 | 1 | 2;

/** In the order in which a report counts them. */
export const STATUSES = ['error', 'invalid', 'failed', 'drift', 'missing', 'written', 'pass', 'skipped'] as const;

export type Status = (typeof STATUSES)[number];

export interface Step {
  readonly rule: string;
  readonly batch: string;
  readonly plan: PlanNode;
  /** On the step that broke an integrity check, threw or changed the answer: what went wrong. */
  readonly fault?: string;
}

/** One case in one variant. Plain data: it crosses workers, and shards through JSON. */
export interface CaseResult {
  readonly id: string;
  readonly variant: string;
  readonly status: Status;
  /** Why it did not pass. */
  readonly message?: string;
  /** Where the error is, or else where the case starts. */
  readonly position?: Position;
  readonly warnings?: readonly string[];
  /** How often the application ran the query, for a case that was captured. */
  readonly calls?: number;
  readonly fired?: Readonly<Record<string, number>>;
  readonly counts?: Counts;
  readonly drift?: Drift;
  /** Those that the stored golden's plan does not show. After `update`, those that it has just accepted. */
  readonly findings?: readonly Finding[];
  /** The drift, or the lack of a golden, is milder than `--fail-on`, so it does not fail the gate. */
  readonly tolerated?: boolean;
  readonly integrity?: IntegrityFailure;
  /** The stored golden and the one computed now. Kept only where they differ, or for a report that shows every plan. */
  readonly expected?: Golden;
  readonly actual?: Golden;
  /** The case's text and its plan after each rule, the input plan first. Kept only for a report that shows them. */
  readonly source?: string;
  readonly steps?: readonly Step[];
  readonly columns?: readonly string[];
  readonly rows?: readonly TextRow[];
}

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export interface Report {
  readonly command: 'check' | 'update' | 'run' | 'verify' | 'impact' | 'diff';
  readonly engine: { readonly name: string; readonly version: string };
  /** Sorted by id, then in the order of the variants. */
  readonly cases: readonly CaseResult[];
  /** Goldens that no case owns, as paths under the golden folder. */
  readonly orphans: readonly string[];
  /** The orphans that `update --prune` deleted. */
  readonly pruned?: readonly string[];
  /** Absent means that all drift fails. With `harm`, orphans do not. */
  readonly failOn?: FailOn;
  /** What holds for the whole run, such as that the engine gives no counts. */
  readonly notes: readonly string[];
  /** The words of the command that accepts this run's drift, to which case ids may be added. */
  readonly accept?: readonly string[];
  /** The ids and globs that the run was limited to. Without case ids, `accept` needs them to accept no more. */
  readonly patterns?: readonly string[];
  /** For one shard's report. `suite` is a digest of what was selected and how it ran, on which all shards agree. */
  readonly shard?: Shard & { readonly suite: string };
  readonly exitCode: ExitCode;
}

/** What one result does to the exit code. */
export function exitCodeOfResult({ status, tolerated }: CaseResult): ExitCode {
  if (status === 'error') return 2;
  return status === 'pass' || status === 'written' || status === 'skipped' || tolerated ? 0 : 1;
}

/** The worst of the results. Orphans that were not pruned fail the gate too. */
export function exitCodeOf(cases: readonly CaseResult[], orphans: readonly string[] = []): ExitCode {
  const codes = new Set(cases.map(exitCodeOfResult));
  if (codes.has(2)) return 2;
  return codes.has(1) || orphans.length > 0 ? 1 : 0;
}

/** Sorts by id, and keeps the order of each case's variants. */
export function sortedById(cases: readonly CaseResult[]): CaseResult[] {
  return cases.toSorted((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
}
