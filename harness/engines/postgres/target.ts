import { didYouMean, InputError } from '../../../src/base/errors.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { NO_DATA } from '../common/counting.js';
import { refuseSchemaAndData, refuseStated } from '../common/idle-settings.js';
import { closingOnFailure, type Supervised } from '../common/supervised.js';
import { tableFilesOf } from '../common/table-files.js';
import { chooseBuild } from './choose-build.js';
import { readOnly, timeoutSetting } from './read-only.js';
import { superviseServer } from './server.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession, type Settings } from './session.js';
import { openEmbedded, type EmbeddedInputs } from './setup/embedded-database.js';
import { schemaFilesOf } from './setup/schema-files.js';
import { ScratchDatabase, type ScratchInputs } from './setup/scratch-database.js';
import type { Assumption } from './statistics/assume.js';
import { findGaps, gapWarnings, type Gap } from './statistics/gaps.js';
import { readStatistics } from './statistics/statistics-file.js';

type PostgresSettings = SettingsOf<'postgres'>;

/** Where the cases are planned. */
export interface Target {
  readonly database: Supervised<PostgresSession>;
  /** What the schema set for every connection. */
  readonly settings?: Settings;
  readonly notes: readonly string[];
  /** Where the cases run, if that is not where they are planned. */
  readonly rows?: Pick<Supervised<PostgresSession>, 'use'>;
  /** Else planlock made the database, and may change it. */
  readonly holdsUsersRows?: boolean;
  /** The tables that have an assumed size. */
  readonly assumed?: readonly string[];
  /** Why no case can be run. */
  readonly obstacle?: string;
  warningsFor(tree: PlanNode): string[];
  close(): Promise<void>;
}

const DEFAULT_ASSUMPTION: Assumption = { rows: 1_000_000 };

const tablesIn = (tree: PlanNode): Set<string> => new Set(nodesOf(tree).flatMap((node) => valuesOf(node, 'table')));

const inputsOf = (config: Config, { collation, settings }: PostgresSettings): ScratchInputs => ({
  schema: schemaFilesOf(config),
  searchPath: settings?.search_path?.toString(),
  collation,
  data: tableFilesOf(config),
});

const lacksData = ({ schema, data }: ScratchInputs, hasRows: boolean): boolean =>
  schema.length > 0 && !data && !hasRows;

/** A misspelled name would leave its table at the size of all the others. */
async function checkAssumedNames(session: PostgresSession, names: readonly string[], config: Config): Promise<void> {
  const relations = await selectObjects<{ schema: string; name: string }>(
    session,
    `select n.nspname as schema, c.relname as name from pg_class c join pg_namespace n on n.oid = c.relnamespace
     where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA}`,
  );
  const tables = relations.map(({ schema, name }) => shortName(schema, name));
  const unknown = names.find((name) => !tables.includes(name.replace(/^public\./, '')));
  if (unknown === undefined) return;
  const message = `"assume" names the table "${unknown}", which the schema does not have.${didYouMean(unknown, tables)}`;
  throw new InputError(message, config.spanAt(['engine', 'assume', 'tables', unknown]));
}

/** An assumed size is for planning only, so a case that reads such a table runs on a second database without any. */
function withRealSizes(inputs: EmbeddedInputs, config: Config): Pick<Supervised<PostgresSession>, 'use' | 'close'> {
  let opened: ReturnType<typeof openEmbedded> | undefined;
  return {
    use: async (work) => (await (opened ??= openEmbedded({ ...inputs, assume: undefined }, config))).database.use(work),
    close: async () =>
      opened?.then(
        ({ database }) => database.close(),
        () => undefined,
      ),
  };
}

async function embeddedTarget(config: Config, settings: PostgresSettings): Promise<Target> {
  const statistics = settings.statistics === undefined ? undefined : readStatistics(settings.statistics, config.cwd);
  if (statistics && config.data !== undefined) {
    refuseStated(
      config,
      ['data'],
      'is never loaded beside "statistics", which stand for the rows. Keep one of the two.',
    );
  }
  const assume = (settings.assume ?? (!statistics && config.data === undefined && DEFAULT_ASSUMPTION)) || undefined;
  const build = await chooseBuild(config, settings.version, statistics);
  const inputs = { ...inputsOf(config, settings), build, statistics, assume };
  const { database, facts } = await openEmbedded(inputs, config);
  const named = Object.keys(assume?.tables ?? {});
  await closingOnFailure(database, () => database.use((session) => checkAssumedNames(session, named, config)));
  const misfits = new Map(Object.entries(facts.misfits));
  const real = facts.assumed.length > 0 ? withRealSizes(inputs, config) : database;
  return {
    database,
    rows: real,
    assumed: facts.assumed,
    notes: facts.needsCollation
      ? [
          'The statistics are from a database whose collation is not en-US, so text is planned wrongly. Capture them again, or set "collation".',
        ]
      : [],
    obstacle: statistics
      ? 'replayed statistics come without rows'
      : lacksData(inputs, facts.hasRows)
        ? NO_DATA
        : undefined,
    warningsFor(tree) {
      const tables = tablesIn(tree);
      return [
        ...(inputs.data?.warningsFor(tree) ?? []),
        ...[...tables].flatMap((table) => misfits.get(table) ?? []),
        ...gapWarnings(facts.gaps, tree, tables, statistics !== undefined),
      ];
    },
    close: async () => void (await Promise.all([database.close(), real.close()])),
  };
}

const gapsOn = (database: Supervised<PostgresSession>, { limits }: Config): Promise<Gap[]> =>
  database.use((session) => readOnly(session, timeoutSetting(limits.timeout), () => findGaps(session)));

async function scratchTarget(config: Config, settings: PostgresSettings, url: string): Promise<Target> {
  if (settings.assume)
    refuseStated(config, ['engine', 'assume'], 'has no effect on a server. Remove it, or plan without "url".');
  const inputs = inputsOf(config, settings);
  const scratch = new ScratchDatabase(url, config.limits.timeout);
  const { searchPath, leftOut, hasRows } = await closingOnFailure(scratch, () => scratch.open(inputs));
  const gaps = await closingOnFailure(scratch, () => gapsOn(scratch.database, config));
  const more = leftOut.length > 3 ? ` and ${leftOut.length - 3} more` : '';
  return {
    database: scratch.database,
    settings: searchPath === undefined ? {} : { search_path: searchPath },
    notes: [
      ...(leftOut.length > 0
        ? [
            `Statements that would act outside the scratch database were left out: ${leftOut.slice(0, 3).join(', ')}${more}.`,
          ]
        : []),
    ],
    obstacle: lacksData(inputs, hasRows) ? NO_DATA : undefined,
    warningsFor: (tree) => [
      ...(inputs.data?.warningsFor(tree) ?? []),
      ...gapWarnings(gaps, tree, tablesIn(tree), false),
    ],
    close: scratch.close,
  };
}

async function serverTarget(config: Config, { assume, collation }: PostgresSettings, url: string): Promise<Target> {
  const why =
    'never reaches a server\'s own database, which is planned as it is. Remove it, or set "scratch: true" to plan on a database that planlock makes there.';
  const notes = refuseSchemaAndData(config, why);
  if (assume) refuseStated(config, ['engine', 'assume'], why);
  if (collation) refuseStated(config, ['engine', 'collation'], why);
  const database = superviseServer(url, config.limits.timeout);
  const gaps = await closingOnFailure(database, () => gapsOn(database, config));
  return {
    database,
    holdsUsersRows: true,
    notes,
    warningsFor: (tree) => gapWarnings(gaps, tree, tablesIn(tree), false),
    close: () => database.close(),
  };
}

/** A user's database is taken as it is. Only PGlite and a scratch database ever see the schema or the data. */
export async function targetOf(config: Config, settings: PostgresSettings): Promise<Target> {
  const { url, scratch, statistics } = settings;
  if (url === undefined) {
    if (!scratch) return embeddedTarget(config, settings);
    throw new InputError('"scratch" needs the "url" of a server', config.spanAt(['engine', 'scratch']));
  }
  if (statistics !== undefined) {
    throw new InputError('the postgres engine takes "url" or "statistics", not both: a server has its own statistics');
  }
  return (scratch ? scratchTarget : serverTarget)(config, settings, url);
}
