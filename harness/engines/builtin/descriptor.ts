import { BUILTIN_PLANS } from '../../model/conventions/builtin.js';
import type { EngineDescriptor } from '../descriptor.js';

export const builtin: EngineDescriptor<'builtin'> = {
  name: 'builtin',
  conventions: BUILTIN_PLANS,
  open: async (config) => (await import('./builtin-engine.js')).openBuiltin(config),
  inProcess: true,
  staysWarm: () => true,
  ownOptimizer: true,
  computeStatistics: async (config) => (await import('./statistics/compute-statistics.js')).computeStatistics(config),
};
