/** How much a run has shown. */
export interface Tally {
  /** Queries that were run and compared. The rest were too much work unoptimized, or not valid. */
  checked: number;
  withRows: number;
  comparedWithPostgres: number;
  /** The checked queries that are the suite's own, or mutants of those. */
  fromSuite: number;
  /** The queries in which a rule changed the plan, for each rule of which that is known. */
  readonly fired: Record<string, number>;
}

export const emptyTally = (): Tally => ({
  checked: 0,
  withRows: 0,
  comparedWithPostgres: 0,
  fromSuite: 0,
  fired: {},
});

export function addTo(total: Tally, part: Tally): void {
  for (const key of ['checked', 'withRows', 'comparedWithPostgres', 'fromSuite'] as const) total[key] += part[key];
  for (const [rule, queries] of Object.entries(part.fired)) total.fired[rule] = (total.fired[rule] ?? 0) + queries;
}
