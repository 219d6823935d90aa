import { didYouMean, InputError } from '../../../src/base/errors.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { NO_DATA } from '../common/counting.js';
import { refuseSchemaAndData, refuseStated } from '../common/idle-settings.js';
import { closingOnFailure, type Supervised } from '../common/supervised.js';
import { tableFilesOf } from '../common/table-files.js';
import { checkServerVersion, chooseBuild } from './choose-build.js';
import { readOnly, timeoutSetting } from './read-only.js';
import { superviseServer } from './server.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession, type Settings } from './session.js';
import { openEmbedded, type MadeDatabase } from './setup/embedded-database.js';
import type { DatabaseInputs } from './setup/fill-database.js';
import { schemaFilesOf } from './setup/schema-files.js';
import { openScratch } from './setup/scratch-database.js';
import type { Assumption } from './statistics/assume.js';
import { findGaps, gapWarnings, type Gap } from './statistics/gaps.js';
import { readStatistics } from './statistics/statistics-file.js';

type PostgresSettings = SettingsOf<'postgres'>;

/** Where the cases are planned. */
export interface Target {
  readonly database: Supervised<PostgresSession>;
  /** What the statistics and the schema set for every connection, and the role that row-level policies call for. */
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

const DEFAULT_ROWS = 1_000_000;

const tablesIn = (tree: PlanNode): Set<string> => new Set(nodesOf(tree).flatMap((node) => valuesOf(node, 'table')));

/** To name some tables leaves the default for the others. */
function assumptionOf({ assume }: PostgresSettings, hasSizes: boolean): Assumption | undefined {
  if (assume === false) return undefined;
  return hasSizes ? assume : { ...assume, rows: assume?.rows ?? DEFAULT_ROWS };
}

function inputsOf(config: Config, settings: PostgresSettings): DatabaseInputs {
  const statistics = settings.statistics === undefined ? undefined : readStatistics(settings.statistics, config.cwd);
  if (statistics && config.data !== undefined) {
    refuseStated(
      config,
      ['data'],
      'is never loaded beside "statistics", which stand for the rows. Keep one of the two.',
    );
  }
  return {
    schema: schemaFilesOf(config),
    searchPath: settings.settings?.search_path?.toString(),
    role: settings.settings?.role?.toString(),
    collation: settings.collation,
    data: tableFilesOf(config),
    statistics,
    assume: assumptionOf(settings, statistics !== undefined || config.data !== undefined),
  };
}

const lacksData = ({ schema, data }: DatabaseInputs, hasRows: boolean): boolean =>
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

type OpenDatabase = (inputs: DatabaseInputs) => Promise<MadeDatabase>;

/** A size that is assumed or dumped is for planning only, so the cases then run on a second database without any. */
function withRealSizes(open: OpenDatabase, inputs: DatabaseInputs): Pick<Supervised<PostgresSession>, 'use' | 'close'> {
  let opened: Promise<MadeDatabase> | undefined;
  return {
    use: async (work) => (await (opened ??= open({ ...inputs, keepsRealSizes: true }))).database.use(work),
    close: async () =>
      opened?.then(
        ({ close }) => close(),
        () => undefined,
      ),
  };
}

function notesOn({ facts, leftOut = [] }: MadeDatabase): string[] {
  const more = leftOut.length > 3 ? ` and ${leftOut.length - 3} more` : '';
  return [
    facts.needsCollation &&
      'The statistics are from a database whose collation is not en-US, so text is planned wrongly. Capture them again, or set "collation".',
    leftOut.length > 0 &&
      `Statements that would act outside the scratch database were left out: ${leftOut.slice(0, 3).join(', ')}${more}.`,
    facts.hasRows &&
      'role' in facts.settings &&
      'Row-level policies apply, so a case that is run sees only the rows that they let through. Give "settings" the values that they read, or a "role".',
  ].filter((note) => note !== false);
}

async function madeTarget(config: Config, inputs: DatabaseInputs, open: OpenDatabase): Promise<Target> {
  const { statistics, assume, data } = inputs;
  const made = await open(inputs);
  const { database, facts } = made;
  const named = Object.keys(assume?.tables ?? {});
  await closingOnFailure(made, () => database.use((session) => checkAssumedNames(session, named, config)));
  const misfits = new Map(Object.entries(facts.misfits));
  const real = facts.isGrown ? withRealSizes(open, inputs) : undefined;
  return {
    database,
    settings: facts.settings,
    rows: real,
    assumed: facts.assumed,
    notes: notesOn(made),
    obstacle: statistics
      ? 'replayed statistics come without rows'
      : lacksData(inputs, facts.hasRows)
        ? NO_DATA
        : undefined,
    warningsFor(tree) {
      const tables = tablesIn(tree);
      return [
        ...(data?.warningsFor(tree) ?? []),
        ...[...tables].flatMap((table) => misfits.get(table) ?? []),
        ...gapWarnings(facts.gaps, tree, tables, statistics !== undefined),
      ];
    },
    // One after the other, so that the last can drop the stand-in roles of both.
    close: () => Promise.resolve(real?.close()).finally(made.close),
  };
}

const gapsOn = (database: Supervised<PostgresSession>, { limits }: Config): Promise<Gap[]> =>
  database.use((session) => readOnly(session, timeoutSetting(limits.timeout), () => findGaps(session)));

async function serverTarget(config: Config, settings: PostgresSettings, url: string): Promise<Target> {
  const { assume, collation, statistics, version } = settings;
  const why =
    'never reaches a server\'s own database, which is planned as it is. Remove it, or set "scratch: true" to plan on a database that planlock makes there.';
  const notes = refuseSchemaAndData(config, why);
  if (assume) refuseStated(config, ['engine', 'assume'], why);
  if (collation) refuseStated(config, ['engine', 'collation'], why);
  if (statistics !== undefined) refuseStated(config, ['engine', 'statistics'], why);
  await checkServerVersion(config, url, version);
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

/** A user's database is taken as it is. Only one that planlock makes ever sees the schema or the data. */
export async function targetOf(config: Config, settings: PostgresSettings): Promise<Target> {
  const { url, scratch, version } = settings;
  if (url === undefined && scratch)
    throw new InputError('"scratch" needs the "url" of a server', config.spanAt(['engine', 'scratch']));
  if (url !== undefined && !scratch) return serverTarget(config, settings, url);
  const inputs = inputsOf(config, settings);
  if (url === undefined) {
    const build = await chooseBuild(config, version, inputs.statistics);
    return madeTarget(config, inputs, (one) => openEmbedded(build, one, config));
  }
  await checkServerVersion(config, url, version, inputs.statistics);
  return madeTarget(config, inputs, (one) => openScratch(url, config.limits.timeout, one));
}
