import { resolve } from 'node:path';
import * as v from 'valibot';

const ENGINE_NAMES = ['builtin', 'duckdb', 'postgres', 'spark', 'command'] as const;

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));

const optional = <Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> =>
  v.optional(v.pipe(schema, v.description(description)));

const settingValues = v.record(v.string(), v.union([v.string(), v.number(), v.boolean()]));
const counts = optional(
  v.boolean(),
  'Run each case in check and update, and store how many rows its operators handle.',
);

const builtin = v.strictObject({ name: v.literal('builtin') });

const duckdb = v.strictObject({
  name: v.literal('duckdb'),
  database: optional(text, 'A database file, opened read-only. The schema and data are then not applied.'),
  settings: optional(settingValues, 'DuckDB settings, applied before the schema.'),
  counts,
});

const postgres = v.strictObject({
  name: v.literal('postgres'),
  url: optional(text, 'A server to plan on, instead of the embedded PGlite. It is only ever read.'),
  statistics: optional(text, 'A file written by "planlock statistics", to replay in the embedded PGlite.'),
  settings: optional(settingValues, 'PostgreSQL settings for each case, such as work_mem or search_path.'),
  counts,
});

const spark = v.strictObject({
  name: v.literal('spark'),
  python: optional(text, 'A Python that has pyspark. The default is $PYSPARK_PYTHON, or else python3.'),
  master: optional(text, 'The Spark master. The default is local[1].'),
  plan: optional(v.picklist(['physical', 'optimized']), 'Which plan to store. The default is physical.'),
  settings: optional(settingValues, 'Spark settings, applied when the session starts.'),
  switches: optional(v.array(text), 'Boolean Spark settings to switch like rules.'),
  counts,
});

const command = v.strictObject({
  name: v.literal('command'),
  command: v.pipe(
    v.array(text),
    v.minLength(1, 'must name a program'),
    v.description("The program and its arguments. It runs in this file's folder, without a shell."),
  ),
  settings: optional(v.record(v.string(), v.unknown()), 'Passed to the program when it starts.'),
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

export type SettingsOf<Name extends EngineSettings['name']> = Extract<EngineSettings, { name: Name }>;

/** Makes the paths in the settings absolute. `dir` is the folder of the config file. */
export function resolveEnginePaths(settings: EngineSettings, dir: string): EngineSettings {
  switch (settings.name) {
    case 'duckdb':
      return settings.database === undefined ? settings : { ...settings, database: resolve(dir, settings.database) };
    case 'postgres':
      return settings.statistics === undefined
        ? settings
        : { ...settings, statistics: resolve(dir, settings.statistics) };
    case 'spark':
      // A bare name is looked up on the PATH.
      return settings.python?.match(/[\\/]/) ? { ...settings, python: resolve(dir, settings.python) } : settings;
    case 'builtin':
    case 'command':
      return settings;
  }
}
