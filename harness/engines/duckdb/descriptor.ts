import type { EngineDescriptor } from '../descriptor.js';

export const duckdb: EngineDescriptor<'duckdb'> = {
  name: 'duckdb',
  open: async (config, settings) => (await import('./duckdb-engine.js')).openDuckdb(config, settings),
  staysWarm: ({ database }) => database === undefined,
  starter: { packages: ['@duckdb/node-api'] },
};
