import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { at } from '../../../src/base/collections.js';
import type { Config } from '../../suite/config.js';
import { hashOf } from '../../suite/digest.js';
import { PINNED_TIMESTAMP } from '../common/clock.js';
import { openCache } from '../common/disk-cache.js';
import { Supervised } from '../common/supervised.js';
import { EmbeddedPostgres, type ClusterFile } from './embedded.js';
import { applySettings, TEXT_SETTINGS } from './session.js';
import { SchemaLoader, type SchemaOptions, type SchemaProgress } from './setup/apply-schema.js';
import { customSettingsIn, extensionsIn, loadsLibrary, type SchemaFile } from './setup/schema-files.js';

interface EmbeddedOptions<Facts> extends SchemaOptions {
  readonly schema: readonly SchemaFile[];
  readonly collation?: string;
  readonly config: Pick<Config, 'limits' | 'cache'>;
  /** Sets what lasts only as long as the connection. It runs after the schema. */
  connect?(database: EmbeddedPostgres): Promise<void>;
  fill?(database: EmbeddedPostgres): Promise<Facts>;
  /** Stands for all that `fill` depends on. Without it, `fill` runs every time. */
  readonly fillKey?: string;
}

/** The database at one point of its making. */
interface Stage<Facts> extends SchemaProgress {
  readonly files: readonly ClusterFile[];
  readonly filled?: Facts;
}

const keyOf = (...parts: readonly unknown[]): string => hashOf('sha256', JSON.stringify(parts)).toString('hex');

/** The code that makes a database. In the bundle, this file names those that it imports by their content. */
function makers(): unknown[] {
  const packages = createRequire(import.meta.url).resolve.paths('@electric-sql/pglite') ?? [];
  const manifestOf = (name: string): string | undefined =>
    packages.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  const files = [
    new URL(import.meta.url),
    new URL('./pglite-worker.mjs', import.meta.url),
    ...['@electric-sql/pglite', '@electric-sql/pglite-pgvector'].map(manifestOf),
  ];
  return files.map((file) => file && readFileSync(file, 'utf8'));
}

/** Those of the empty cluster, of the database after each file of the schema, and of the filled one. */
function stageKeys({ schema, collation, searchPath, tolerates, fillKey }: EmbeddedOptions<unknown>): string[] {
  const keys = [keyOf(makers(), collation)];
  // Whoever tolerates failures must get to see them. A loaded library is in no file.
  if (tolerates || schema.some(loadsLibrary)) return keys;
  for (const { text, isMigration } of schema) keys.push(keyOf(keys.at(-1), searchPath, isMigration, text));
  return fillKey === undefined ? keys : [...keys, keyOf(keys.at(-1), fillKey)];
}

/** Starts from the latest stage that the cache holds, and saves those from which a later run is likely to start. */
async function prepare<Facts>(database: EmbeddedPostgres, options: EmbeddedOptions<Facts>): Promise<Facts | undefined> {
  const { schema, collation, config, connect, fill } = options;
  const cache = openCache<Stage<Facts>>('pglite', config);
  const keys = cache ? stageKeys(options) : [];
  let [reached, found] = [keys.length, undefined as Stage<Facts> | undefined];
  while (!found && reached > 0) found = await cache?.get(at(keys, --reached));

  await database.boot(collation, found?.files);
  await database.stopClock(new Date(`${PINNED_TIMESTAMP}Z`));
  const loader = new SchemaLoader(database, options, found);
  const save = async (stage: number, filled?: Facts): Promise<void> => {
    const key = keys[stage];
    const files = key && (await database.saveFiles(customSettingsIn(schema)));
    const { searchPath, missingExtensions } = loader;
    if (files) await cache?.put(key, { files, searchPath, missingExtensions, filled });
  };
  if (!found) await save(0);
  for (let done = reached; done < schema.length; done++) {
    await database.resetChance(done);
    await loader.applyFile(at(schema, done));
    // The last migration is the one that people edit, and the next one comes after it.
    if (done >= schema.length - 2) await save(done + 1);
  }
  const isFilled = reached > schema.length;
  if (!isFilled) await loader.finish();
  const path = loader.searchPath === undefined ? undefined : { search_path: loader.searchPath };
  await applySettings(database, { ...TEXT_SETTINGS, ...path }, 'session');
  await connect?.(database);
  let filled = found?.filled;
  if (!isFilled) {
    await database.resetChance(schema.length);
    await save(schema.length + 1, (filled = await fill?.(database)));
  }
  await database.resetChance(schema.length + 1);
  return filled;
}

/** PGlite with a schema applied, its clock stopped and its chance fixed. The same options give the same database. */
export function superviseEmbedded<Facts>(
  options: EmbeddedOptions<Facts>,
): Supervised<EmbeddedPostgres, Facts | undefined> {
  return new Supervised({
    name: 'PGlite',
    timeout: options.config.limits.timeout,
    start: () => new EmbeddedPostgres(extensionsIn(options.schema)),
    prepare: (database) => prepare(database, options),
  });
}
