import type { FindingRule } from '../analysis/finding-rule.js';
import type { Engine } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import type { EngineName } from '../suite/engine-settings.js';
import { builtin } from './builtin/descriptor.js';
import { command } from './command/descriptor.js';
import type { EngineDescriptor } from './descriptor.js';
import { duckdb } from './duckdb/descriptor.js';
import { openChecked } from './integrity/checked-engine.js';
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
  return openChecked(config, descriptorOf(config.engine.name), await pluginsOf(config));
}
