import type { Source } from '../../../src/plan/source.js';
import { Supervised } from '../common/supervised.js';
import { applySchema, extensionsIn } from './apply-schema.js';
import { EmbeddedPostgres } from './embedded.js';
import { applySettings, TEXT_SETTINGS } from './session.js';

export interface EmbeddedOptions {
  readonly schema: readonly Source[];
  /** Seconds for each use. */
  readonly timeout: number;
  /** Runs after the schema, at the first use and again after a hang or a crash. */
  fill?(database: EmbeddedPostgres): Promise<void>;
}

/** PGlite with a schema applied. It starts at the first use. */
export function superviseEmbedded({ schema, timeout, fill }: EmbeddedOptions): Supervised<EmbeddedPostgres> {
  return new Supervised({
    name: 'PGlite',
    timeout,
    start: () => new EmbeddedPostgres(extensionsIn(schema)),
    async prepare(database) {
      await applySchema(database, schema);
      await applySettings(database, TEXT_SETTINGS, 'session');
      await fill?.(database);
    },
  });
}
