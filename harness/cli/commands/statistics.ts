import { InputError } from '../../../src/base/errors.js';
import { descriptorOf } from '../../engines/descriptors.js';
import { shortName } from '../../engines/postgres/session.js';
import { captureStatistics } from '../../engines/postgres/statistics/capture.js';
import type { Statistics } from '../../engines/postgres/statistics/statistics-file.js';
import { configFor } from '../../session/session.js';
import type { Config } from '../../suite/config.js';
import { defineCommand } from '../command.js';
import { FLAGS, outputFlag, switchFlag, textFlag } from '../flags.js';
import { emit } from '../io.js';

function configuredUrl({ engine }: Config): string {
  if ('url' in engine && engine.url !== undefined) return engine.url;
  throw new InputError('name the server with --url, or with "url" under "engine" in the config.');
}

function summaryOf({ server, relations }: Statistics, samples: boolean): string[] {
  const unanalyzed = relations.filter(
    ({ kind, pages, columns }) => kind === 'table' && pages > 0 && columns.length === 0,
  );
  const names = unanalyzed.map(({ schema, name }) => shortName(schema, name)).join(', ');
  const count = (kind: string): number => relations.filter((relation) => relation.kind === kind).length;
  return [
    `Captured the statistics of PostgreSQL ${server} (tables: ${count('table')}, indexes: ${count('index')}).`,
    ...(names
      ? [
          `No column statistics for ${names}: run ANALYZE, or connect as a role that may read them. Row-level security hides them from all but the owner and roles with BYPASSRLS.`,
        ]
      : []),
    ...(samples ? ['They hold sample values from your tables. Read the file before you share it.'] : []),
  ];
}

export const command = defineCommand({
  flags: {
    url: textFlag('--url <url>', "the PostgreSQL server (default: the config's)"),
    samples: switchFlag(
      '--samples',
      "keep values from a server's tables: each column's most common ones, and its histogram",
    ),
    noSamples: switchFlag('--no-samples', 'keep only the values of booleans and enums (the default for a server)'),
    config: FLAGS.config,
    output: outputFlag('statistics'),
  },
  examples: ['planlock statistics --url "$PG_URL" --output statistics.json'],
  async run({ flags, io }) {
    const { samples, noSamples } = flags;
    if (samples && noSamples) throw new InputError('pass --samples or --no-samples, not both.');
    const config = flags.url === undefined ? await configFor({ config: flags.config }, io) : undefined;
    const computed = config && (await descriptorOf(config.engine.name).computeStatistics?.(config));
    if (computed && noSamples) throw new InputError("--no-samples is for a server's statistics: name one with --url.");
    if (computed) {
      emit(io, JSON.stringify(computed, null, 2), flags.output);
      return 0;
    }
    const statistics = await captureStatistics(config ? configuredUrl(config) : String(flags.url), { samples });
    emit(io, JSON.stringify(statistics, null, 2), flags.output);
    io.stderr.write(`${summaryOf(statistics, samples).join('\n')}\n`);
    return 0;
  },
});
