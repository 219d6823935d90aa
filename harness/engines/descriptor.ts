import type { PlanConventions } from '../model/conventions/conventions.js';
import type { Engine } from '../model/engine.js';
import type { Config } from '../suite/config.js';
import type { EngineName, SettingsOf } from '../suite/engine-settings.js';

/** What `init` writes and says for an engine. */
export interface Starter {
  readonly dialect?: Config['dialect'];
  /** The npm packages that the user must add. */
  readonly packages?: readonly string[];
  /** The steps of a GitHub workflow that install the engine. */
  readonly workflowSteps?: readonly object[];
}

/** All that the rest of planlock knows of an engine before it starts. */
export interface EngineDescriptor<Name extends EngineName = EngineName> {
  readonly name: Name;
  /** Imports the engine only now, so that a run pays for no other. */
  open(config: Config, settings: SettingsOf<Name>): Promise<Engine>;
  /** It holds no process, thread or connection, so a worker can cheaply have its own, and it needs no closing. */
  readonly inProcess?: boolean;
  /** Its rules and evaluator are planlock's. It counts whenever there is data, and is checked against PostgreSQL. */
  readonly ownOptimizer?: boolean;
  /** Its plans can state the columns that each operator gives and reads, as the integrity checks need. */
  readonly statesColumns?: boolean;
  /** Whether its plans depend on the suite's files alone, so that `--watch` may keep it open until one of those changes. */
  staysWarm?(settings: SettingsOf<Name>): boolean;
  /** The roles of its operators, and the units of its costs. Absent when those depend on the user's program. */
  readonly conventions?: PlanConventions;
  readonly starter?: Starter;
  /** The statistics file for the suite's own data. Absent when statistics come from a server. */
  computeStatistics?(config: Config): Promise<object>;
}
