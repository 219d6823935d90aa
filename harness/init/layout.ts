import { stringify } from 'yaml';
import type { Dialect } from '../../src/catalog/catalog.js';
import type { EngineName } from '../suite/engine-settings.js';

/** Paths are relative to the config. */
export interface Layout {
  readonly engine: EngineName;
  /** PostgreSQL's major version. */
  readonly version?: number;
  /** An application is stopped by harm. An optimizer's suite is there to show all drift. */
  readonly isApplication?: boolean;
  readonly dialect: Dialect;
  readonly schema: readonly string[];
  readonly queries: string;
  readonly include?: readonly string[];
  readonly data?: string;
}

export function configText({
  engine,
  version,
  isApplication,
  dialect,
  schema,
  data,
  queries,
  include,
}: Layout): string {
  const config = {
    engine: version === undefined ? engine : { name: engine, version },
    'fail-on': isApplication ? 'harm' : undefined,
    dialect,
    schema: schema.length > 1 ? schema : schema[0],
    data,
    queries,
    include,
    golden: 'golden',
  };
  return `# Paths are relative to this file.\n${stringify(config)}`;
}
