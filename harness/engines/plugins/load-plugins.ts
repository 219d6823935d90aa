import { setTimeout as sleep } from 'node:timers/promises';
import { createJiti } from 'jiti';
import { InputError, messageOf } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { Config } from '../../suite/config.js';
import { readSource, type ReadSettings } from '../../suite/read-source.js';
import { guardedFinding } from './guarded-finding.js';
import { assertPlugin } from './plugin-schema.js';
import type { LoadedPlugin, Plugin } from './plugin.js';
import * as api from './public-api.js';

/** A plugin may wait for something that never comes. The process ends sooner if nothing else keeps it going. */
async function giveUp(signal: AbortSignal): Promise<never> {
  await sleep(LIMITS.pluginLoadSeconds * 1000, undefined, { signal, ref: false });
  throw new Error(`it was still loading after ${LIMITS.pluginLoadSeconds} seconds`);
}

async function importPlugin(filename: string, reading: ReadSettings): Promise<{ plugin: Plugin; file: string }> {
  const { path: file, text } = readSource(filename, reading);
  // The plugin gets the planlock that is running, whichever one its own folder would resolve to, if any.
  const jiti = createJiti(filename, {
    virtualModules: { planlock: api },
    moduleCache: false,
    fsCache: false,
    interopDefault: false,
  });
  let exported: unknown;
  const waiting = new AbortController();
  try {
    exported = await Promise.race([
      jiti.evalModule(text, { filename, async: true, forceTranspile: true }),
      giveUp(waiting.signal),
    ]);
  } catch (error) {
    throw new InputError(`${file}: the plugin could not be loaded: ${messageOf(error)}`);
  } finally {
    waiting.abort();
  }
  const plugin =
    typeof exported === 'object' && exported !== null && 'default' in exported ? exported.default : exported;
  assertPlugin(plugin, file);
  if (Object.keys(plugin).length === 0)
    throw new InputError(`${file}: the plugin has no default export, or an empty one`);
  return { plugin, file };
}

export async function loadPlugins(config: Config): Promise<LoadedPlugin[]> {
  const plugins: LoadedPlugin[] = [];
  const kinds = new Set<string>();
  for (const filename of config.plugins) {
    const { plugin, file } = await importPlugin(filename, config);
    for (const { kind } of plugin.findings ?? []) {
      if (kinds.has(kind)) throw new InputError(`${file}: finding ${kind}: another finding has this kind.`);
      kinds.add(kind);
    }
    plugins.push({ ...plugin, file, findings: plugin.findings?.map((rule) => guardedFinding(rule, file)) });
  }
  return plugins;
}
