import { readFileSync } from 'node:fs';
import type { Config } from '../../../suite/config.js';
import type { Supervised } from '../../common/supervised.js';
import type { PostgresBuild } from '../own-postgres.js';
import type { PostgresSession } from '../session.js';
import { superviseOwn } from '../supervise-embedded.js';
import { fillDatabase, type DatabaseFacts, type DatabaseInputs } from './fill-database.js';

/** What most servers have. */
const DEFAULT_COLLATION = 'en-US';

/** A database that planlock made, ready to plan on. */
export interface MadeDatabase {
  readonly database: Supervised<PostgresSession>;
  readonly facts: DatabaseFacts;
  /** The file and line of each statement that would have acted outside a scratch database. */
  readonly leftOut?: readonly string[];
  close(): Promise<void>;
}

/** In PGlite or a throwaway cluster. The same inputs always give the same database. */
export async function openEmbedded(
  build: PostgresBuild,
  inputs: DatabaseInputs,
  config: Config,
): Promise<MadeDatabase> {
  const { schema, searchPath, data, statistics } = inputs;
  const code = readFileSync(new URL(import.meta.url), 'utf8');
  const database = superviseOwn(build, {
    schema,
    searchPath,
    collation: inputs.collation ?? statistics?.collation ?? DEFAULT_COLLATION,
    config,
    // A condition on `now()` must meet the histograms of its own time.
    connect: async (pg) => statistics && pg.stopClock(new Date(statistics.captured)),
    fill: (pg, progress) => fillDatabase(pg, inputs, progress, false),
    fillKey: JSON.stringify([code, { ...inputs, schema: undefined, data: data?.wholeDigest() }]),
  });
  const facts = (await database.open()) as DatabaseFacts;
  for (const table of facts.missing) data?.missing.add(table);
  return { database, facts, close: () => database.close() };
}
