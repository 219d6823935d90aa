import type { FindingRule } from '../analysis/finding-rule.js';
import type { EngineDescriptor } from '../engines/descriptor.js';
import { descriptorOf, findingRulesOf, openEngine } from '../engines/descriptors.js';
import { GoldenStore } from '../golden/golden-store.js';
import type { Case, Corpus } from '../model/case.js';
import type { Engine } from '../model/engine.js';
import type { Shard } from '../model/report.js';
import { closeOnSignal } from '../model/signals.js';
import type { Surroundings } from '../model/surroundings.js';
import { checkPolicyTables } from '../policy/policy-tables.js';
import type { Config } from '../suite/config.js';
import { loadConfig, loadConfigOrDefault } from '../suite/load-config.js';
import { asIdPattern } from '../suite/select-cases.js';
import { selectCases, shardOf } from './selection.js';
import { checkSwitches, selectVariants, switched, variantsOf, type Variant } from './variants.js';

/** The command line's say in a session. Plain data, so that a worker can open the same one. */
export interface SessionOptions {
  readonly config?: string;
  readonly golden?: string;
  readonly engine?: string;
  readonly variant?: readonly string[];
  readonly enable?: readonly string[];
  readonly disable?: readonly string[];
  readonly shard?: Shard;
  /** Ids or globs. Without any, every case. */
  readonly patterns?: readonly string[];
}

/** A running engine, and the rule sets to run it with. */
export interface Planner {
  readonly config: Config;
  readonly descriptor: EngineDescriptor;
  readonly engine: Engine;
  /** Those of the plugins. */
  readonly findingRules: readonly FindingRule[];
  /** The selected variants. */
  readonly variants: readonly Variant[];
  /** Every variant that exists, `none` last. */
  readonly allVariants: readonly Variant[];
  /** The variant's rules, then the case's own switches, then the command line's. Throws if the case's are wrong. */
  rulesFor(testCase: Case, variant: Variant): ReadonlySet<string>;
  close(): Promise<void>;
}

export interface Session extends Planner {
  readonly options: SessionOptions;
  readonly surroundings: Surroundings;
  /** The cases to run: those that match the patterns and are in the shard. */
  readonly corpus: Corpus;
  /** The cases that match the patterns, in any shard. */
  readonly selection: Corpus;
  readonly goldens: GoldenStore;
}

export function configFor(
  { config, golden, engine }: SessionOptions,
  { cwd, env, warn }: Surroundings,
): Promise<Config> {
  return loadConfig(config, { cwd, env, warn, golden, engine });
}

/** For a command that also works outside a suite. */
export function configOrDefaultFor(
  { config, golden, engine }: SessionOptions,
  { cwd, env, warn }: Surroundings,
): Promise<Config> {
  return loadConfigOrDefault(config, { cwd, env, warn, golden, engine });
}

/** For a command that needs no cases from the suite. The caller closes it. */
export async function openPlanner(config: Config, options: SessionOptions): Promise<Planner> {
  const descriptor = descriptorOf(config.engine.name);
  const findingRules = await findingRulesOf(config);
  const engine = await openEngine(config);
  const closeEngine = (): Promise<void> => engine.close();
  // Where nothing could outlive the process, leaving signals alone lets Ctrl-C stop a plugin that loops.
  const close = descriptor.inProcess ? closeEngine : closeOnSignal(closeEngine);
  try {
    const overrides = { enable: options.enable ?? [], disable: options.disable ?? [] };
    checkSwitches(engine, overrides, 'the command line');
    const allVariants = variantsOf(config, engine);
    if (config.policies) {
      checkPolicyTables(config.policies, engine, (path) => config.spanAt(['policies', ...path]));
    }
    const rulesFor = (testCase: Case, variant: Variant): ReadonlySet<string> => {
      checkSwitches(engine, testCase, `case ${testCase.id}`, testCase.span);
      return switched(switched(variant.rules, testCase), overrides);
    };
    const variants = selectVariants(allVariants, options.variant ?? []);
    return { config, descriptor, engine, findingRules, variants, allVariants, rulesFor, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The caller closes it. An empty selection is an error. */
export async function openSession(typed: SessionOptions, surroundings: Surroundings): Promise<Session> {
  const config = await configFor(typed, surroundings);
  const options = { ...typed, patterns: typed.patterns?.map((pattern) => asIdPattern(pattern, config)) };
  const selection = await selectCases(config, options.patterns ?? []);
  const planner = await openPlanner(config, options);
  const goldens = new GoldenStore(config.golden, planner.engine.name, surroundings.cwd);
  return { ...planner, options, surroundings, selection, corpus: shardOf(selection, options.shard), goldens };
}

export async function withCasesReread(session: Session): Promise<Session> {
  const selection = await selectCases(session.config, session.options.patterns ?? []);
  return { ...session, selection, corpus: shardOf(selection, session.options.shard) };
}

export async function closing<Opened extends Planner, T>(
  opened: Opened,
  work: (opened: Opened) => Promise<T>,
): Promise<T> {
  try {
    return await work(opened);
  } finally {
    await opened.close();
  }
}

export async function withSession<T>(
  options: SessionOptions,
  surroundings: Surroundings,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return closing(await openSession(options, surroundings), work);
}
