import { resolve } from 'node:path';
import * as v from 'valibot';
import { count, field, text } from './yaml/fields.js';

export const ENGINE_NAMES = ['builtin', 'duckdb', 'postgres', 'spark', 'command'] as const;

export type EngineName = (typeof ENGINE_NAMES)[number];

export const DEFAULT_ENGINE: EngineName = 'builtin';

const settingValues = v.record(v.string(), v.union([v.string(), v.number(), v.boolean()]));
const counts = field(v.boolean(), 'Run each case in check and update, and store how many rows its operators handle.');

const sizes = v.strictObject({
  rows: field(count, 'The rows of each such table.'),
  tables: field(v.record(text, count), 'The rows of some tables, by name.'),
});

const assume = field(
  // Choosing by the input keeps an error to the form that was written. The JSON Schema asks without one.
  v.lazy((input) => (input === undefined || input === false ? v.union([sizes, v.literal(false)]) : sizes)),
  'Sizes for the tables that have no statistics, or false for none.',
);

const builtin = v.strictObject({
  name: v.literal('builtin'),
  statistics: field(text, 'A file written by "planlock statistics", from which rows are estimated.'),
  assume,
});

const duckdb = v.strictObject({
  name: v.literal('duckdb'),
  database: field(text, 'A database file, opened read-only. It takes the place of the schema and data.'),
  settings: field(settingValues, 'DuckDB settings, applied before the schema.'),
  counts,
});

export const OLDEST_POSTGRES = 13;

const MAJOR_VERSION = `must be a major version of PostgreSQL, such as 16, and at least ${OLDEST_POSTGRES}`;

const majorVersion = v.pipe(
  v.number(MAJOR_VERSION),
  v.integer(MAJOR_VERSION),
  v.minValue(OLDEST_POSTGRES, MAJOR_VERSION),
);

const postgres = v.strictObject({
  name: v.literal('postgres'),
  version: field(
    // An environment variable gives text.
    v.union([majorVersion, v.pipe(v.string(), v.transform(Number), majorVersion)], MAJOR_VERSION),
    "The major version to plan on. Without it, that of the statistics file, or else PGlite's. Any but PGlite's must be installed.",
  ),
  url: field(text, 'A server to plan on, instead of the embedded PGlite. Its databases are only ever read.'),
  scratch: field(v.boolean(), 'Apply the schema and data to a database that planlock makes on that server, and drops.'),
  statistics: field(text, 'A file written by "planlock statistics", to plan on in place of rows.'),
  assume,
  collation: field(
    v.pipe(
      v.string(),
      v.regex(/^(?:(?:C|POSIX)(?:\.[\w-]+)?|[a-z]{2,3}(?:[_.@-][\w.@=-]+)?)$/, 'must be C, or a locale such as en-US'),
    ),
    "The database's default collation, such as en-US. Without it, that of the statistics file, or else en-US.",
  ),
  settings: field(settingValues, 'PostgreSQL settings for each case, such as work_mem or search_path.'),
  counts,
});

const spark = v.strictObject({
  name: v.literal('spark'),
  python: field(text, 'A Python that has pyspark. The default is $PYSPARK_PYTHON, or else python3.'),
  master: field(text, 'The Spark master. The default is local[1].'),
  plan: field(v.picklist(['physical', 'optimized']), 'Which plan to store. The default is physical.'),
  settings: field(settingValues, 'Spark settings, applied when the session starts.'),
  switches: field(v.array(text), 'Boolean Spark settings to switch like rules.'),
  counts,
});

const command = v.strictObject({
  name: v.literal('command'),
  command: v.pipe(
    v.array(text),
    v.minLength(1, 'must name a program'),
    v.description("The program and its arguments. It runs in this file's folder, without a shell."),
  ),
  settings: field(v.record(v.string(), v.unknown()), 'Passed to the program when it starts.'),
  counts,
});

const engineMap = v.variant('name', [builtin, duckdb, postgres, spark, command]);

/** The `engine` key of planlock.yaml: a name, or a map with the name and that engine's settings. */
export const engineSchema = v.pipe(
  v.lazy((input) => {
    const name = v.pipe(
      v.picklist(ENGINE_NAMES),
      v.transform((name): unknown => ({ name })),
      engineMap,
    );
    // Choosing by the input keeps an error to the form that was written. The JSON Schema asks without one.
    if (input === undefined) return v.union([name, engineMap]);
    return typeof input === 'string' ? name : engineMap;
  }),
  v.description('The optimizer whose plans are checked.'),
);

export type EngineSettings = v.InferOutput<typeof engineMap>;

export type SettingsOf<Name extends EngineName> = Extract<EngineSettings, { name: Name }>;

/** The settings that hold a path, and when. The bare name of a program is looked up on the PATH. */
const PATH_KEYS: Readonly<Record<string, RegExp>> = { database: /./, statistics: /./, python: /[\\/]/ };

/** Makes the paths in the settings absolute. `dir` is the folder of the config file. */
export function resolveEnginePaths(settings: EngineSettings, dir: string): EngineSettings {
  const paths = Object.entries(settings).flatMap(([key, value]) =>
    typeof value === 'string' && PATH_KEYS[key]?.test(value) ? [[key, resolve(dir, value)]] : [],
  );
  return { ...settings, ...Object.fromEntries(paths) };
}
