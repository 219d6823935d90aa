import { builtinFunctions } from '../../../src/catalog/builtins.js';
import type { FunctionRegistry } from '../../../src/catalog/registry.js';
import type { IntegrityCheck } from '../../../src/integrity/check.js';
import { builtinChecks } from '../../../src/integrity/validator.js';
import type { Batch } from '../../../src/optimizer/rule.js';
import { BATCHES } from '../../../src/rules/batches.js';
import type { Config } from '../../suite/config.js';
import { pluginsOf } from '../plugins/plugins-of.js';

/** What the built-in optimizer is made of, and plugins add to. */
export interface Toolkit {
  readonly batches: readonly Batch[];
  readonly functions: FunctionRegistry;
  readonly checks: readonly IntegrityCheck[];
}

export async function loadToolkit(config: Config): Promise<Toolkit> {
  const own = {
    batches: BATCHES,
    functions: builtinFunctions(),
    checks: builtinChecks(config.validation),
  };
  if (config.plugins.length === 0) return own;
  return (await import('./plugins/with-plugins.js')).withPlugins(own, await pluginsOf(config));
}
