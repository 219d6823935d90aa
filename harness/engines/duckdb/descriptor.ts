import { DUCKDB_PLANS } from '../../model/conventions/duckdb.js';
import type { EngineDescriptor } from '../descriptor.js';

export const duckdb: EngineDescriptor<'duckdb'> = {
  name: 'duckdb',
  conventions: DUCKDB_PLANS,
  open: async (config, settings) => (await import('./duckdb-engine.js')).openDuckdb(config, settings),
  staysWarm: ({ database }) => database === undefined,
  starter: { packages: ['@duckdb/node-api'] },
};
