import * as v from 'valibot';
import { InputError } from '../../../../src/base/errors.js';
import { LIMITS } from '../../../../src/base/limits.js';
import { readSource } from '../../../suite/read-source.js';

export const STATISTICS_HEADER = { format: 'planlock-statistics', version: 1 } as const;

/** The columns of pg_stats that are captured, each with the type in which PostgreSQL takes it back. */
export const COLUMN_FIGURES: Readonly<Record<string, string>> = {
  null_frac: 'real',
  avg_width: 'integer',
  n_distinct: 'real',
  most_common_vals: 'text',
  most_common_freqs: 'real[]',
  histogram_bounds: 'text',
  correlation: 'real',
  most_common_elems: 'text',
  most_common_elem_freqs: 'real[]',
  elem_count_histogram: 'real[]',
  range_length_histogram: 'text',
  range_empty_frac: 'real',
  range_bounds_histogram: 'text',
};

/** Likewise for pg_stats_ext. */
export const EXTENDED_FIGURES: Readonly<Record<string, string>> = {
  n_distinct: 'pg_ndistinct',
  dependencies: 'pg_dependencies',
  most_common_vals: 'text[]',
  most_common_freqs: 'double precision[]',
  most_common_base_freqs: 'double precision[]',
};

const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1));
/** Each as PostgreSQL prints it. */
const figures = v.record(v.string(), v.string());

const extendedSchema = v.object({
  schema: v.string(),
  name: v.string(),
  inherited: v.boolean(),
  /** Names, by the numbers that the figures use. */
  columns: v.record(v.string(), v.string()),
  figures,
});

const relationSchema = v.object({
  schema: v.string(),
  name: v.string(),
  kind: v.picklist(['table', 'index']),
  /** For a partition, the tables that it is part of, named as in a plan. */
  partOf: v.optional(v.array(v.string())),
  /** Its size now. The other three are from its last ANALYZE. */
  pages: count,
  relpages: v.pipe(v.number(), v.integer()),
  reltuples: v.number(),
  relallvisible: count,
  columns: v.array(v.object({ name: v.string(), inherited: v.boolean(), figures })),
  extended: v.array(extendedSchema),
});

const statisticsSchema = v.object({
  format: v.literal(STATISTICS_HEADER.format),
  version: v.literal(STATISTICS_HEADER.version),
  server: v.string(),
  /** A condition on `now()` must meet the histograms of its own time. */
  captured: v.pipe(v.string(), v.isoTimestamp()),
  /** The database's default. Release 1 did not record it. */
  collation: v.optional(v.string()),
  settings: v.record(v.string(), v.string()),
  relations: v.array(relationSchema),
});

export type Statistics = v.InferOutput<typeof statisticsSchema>;
export type RelationStatistics = v.InferOutput<typeof relationSchema>;
export type ColumnStatistics = RelationStatistics['columns'][number];
export type ExtendedStatistics = v.InferOutput<typeof extendedSchema>;

/** Statistics that planlock worked out from data files are from no version. */
export const majorOf = (statistics: Statistics | undefined): number | undefined =>
  Number.parseInt(statistics?.server ?? '') || undefined;

function parseJson(text: string, shown: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${shown} is not JSON. Write it with "planlock statistics".`);
  }
}

export function readStatistics(path: string, cwd: string): Statistics {
  const { path: shown, text: written } = readSource(path, { cwd }, LIMITS.dataFileBytes);
  const json = parseJson(written, shown);
  const parsed = v.safeParse(statisticsSchema, json, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const key = v.getDotPath(issue);
  if (key === 'version' && typeof issue.input === 'number') {
    throw new InputError(`${shown} has format version ${issue.input}, which needs a newer planlock.`);
  }
  throw new InputError(
    `${shown} is not a statistics file (at ${key ?? 'the top'}). Write it with "planlock statistics".`,
  );
}
