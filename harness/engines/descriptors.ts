import { InputError } from '../../src/base/errors.js';
import type { FindingRule } from '../analysis/finding-rule.js';
import type { Engine } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import type { EngineName } from '../suite/engine-settings.js';
import { builtin } from './builtin/descriptor.js';
import { command } from './command/descriptor.js';
import { refuseStated } from './common/idle-settings.js';
import type { EngineDescriptor } from './descriptor.js';
import { duckdb } from './duckdb/descriptor.js';
import { pluginsOf } from './plugins/plugins-of.js';
import { postgres } from './postgres/descriptor.js';
import { spark } from './spark/descriptor.js';

const DESCRIPTORS: { readonly [Name in EngineName]: EngineDescriptor<Name> } = {
  builtin,
  duckdb,
  postgres,
  spark,
  command,
};

export const descriptorOf = <Name extends EngineName>(name: Name): EngineDescriptor<Name> => DESCRIPTORS[name];

export const findingRulesOf = async (config: Config): Promise<FindingRule[]> =>
  (await pluginsOf(config)).flatMap(({ findings = [] }) => findings);

/** Starts the configured engine. The caller closes it. */
export async function openEngine(config: Config): Promise<Engine> {
  const descriptor = descriptorOf(config.engine.name);
  if (!descriptor.ownOptimizer) {
    const why = `is for the built-in engine, and would check nothing on ${descriptor.name}. Remove it.`;
    for (const plugin of await pluginsOf(config)) {
      const part = (['rules', 'functions', 'checks'] as const).find((key) => plugin[key]?.length);
      if (part) throw new InputError(`${plugin.file}: "${part}" ${why}`, config.spanAt(['plugins']));
    }
    for (const check of ['enabled', 'nullability'] as const) {
      if (config.validation[check] && config.states(['validation', check])) refuseStated(config, ['validation'], why);
    }
  }
  return descriptor.open(config, config.engine);
}
