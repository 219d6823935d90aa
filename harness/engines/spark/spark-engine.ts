import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Engine } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { Program, type Launch } from '../command/program.js';
import { refuseCounts, refuseSchemaAndData } from '../common/idle-settings.js';
import { PlanMask } from '../common/plan-mask.js';
import { openRedacted, redactorFor, settingsDigest, type Redact } from '../common/secrets.js';
import { closingOnFailure, Supervised } from '../common/supervised.js';
import { tableFilesOf } from '../common/table-files.js';
import { prepareSession } from './prepare-session.js';
import { obstacleIn, planCase, type SparkSession } from './spark-case.js';
import { notesOnUnknownSettings } from './unknown-settings.js';

/** Without these, tables that WHERE joins are multiplied. */
const JOIN_RULES = ['BooleanSimplification', 'PushDownPredicates', 'ReorderJoin'];

function launchOf(config: Config, { python }: SettingsOf<'spark'>, redact: Redact): Launch {
  return {
    name: 'Spark',
    file: python ?? (process.env.PYSPARK_PYTHON || (process.platform === 'win32' ? 'python' : 'python3')),
    // -B keeps Python from writing its caches into the installed package.
    args: ['-B', fileURLToPath(new URL('./bridge/main.py', import.meta.url))],
    cwd: dirname(config.file),
    howToInstall: 'Spark needs Python, Java and "python -m pip install pyspark". Name that Python in the config.',
    redact,
  };
}

function notesOnIgnoredKeys(session: SparkSession): string[] {
  const { config, settings, ownsCatalog } = session;
  refuseCounts(config, settings.counts, obstacleIn(session));
  const why =
    'never reaches a cluster, catalog or warehouse of yours, which is planned as it is. Remove it, or plan on a local Spark.';
  return ownsCatalog ? [] : refuseSchemaAndData(config, why);
}

async function open(config: Config, settings: SettingsOf<'spark'>, redact: Redact): Promise<Engine> {
  const bridge = new Supervised({
    name: 'Spark',
    timeout: config.limits.timeout,
    start: () => new Program(launchOf(config, settings, redact)),
    prepare: (program) => prepareSession(program, config, settings),
  });
  const session: SparkSession = {
    data: tableFilesOf(config),
    ...(await bridge.open()),
    config,
    settings,
    settingsDigest: settingsDigest({ ...settings.settings, plan: settings.plan }, redact),
    bridge,
    mask: new PlanMask(settings),
  };
  const ignored = await closingOnFailure(bridge, async () => notesOnIgnoredKeys(session));
  return {
    name: 'spark',
    version: session.version,
    rules: session.rules,
    tables: session.tables,
    notes: [
      ...notesOnUnknownSettings(Object.keys(settings.settings ?? {}), session.knownSettings.toSorted()),
      ...ignored,
    ],
    defaultReview: [],
    essentialRules: JOIN_RULES,
    countedNames: () => session.countedFunctions,
    plan: (testCase, rules) => planCase(session, testCase, rules),
    close: () => bridge.close(),
  };
}

export function openSpark(config: Config, settings: SettingsOf<'spark'>): Promise<Engine> {
  const redact = redactorFor(settings);
  return openRedacted(redact, () => open(config, settings, redact));
}
