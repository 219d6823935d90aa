import type { CaseResult, ExitCode, Report } from './report.js';

interface SpareIndex {
  readonly table: string;
  readonly name: string;
  /** The one that drops it. */
  readonly statement: string;
}

/** What `advise` says of a suite. */
export interface Advice {
  readonly engine: Report['engine'];
  /** A case that could be planned has the status `pass`, whatever its findings. */
  readonly cases: readonly CaseResult[];
  /** The fewest indexes that serve the findings, the greatest gain first. */
  readonly add: readonly {
    readonly table: string;
    readonly statement: string;
    /** The work that it saves, in rows read: in one run of each case, or in all the calls of a captured one. */
    readonly gain: number;
    readonly cases: readonly string[];
    /** The statements that drop the indexes which it extends. */
    readonly replaces: readonly string[];
  }[];
  readonly unused: readonly (SpareIndex & { readonly servesForeignKey: boolean })[];
  readonly covered: readonly (SpareIndex & { readonly by: string })[];
  readonly notes: readonly string[];
  readonly exitCode: ExitCode;
}
