import { InputError } from '../../../src/base/errors.js';
import type { Config } from '../../suite/config.js';
import { OLDEST_POSTGRES } from '../../suite/engine-settings.js';
import { findBinaries } from './cluster/binaries.js';
import { installedBuild } from './cluster/cluster-postgres.js';
import { PGLITE, PGLITE_MAJOR } from './embedded.js';
import type { PostgresBuild } from './own-postgres.js';
import type { Statistics } from './statistics/statistics-file.js';

/** Statistics that planlock worked out from data files are from no version. */
export const majorOf = (statistics: Statistics | undefined): number | undefined =>
  Number.parseInt(statistics?.server ?? '') || undefined;

/** The `version` of the config, or else that of the statistics, or else PGlite's. Never another in its place. */
export async function chooseBuild(config: Config, version?: number, statistics?: Statistics): Promise<PostgresBuild> {
  const major = version ?? majorOf(statistics) ?? PGLITE_MAJOR;
  if (major === PGLITE_MAJOR) return PGLITE;
  const found = major < OLDEST_POSTGRES ? `planlock starts none before ${OLDEST_POSTGRES}.` : await findBinaries(major);
  if (typeof found !== 'string') return installedBuild(found);
  const [key, need] = version ? ['version', '"version" asks for'] : ['statistics', 'the statistics are from'];
  const otherwise = `To plan on PGlite, whose planner may choose otherwise, set "version: ${PGLITE_MAJOR}".`;
  throw new InputError(`${need} PostgreSQL ${major}. ${found} ${otherwise}`, config.spanAt(['engine', key]));
}
