import type { EngineDescriptor } from '../descriptor.js';

export const postgres: EngineDescriptor<'postgres'> = {
  name: 'postgres',
  staysWarm: ({ url, scratch }) => url === undefined || scratch === true,
  open: async (config, settings) => (await import('./postgres-engine.js')).openPostgres(config, settings),
};
