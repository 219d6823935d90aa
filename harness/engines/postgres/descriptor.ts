import { POSTGRES_PLANS } from '../../model/conventions/postgres.js';
import type { EngineDescriptor } from '../descriptor.js';

export const postgres: EngineDescriptor<'postgres'> = {
  name: 'postgres',
  conventions: POSTGRES_PLANS,
  staysWarm: ({ url, scratch }) => url === undefined || scratch === true,
  open: async (config, settings) => (await import('./postgres-engine.js')).openPostgres(config, settings),
};
