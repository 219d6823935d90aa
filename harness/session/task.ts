import type { FailOn } from '../model/finding.js';

/** What to do with each case. Plain data, so that a worker can be sent it. */
export interface Task {
  readonly command: 'check' | 'update' | 'run';
  readonly noEval?: boolean;
  /** Milder drift is reported, but does not fail the gate. Absent means what the config says. */
  readonly failOn?: FailOn;
  /** Keep every case's plan, and the text and trace of those that do not pass, for a report that shows them. */
  readonly detailed?: boolean;
  /** As `detailed`, but only for the cases that do not pass. */
  readonly traced?: boolean;
  /** For `update`: also rewrite a golden that matches, if its provenance or estimates have moved. */
  readonly refresh?: boolean;
  /** For `update`: delete the orphans. */
  readonly prune?: boolean;
  /** Worker threads. Absent means as many as the suite gains from. */
  readonly jobs?: number;
}

export type Progress = (done: number, total: number) => void;
