import type { Contents } from './engine.js';

/** Short texts that say how a golden came about. They name the cause of a drift, and never are drift themselves. */
export type Provenance = Readonly<Record<string, string>>;

export interface Golden extends Contents {
  /** Format 1 lacks parts of the plan, so it is read but never passes. Absent means the current format. */
  readonly format?: 1;
  /** For a case that expects an integrity failure, its message. */
  readonly invalid?: string;
  readonly provenance: Provenance;
}
