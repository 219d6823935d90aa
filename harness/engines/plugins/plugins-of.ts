import { memoize } from '../../../src/base/collections.js';
import type { Config } from '../../suite/config.js';
import type { LoadedPlugin } from './plugin.js';

/** The engine and the session each take their part, and a plugin's module runs only once for both. */
export const pluginsOf = memoize(async (config: Config): Promise<readonly LoadedPlugin[]> =>
  config.plugins.length === 0 ? [] : (await import('./load-plugins.js')).loadPlugins(config),
);
