import { InputError } from '../../../src/base/errors.js';
import type { Config } from '../../suite/config.js';
import { OLDEST_POSTGRES } from '../../suite/engine-settings.js';
import { findBinaries } from './cluster/binaries.js';
import { installedBuild } from './cluster/cluster-postgres.js';
import { PGLITE, PGLITE_MAJOR } from './embedded.js';
import type { PostgresBuild } from './own-postgres.js';
import { superviseServer } from './server.js';
import { majorVersion } from './session.js';
import { majorOf, type Statistics } from './statistics/statistics-file.js';

const sourceOf = (version: number | undefined): [key: string, words: string] =>
  version ? ['version', '"version" asks for'] : ['statistics', 'the statistics are from'];

/** The `version` of the config, or else that of the statistics, or else PGlite's. Never another in its place. */
export async function chooseBuild(config: Config, version?: number, statistics?: Statistics): Promise<PostgresBuild> {
  const major = version ?? majorOf(statistics) ?? PGLITE_MAJOR;
  if (major === PGLITE_MAJOR) return PGLITE;
  const found = major < OLDEST_POSTGRES ? `planlock starts none before ${OLDEST_POSTGRES}.` : await findBinaries(major);
  if (typeof found !== 'string') return installedBuild(found);
  const [key, need] = sourceOf(version);
  const otherwise = `To plan on PGlite, whose planner may choose otherwise, set "version: ${PGLITE_MAJOR}".`;
  throw new InputError(`${need} PostgreSQL ${major}. ${found} ${otherwise}`, config.spanAt(['engine', key]));
}

/** A server must be of the version that the config asks for, or else of that of the statistics. */
export async function checkServerVersion(
  config: Config,
  url: string,
  version?: number,
  statistics?: Statistics,
): Promise<void> {
  const wanted = version ?? majorOf(statistics);
  if (wanted === undefined) return;
  const server = superviseServer(url, config.limits.timeout);
  const actual = await server.use(majorVersion).finally(() => server.close());
  if (actual === wanted) return;
  const [key, need] = sourceOf(version);
  const message = `${need} PostgreSQL ${wanted}, but the server is ${actual}. Name another server, or set "version: ${actual}".`;
  throw new InputError(message, config.spanAt(['engine', key]));
}
