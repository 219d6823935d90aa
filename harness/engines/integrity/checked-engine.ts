import { didYouMean, InputError } from '../../../src/base/errors.js';
import type { Case } from '../../model/case.js';
import { traceOf, type Engine, type Planned } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import { matcherFor } from '../../suite/select-cases.js';
import { refuseStated } from '../common/idle-settings.js';
import { closingOnFailure } from '../common/supervised.js';
import type { EngineDescriptor } from '../descriptor.js';
import type { LoadedPlugin } from '../plugins/plugin.js';
import { checkSteps, statedIn, type Validation } from './check-steps.js';
import { COLUMN_CHECKS, gapIn } from './column-checks.js';
import { treeChecksIn } from './plugin-checks.js';
import type { TreeCheck } from './tree-check.js';

const asksFor = (config: Config, key: 'enabled' | 'nullability'): boolean =>
  config.validation[key] && config.states(['validation', key]);

const asksForChecks = (config: Config): boolean =>
  asksFor(config, 'enabled') || asksFor(config, 'nullability') || config.validation.accept !== undefined;

/** A part of a plugin, or a setting, that would check nothing on this engine is an error. */
function refuseIdleChecks(config: Config, descriptor: EngineDescriptor, plugins: readonly LoadedPlugin[]): void {
  const { name, ownOptimizer, statesColumns } = descriptor;
  if (ownOptimizer) return;
  for (const { file, checks = [], ...plugin } of plugins) {
    const refuse = (what: string, advice: string): never => {
      const message = `${file}: ${what} for the built-in engine, and cannot run on ${name}. ${advice}`;
      throw new InputError(message, config.spanAt(['plugins']));
    };
    for (const part of ['rules', 'functions'] as const)
      if (plugin[part]?.length) refuse(`its ${part} are`, 'Remove them.');
    const bound = checks.find((check) => !('node' in check));
    if (bound) refuse(`check ${bound.name} is`, 'One with the function "node" runs on every engine.');
  }
  const hasChecks = plugins.some(({ checks }) => checks?.length);
  if (!statesColumns && (hasChecks ? asksFor(config, 'nullability') : asksForChecks(config))) {
    refuseStated(
      config,
      ['validation'],
      `cannot check the columns of ${name}, whose plans do not state them. Remove it.`,
    );
  }
}

function refuseUnknownAccepted(config: Config, engine: Engine, checks: readonly TreeCheck[]): void {
  for (const [index, fault] of (config.validation.accept ?? []).entries()) {
    for (const [key, known] of [
      ['check', checks],
      ['rule', engine.rules],
    ] as const) {
      const [name, names] = [fault[key], known.map((one) => one.name)];
      if (name === undefined || names.includes(name)) continue;
      const message = `accept: the ${engine.name} engine has no ${key} "${name}" whose faults can be accepted.`;
      throw new InputError(message + didYouMean(name, names), config.spanAt(['validation', 'accept', index, key]));
    }
  }
}

function acceptance({ validation: { accept = [] } }: Config): (testCase: Case) => Validation['accepts'] {
  const faults = accept.map((fault) => ({ ...fault, covers: matcherFor(fault.cases ?? []) }));
  return ({ id }) =>
    ({ check, rule, column = '' }) =>
      faults.some(
        (known) =>
          known.check === check && known.rule === rule && known.covers(id) && (known.columns?.includes(column) ?? true),
      );
}

/** Opens an engine whose `plan` throws where a check on the neutral tree fails. */
export async function openChecked(
  config: Config,
  descriptor: EngineDescriptor,
  plugins: readonly LoadedPlugin[],
): Promise<Engine> {
  refuseIdleChecks(config, descriptor, plugins);
  const engine = await descriptor.open(config, config.engine);
  const { enabled, nullability } = config.validation;
  const [ofColumns, ofPlugins] = [descriptor.statesColumns ? COLUMN_CHECKS : [], treeChecksIn(plugins)];
  await closingOnFailure(engine, async () => refuseUnknownAccepted(config, engine, [...ofColumns, ...ofPlugins]));
  if (!enabled || ofColumns.length + ofPlugins.length === 0) return engine;

  const switchedOn = ofColumns.filter(({ name }) => nullability || name !== 'nullability');
  const isAsked = switchedOn.length > 0 && asksForChecks(config);
  const needsColumns = isAsked && (ofPlugins.length === 0 || asksFor(config, 'nullability'));
  const acceptedIn = acceptance(config);
  const check = async (testCase: Case, planned: Planned): Promise<Planned> => {
    const checks = [...(isAsked || planned.stated ? switchedOn : []), ...ofPlugins];
    if (checks.length === 0) return planned;
    const trace = await traceOf(planned);
    const final = { tree: () => planned.tree, stated: () => planned.stated ?? planned.tree };
    const gap = needsColumns && gapIn(statedIn(trace?.input ?? final), asksFor(config, 'nullability'));
    if (gap) throw new InputError(`the config's "validation" cannot be done: ${gap}`, testCase.span);
    checkSteps({ checks, accepts: acceptedIn(testCase) }, final, trace);
    return planned;
  };
  const plan = engine.plan.bind(engine);
  engine.plan = async (testCase, rules) => check(testCase, await plan(testCase, rules));
  return engine;
}
