import { setTimeout as sleep } from 'node:timers/promises';
import { createJiti } from 'jiti';
import { InputError, messageOf } from '../../../../src/base/errors.js';
import { LIMITS } from '../../../../src/base/limits.js';
import { extendRegistry } from '../../../../src/catalog/registry.js';
import type { Config } from '../../../suite/config.js';
import { readSource, type Reading } from '../../../suite/read-source.js';
import type { Toolkit } from '../toolkit.js';
import { guardedCheck, guardedRule } from './guards.js';
import { RulePlacer } from './place-rules.js';
import { assertPlugin } from './plugin-schema.js';
import type { PlacedRule, Plugin } from './plugin.js';
import * as api from './public-api.js';

/** A plugin may wait for something that never comes. The process ends sooner if nothing else keeps it going. */
async function giveUp(signal: AbortSignal): Promise<never> {
  await sleep(LIMITS.pluginLoadSeconds * 1000, undefined, { signal, ref: false });
  throw new Error(`it was still loading after ${LIMITS.pluginLoadSeconds} seconds`);
}

async function importPlugin(filename: string, reading: Reading): Promise<{ plugin: Plugin; file: string }> {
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

function extend(
  toolkit: Toolkit,
  { rules = [], functions = [], checks = [] }: Plugin,
  file: string,
  placer: RulePlacer,
): Toolkit {
  const placed = rules.map((entry): PlacedRule => ('rule' in entry ? entry : { rule: entry }));
  return {
    batches: placed.reduce(
      (batches, entry) => placer.place(batches, { ...entry, rule: guardedRule(entry.rule) }, file),
      toolkit.batches,
    ),
    functions: extendRegistry(toolkit.functions, functions),
    checks: [...toolkit.checks, ...checks.map(guardedCheck)],
  };
}

export async function withPlugins(base: Toolkit, config: Config): Promise<Toolkit> {
  const placer = new RulePlacer();
  let toolkit = base;
  for (const filename of config.plugins) {
    const { plugin, file } = await importPlugin(filename, config);
    toolkit = extend(toolkit, plugin, file, placer);
  }
  return toolkit;
}
