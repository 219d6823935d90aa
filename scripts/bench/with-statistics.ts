import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { computeStatistics } from '../../harness/engines/builtin/statistics/compute-statistics.js';
import type { Config } from '../../harness/suite/config.js';
import { loadConfig } from '../../harness/suite/load-config.js';

/** Writes into the folder a config for the same suite, and the statistics of its data. */
export async function withStatistics(config: Config, folder: string): Promise<Config> {
  const { dialect, schema, data, queries, validation, limits, cwd } = config;
  const engine = { name: 'builtin', statistics: 'statistics.json' };
  const file = join(folder, 'planlock.yaml');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, engine.statistics), JSON.stringify(await computeStatistics(config)));
  writeFileSync(file, JSON.stringify({ engine, dialect, schema, data, queries, validation, limits }));
  return loadConfig(file, { cwd, env: process.env });
}
