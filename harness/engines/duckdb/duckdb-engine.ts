import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { PlanNode } from '../../../src/base/tree.js';
import type { Engine, Evaluation, RunOptions } from '../../model/engine.js';
import { nodesOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { Config } from '../../suite/config.js';
import type { SettingsOf } from '../../suite/engine-settings.js';
import { requireValues, statementOf } from '../common/case-sql.js';
import { NO_ANSWER, NO_DATA, ONLY_PLANNED, running, withCalls } from '../common/counting.js';
import { refuseCounts, refuseSchemaAndData } from '../common/idle-settings.js';
import { literalsIn, withOnlyLiterals } from '../common/row-values.js';
import { openRedacted, redactorFor, settingsDigest, type Redact } from '../common/secrets.js';
import { closingOnFailure, Supervised } from '../common/supervised.js';
import { tableFilesOf } from '../common/table-files.js';
import { blindSpotsOf, notesOn, RANDOM_SAMPLE, samplesAtRandom } from './blind-spots.js';
import { PRUNES_BY_DATA, readCatalog, readSchema, type DuckdbCatalog, type DuckdbSchema } from './duckdb-catalog.js';
import { duckdbCounts } from './duckdb-counts.js';
import { DuckdbDatabase } from './duckdb-database.js';
import { duckdbTree } from './duckdb-tree.js';
import { bothPlans, explainCase, profileCase, runOnDuckdb, type DuckdbQuery } from './explain-case.js';
import { physicalTree } from './physical-tree.js';
import { prepareDatabase } from './prepare-database.js';
import { parseSerializedPlan } from './serialized-plan.js';
import { sourceTexts } from './source-text.js';

/** Without these, tables that WHERE joins are multiplied. */
const JOIN_RULES = ['expression_rewriter', 'filter_pushdown', 'join_order'];

const FILE_ACCESS = ['enable_external_access', 'allowed_directories', 'allowed_paths'];

const literalsOf = (tree: PlanNode): Set<string> =>
  new Set(nodesOf(tree).flatMap(({ attributes }) => Object.values(attributes).flat().flatMap(literalsIn)));

function sizesIn(tree: PlanNode, { sizes }: DuckdbCatalog): Record<string, number> {
  const scanned = new Set(nodesOf(tree).flatMap((node) => valuesOf(node, 'table')));
  return Object.fromEntries([...sizes].filter(([table, rows]) => rows > 0 && scanned.has(table)));
}

async function open(config: Config, settings: SettingsOf<'duckdb'>, redact: Redact): Promise<Engine> {
  const why = 'is never applied to a "database" file, which is planned as it is. Keep one of the two.';
  const notes = settings.database === undefined ? [] : refuseSchemaAndData(config, why);
  const data = settings.database === undefined ? tableFilesOf(config) : undefined;
  const supervised = (access: 'read' | 'copy'): Supervised<DuckdbDatabase, DuckdbCatalog> =>
    new Supervised({
      name: 'DuckDB',
      timeout: config.limits.timeout,
      start: () => DuckdbDatabase.open(settings.database, access),
      async prepare(database) {
        await prepareDatabase(database, config, settings, data);
        return readCatalog(database);
      },
    });
  const duckdb = supervised('read');
  const catalog = await duckdb.open();
  // DuckDB does not even explain a write to a read-only file. The copy is made when the first write is planned.
  const writable = catalog.hasUsersDatabase ? supervised('copy') : duckdb;
  const obstacle = catalog.empty && !data && !catalog.hasUsersDatabase ? NO_DATA : undefined;
  await closingOnFailure(duckdb, async () => refuseCounts(config, settings.counts, obstacle));
  const readsUsersRows =
    catalog.hasUsersDatabase || FILE_ACCESS.some((name) => String(settings.settings?.[name] ?? false) !== 'false');

  let schema: DuckdbSchema | undefined;
  // Asked again in its turn, since the case before may have read it meanwhile.
  const schemaOf = async (): Promise<DuckdbSchema> =>
    schema ?? duckdb.use(async (database) => (schema ??= await readSchema(database, data)));

  const explain = async (database: DuckdbDatabase, query: DuckdbQuery): Promise<PlanNode> =>
    physicalTree(await explainCase(database, query), catalog.database);

  const treesOf = async (
    planner: typeof duckdb,
    query: DuckdbQuery,
  ): Promise<Record<'physical' | 'tree', PlanNode>> => {
    const [serialized, explained] = await planner.use((database) => bothPlans(database, query));
    // The next case goes to DuckDB first, which plans it while these long texts are read.
    await setImmediate();
    const [logical, physical] = [parseSerializedPlan(serialized), physicalTree(explained, catalog.database)];
    const source = async (): Promise<string[]> => sourceTexts(query.sql.text, (await schemaOf()).definitions);
    return { physical, tree: await duckdbTree({ physical, logical, folder: dirname(config.file), source }) };
  };

  const evaluate = async (
    database: DuckdbDatabase,
    query: DuckdbQuery,
    counts?: boolean,
    options?: RunOptions,
  ): Promise<Evaluation> => {
    const result = counts && options?.onlyCounts ? NO_ANSWER : await runOnDuckdb(database, query);
    if (!counts) return result;
    await database.takeCalls();
    const work = duckdbCounts(await profileCase(database, query), catalog.database);
    return { ...result, counts: withCalls(work, await database.takeCalls()) };
  };
  const countedNames = await duckdb.use(async ({ counters }) => new Set(counters.values()));

  return {
    name: 'duckdb',
    version: catalog.version,
    rules: catalog.rules,
    tables: [...catalog.sizes.keys()],
    notes: [...notes, ...notesOn(settings, catalog)],
    defaultReview: [],
    essentialRules: JOIN_RULES,
    overlapsCases: true,
    countedNames: () => countedNames,
    async plan(testCase, rules) {
      const disabled = catalog.rules.map(({ name }) => name).filter((name) => !rules.has(name));
      const statement = statementOf(testCase, 'duckdb', 'postgres');
      // DuckDB plans again for each set of values, so it has no generic plan.
      requireValues(statement, testCase.parameters);
      const query = { sql: statement.sql, disabled, writes: statement.write !== undefined };
      const planner = query.writes ? writable : duckdb;
      const { physical, tree: whole } = await treesOf(planner, query);
      // That optimizer writes what it knows of the rows into the plan, so a literal that only it brings is theirs.
      const tree =
        readsUsersRows && !disabled.includes(PRUNES_BY_DATA)
          ? withOnlyLiterals(
              whole,
              literalsOf((await treesOf(planner, { ...query, disabled: [...disabled, PRUNES_BY_DATA] })).tree),
            )
          : whole;
      const blindSpots = await blindSpotsOf(physical, disabled, (disabled) =>
        planner.use((database) => explain(database, { ...query, disabled })),
      );
      const whyNotCounted = samplesAtRandom(tree) ? RANDOM_SAMPLE : undefined;
      return {
        tree,
        inputs: async () => ({
          ...(await (await schemaOf()).digester.digestsFor(query.sql.text)),
          settings: settingsDigest(settings.settings, redact),
          sizes: sizesIn(tree, catalog),
        }),
        ...running({
          counts: settings.counts,
          obstacle,
          whyNotRun: query.writes ? ONLY_PLANNED.write : undefined,
          whyNotCounted,
          warnings: [...blindSpots, ...(data?.warningsFor(tree, (table) => Boolean(catalog.sizes.get(table))) ?? [])],
          evaluate: (options) =>
            duckdb.use((database) => evaluate(database, query, settings.counts && !whyNotCounted, options)),
        }),
      };
    },
    async close() {
      await Promise.all([duckdb.close(), writable.close()]);
    },
  };
}

export function openDuckdb(config: Config, settings: SettingsOf<'duckdb'>): Promise<Engine> {
  const redact = redactorFor(settings);
  return openRedacted(redact, () => open(config, settings, redact));
}
