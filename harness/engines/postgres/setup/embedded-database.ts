import { readFileSync } from 'node:fs';
import type { Config } from '../../../suite/config.js';
import type { Supervised } from '../../common/supervised.js';
import type { TableFiles } from '../../common/table-files.js';
import type { OwnPostgres, PostgresBuild } from '../own-postgres.js';
import { loadData } from '../load-data.js';
import { shortName } from '../session.js';
import { assumedStatistics, type Assumption } from '../statistics/assume.js';
import { findGaps, type Gap } from '../statistics/gaps.js';
import { replayRelations, replayServer, sortsOtherwise } from '../statistics/replay.js';
import type { Statistics } from '../statistics/statistics-file.js';
import { superviseOwn } from '../supervise-embedded.js';
import { analyzeTables, filledTables } from './analyze.js';
import type { SchemaFile } from './schema-files.js';

/** What most servers have. */
const DEFAULT_COLLATION = 'en-US';

/** All that the embedded database is made from. */
export interface EmbeddedInputs {
  readonly build: PostgresBuild;
  readonly schema: readonly SchemaFile[];
  readonly searchPath?: string;
  readonly collation?: string;
  readonly data?: TableFiles;
  readonly statistics?: Statistics;
  readonly assume?: Assumption;
}

/** All that was learned in making it, as plain data. */
export interface EmbeddedFacts {
  readonly hasRows: boolean;
  /** The tables that have an assumed size. Their rows cannot be read. */
  readonly assumed: readonly string[];
  /** By table, where the statistics file and the schema disagree. */
  readonly misfits: Readonly<Record<string, string>>;
  readonly gaps: readonly Gap[];
  /** The tables that have no data file. */
  readonly missing: readonly string[];
  /** The statistics name no collation, and were made under another than the default. */
  readonly needsCollation: boolean;
}

async function fill(pg: OwnPostgres, { data, statistics, assume, collation }: EmbeddedInputs): Promise<EmbeddedFacts> {
  if (data) {
    await loadData(pg, (table) => data.read(table));
    await analyzeTables(pg);
  }
  const hasRows = (await filledTables(pg)).length > 0;
  const captured = statistics?.relations ?? [];
  const assumed = assume ? await assumedStatistics(pg, assume, captured) : [];
  const misfits = await replayRelations(pg, [...captured, ...assumed], statistics !== undefined);
  return {
    hasRows,
    assumed: assumed.map(({ schema, name }) => shortName(schema, name)),
    misfits,
    missing: [...(data?.missing ?? [])],
    gaps: await findGaps(pg),
    needsCollation: statistics !== undefined && !(collation ?? statistics.collation) && (await sortsOtherwise(pg)),
  };
}

/** The same inputs always give the same database. */
export async function openEmbedded(
  inputs: EmbeddedInputs,
  config: Config,
): Promise<{ readonly database: Supervised<OwnPostgres>; readonly facts: EmbeddedFacts }> {
  const { data, statistics, assume } = inputs;
  const database = superviseOwn(inputs.build, {
    ...inputs,
    collation: inputs.collation ?? statistics?.collation ?? DEFAULT_COLLATION,
    config,
    connect: async (pg) => statistics && replayServer(pg, statistics),
    fill: (pg) => fill(pg, inputs),
    fillKey: JSON.stringify([
      readFileSync(new URL(import.meta.url), 'utf8'),
      data?.wholeDigest(),
      statistics,
      assume,
      inputs.collation,
    ]),
  });
  const facts = (await database.open()) as EmbeddedFacts;
  for (const table of facts.missing) data?.missing.add(table);
  return { database, facts };
}
