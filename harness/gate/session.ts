import { GoldenStore } from '../golden/golden-store.js';
import type { Engine } from '../engines/engine.js';
import { openEngine } from '../engines/open-engine.js';
import type { Case, Corpus } from '../suite/case.js';
import { asIdPattern } from '../suite/case-paths.js';
import type { Config } from '../suite/config.js';
import { loadConfig, loadConfigOrDefault } from '../suite/load-config.js';
import { closeOnSignal } from './signals.js';
import { selectCases, shardOf } from './selection.js';
import type { Shard } from './shard.js';
import { checkSwitches, selectVariants, switched, variantsOf, type Variant } from './variants.js';

export interface Surroundings {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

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
  readonly engine: Engine;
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

export function configFor({ config, golden, engine }: SessionOptions, { cwd, env }: Surroundings): Promise<Config> {
  return loadConfig(config, { cwd, env, golden, engine });
}

/** For a command that also works outside a suite. */
export function configOrDefaultFor(
  { config, golden, engine }: SessionOptions,
  { cwd, env }: Surroundings,
): Promise<Config> {
  return loadConfigOrDefault(config, { cwd, env, golden, engine });
}

/** For a command that needs no cases from the suite. The caller closes it. */
export async function openPlanner(config: Config, options: SessionOptions): Promise<Planner> {
  const engine = await openEngine(config);
  const closeEngine = (): Promise<void> => engine.close();
  // The built-in engine ends with the process. Leaving signals alone lets Ctrl-C stop a plugin that loops.
  const close = config.engine.name === 'builtin' ? closeEngine : closeOnSignal(closeEngine);
  try {
    const overrides = { enable: options.enable ?? [], disable: options.disable ?? [] };
    checkSwitches(engine, overrides, 'the command line');
    const allVariants = variantsOf(config, engine);
    if (config.policies) {
      const { checkPolicyTables } = await import('../policy/policy-tables.js');
      checkPolicyTables(config.policies, engine, (path) => config.spanAt(['policies', ...path]));
    }
    const rulesFor = (testCase: Case, variant: Variant): ReadonlySet<string> => {
      checkSwitches(engine, testCase, `case ${testCase.id}`, testCase.span);
      return switched(switched(variant.rules, testCase), overrides);
    };
    const variants = selectVariants(allVariants, options.variant ?? []);
    return { config, engine, variants, allVariants, rulesFor, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The caller closes it. An empty selection is an error. */
export async function openSession(typed: SessionOptions, { cwd, env }: Surroundings): Promise<Session> {
  const surroundings = { cwd, env: { ...env } };
  const config = await configFor(typed, surroundings);
  const options = { ...typed, patterns: typed.patterns?.map((pattern) => asIdPattern(pattern, config)) };
  const selection = await selectCases(config, options.patterns ?? []);
  const planner = await openPlanner(config, options);
  const goldens = new GoldenStore(config.golden, planner.engine.name, cwd);
  return { ...planner, options, surroundings, selection, corpus: shardOf(selection, options.shard), goldens };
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
