import type { Config } from '../suite/config.js';
import type { Engine } from './engine.js';

/** Starts the configured engine. Each is loaded only here, so that a run pays for no other. */
export async function openEngine(config: Config): Promise<Engine> {
  const { engine } = config;
  switch (engine.name) {
    case 'builtin':
      return (await import('./builtin/builtin-engine.js')).openBuiltin(config);
    case 'duckdb':
      return (await import('./duckdb/duckdb-engine.js')).openDuckdb(config, engine);
    case 'postgres':
      return (await import('./postgres/postgres-engine.js')).openPostgres(config, engine);
    case 'spark':
      return (await import('./spark/spark-engine.js')).openSpark(config, engine);
    case 'command':
      return (await import('./command/command-engine.js')).openCommand(config, engine);
  }
}
