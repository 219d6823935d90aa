import { SEVERITIES } from './drift.js';

/** What fails `check`: drift from a severity up, or only harm. */
export const FAIL_ON = [...SEVERITIES, 'harm'] as const;
export type FailOn = (typeof FAIL_ON)[number];

/** A harm that one plan shows by itself. */
export interface Finding {
  /** The name of its rule, such as `missing-index`. */
  readonly kind: string;
  readonly table?: string;
  readonly message: string;
  /** One SQL statement that runs as it stands, and was proven by planning again. */
  readonly fix?: string;
  /** The case's work without the fix and with it, in rows read. */
  readonly work?: { readonly before: number; readonly after: number };
  /** What to do where no statement mends it, such as to rewrite a condition. */
  readonly hint?: string;
}
