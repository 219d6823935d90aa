import { extendRegistry } from '../../../../src/catalog/registry.js';
import type { LoadedPlugin, PlacedRule } from '../../plugins/plugin.js';
import type { Toolkit } from '../toolkit.js';
import { guardedCheck, guardedRule } from './guards.js';
import { RulePlacer } from './place-rules.js';

function extend(toolkit: Toolkit, plugin: LoadedPlugin, placer: RulePlacer): Toolkit {
  const { file, rules = [], functions = [], checks = [] } = plugin;
  const placed = rules.map((entry): PlacedRule => ('rule' in entry ? entry : { rule: entry }));
  return {
    batches: placed.reduce(
      (batches, entry) => placer.place(batches, { ...entry, rule: guardedRule(entry.rule) }, file),
      toolkit.batches,
    ),
    functions: extendRegistry(toolkit.functions, functions),
    checks: [...toolkit.checks, ...checks.flatMap((check) => ('node' in check ? [] : guardedCheck(check)))],
  };
}

export function withPlugins(base: Toolkit, plugins: readonly LoadedPlugin[]): Toolkit {
  const placer = new RulePlacer();
  return plugins.reduce((toolkit, plugin) => extend(toolkit, plugin, placer), base);
}
