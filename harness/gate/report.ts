import type { PlanNode } from '../../src/explain/tree.js';
import type { Position } from '../../src/plan/source.js';
import type { Drift } from '../drift/drift.js';
import type { Counts, IntegrityFailure, TextRow } from '../engines/engine.js';
import type { Golden } from '../golden/golden.js';

export type Status = 'pass' | 'drift' | 'missing' | 'invalid' | 'failed' | 'error' | 'written';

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
  readonly fired?: Readonly<Record<string, number>>;
  readonly counts?: Counts;
  readonly drift?: Drift;
  readonly integrity?: IntegrityFailure;
  /** The stored golden and the one computed now. Kept only where they differ, or for a report that shows every plan. */
  readonly expected?: Golden;
  readonly actual?: Golden;
  /** The case's text and its plan after each rule, the input plan first. Kept only for a report that shows them. */
  readonly source?: string;
  readonly steps?: readonly { readonly rule: string; readonly batch: string; readonly plan: PlanNode }[];
  readonly columns?: readonly string[];
  readonly rows?: readonly TextRow[];
}

export interface Report {
  readonly command: 'check' | 'update' | 'run' | 'verify' | 'impact';
  readonly engine: { readonly name: string; readonly version: string };
  /** Sorted by id, then in the order of the variants. */
  readonly cases: readonly CaseResult[];
  /** Goldens that no case owns, as paths under the golden folder. */
  readonly orphans: readonly string[];
  /** The orphans that `update --prune` deleted. */
  readonly pruned?: readonly string[];
  /** What holds for the whole run, such as that the engine gives no counts. */
  readonly notes: readonly string[];
  /** The words of the command that accepts this run's drift, to which case ids may be added. */
  readonly accept?: readonly string[];
  readonly exitCode: 0 | 1 | 2;
}
