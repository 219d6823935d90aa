import type { EngineDescriptor } from '../descriptor.js';

export const command: EngineDescriptor<'command'> = {
  name: 'command',
  statesColumns: true,
  open: async (config, settings) => (await import('./command-engine.js')).openCommand(config, settings),
};
