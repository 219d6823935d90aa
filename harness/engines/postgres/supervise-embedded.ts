import { readFileSync } from 'node:fs';
import { at } from '../../../src/base/collections.js';
import type { Config } from '../../suite/config.js';
import { hashOf } from '../../suite/digest.js';
import { PINNED_TIMESTAMP } from '../common/clock.js';
import { openCache } from '../common/disk-cache.js';
import { Supervised } from '../common/supervised.js';
import { PGLITE, type EmbeddedPostgres } from './embedded.js';
import type { ClusterFile, OwnPostgres, PostgresBuild } from './own-postgres.js';
import { applySettings, TEXT_SETTINGS } from './session.js';
import { SchemaLoader, type SchemaOptions, type SchemaProgress } from './setup/apply-schema.js';
import { customSettingsIn, extensionsIn, loadsLibrary, type SchemaFile } from './setup/schema-files.js';
import { settingsFor } from './setup/stored-settings.js';

interface OwnOptions<Database, Facts> extends SchemaOptions {
  readonly schema: readonly SchemaFile[];
  readonly collation?: string;
  readonly config: Pick<Config, 'limits' | 'cache'>;
  /** Sets what lasts only as long as the connection. It runs after the schema. */
  connect?(database: Database): Promise<void>;
  fill?(database: Database, schema: SchemaProgress): Promise<Facts>;
  /** Stands for all that `fill` depends on. Without it, `fill` runs every time. */
  readonly fillKey?: string;
}

/** The database at one point of its making. */
interface Stage<Facts> extends SchemaProgress {
  readonly files: readonly ClusterFile[];
  readonly filled?: Facts;
}

const keyOf = (...parts: readonly unknown[]): string => hashOf('sha256', JSON.stringify(parts)).toString('hex');

/** Those of the empty cluster, of the database after each file of the schema, and of the filled one. */
function stageKeys(build: PostgresBuild, options: OwnOptions<never, unknown>): string[] {
  const { schema, collation, searchPath, tolerates, fillKey } = options;
  // In the bundle, this file names those that it imports by their content.
  const keys = [keyOf(readFileSync(new URL(import.meta.url), 'utf8'), build.identity(), collation)];
  // Whoever tolerates failures must get to see them. A loaded library is in no file.
  if (tolerates || schema.some(loadsLibrary)) return keys;
  for (const { text, isMigration } of schema) keys.push(keyOf(keys.at(-1), searchPath, isMigration, text));
  return fillKey === undefined ? keys : [...keys, keyOf(keys.at(-1), fillKey)];
}

/** Starts from the latest stage that the cache holds, and saves those from which a later run is likely to start. */
async function prepare<Database extends OwnPostgres, Facts>(
  build: PostgresBuild<Database>,
  database: Database,
  options: OwnOptions<Database, Facts>,
): Promise<Facts | undefined> {
  const { schema, collation, config, connect, fill } = options;
  const cache = openCache<Stage<Facts>>(build.place, config);
  const keys = cache ? stageKeys(build, options) : [];
  let [reached, found] = [keys.length, undefined as Stage<Facts> | undefined];
  while (!found && reached > 0) found = await cache?.get(at(keys, --reached));

  await database.boot(collation, found?.files);
  await database.stopClock(new Date(`${PINNED_TIMESTAMP}Z`));
  const loader = new SchemaLoader(database, { ...options, place: build.place }, found);
  const save = async (stage: number, filled?: Facts): Promise<void> => {
    const key = keys[stage];
    const files = key && (await database.saveFiles(customSettingsIn(schema)));
    const { stored, dumped, missingExtensions } = loader;
    if (files) await cache?.put(key, { files, stored, dumped, missingExtensions, filled });
  };
  if (!found) await save(0);
  const statementsOf = await loader.screened(reached < schema.length ? schema : []);
  for (let done = reached; done < schema.length; done++) {
    await database.resetChance(done);
    await loader.applyFile(at(schema, done), statementsOf(done));
    // The last migration is the one that people edit, and the next one comes after it.
    if (done >= schema.length - 2) await save(done + 1);
  }
  const isFilled = reached > schema.length;
  if (!isFilled) await loader.finish();
  const { search_path } = settingsFor(loader.stored);
  const startSession = async (): Promise<void> => {
    await applySettings(database, { ...TEXT_SETTINGS, ...(search_path !== undefined && { search_path }) }, 'session');
    await connect?.(database);
  };
  let filled = found?.filled;
  if (!isFilled) {
    await startSession();
    await database.resetChance(schema.length);
    await save(schema.length + 1, (filled = await fill?.(database, loader)));
  }
  await startSession();
  await database.resetChance(schema.length + 1);
  return filled;
}

/** PostgreSQL with a schema applied, its clock stopped and its chance fixed. The same options give the same database. */
export function superviseOwn<Database extends OwnPostgres, Facts>(
  build: PostgresBuild<Database>,
  options: OwnOptions<Database, Facts>,
): Supervised<Database, Facts | undefined> {
  return new Supervised({
    name: build.name,
    timeout: options.config.limits.timeout,
    start: () => build.start(extensionsIn(options.schema)),
    prepare: (database) => prepare(build, database, options),
  });
}

export const superviseEmbedded = <Facts>(
  options: OwnOptions<EmbeddedPostgres, Facts>,
): Supervised<EmbeddedPostgres, Facts | undefined> => superviseOwn(PGLITE, options);
