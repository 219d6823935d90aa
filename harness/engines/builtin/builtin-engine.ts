import manifest from '../../../package.json' with { type: 'json' };
import { uniqueBy } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import type { Catalog } from '../../../src/catalog/catalog.js';
import { explainQuery } from '../../../src/explain/explain-query.js';
import { validatorFor, type Validator } from '../../../src/integrity/validator.js';
import { MOST_ROWS } from '../../../src/optimizer/estimates/estimate-rows.js';
import { Estimator } from '../../../src/optimizer/estimates/estimator.js';
import { DEFAULT_ROWS } from '../../../src/optimizer/estimates/statistics.js';
import type { Optimized } from '../../../src/optimizer/optimize.js';
import type { Query } from '../../../src/plan/operators.js';
import { loadParser, type SqlParser } from '../../../src/sql/parser.js';
import { loadCatalog } from '../../../src/sql/schema/load-catalog.js';
import type { Case } from '../../model/case.js';
import type { Engine, InputDigests, Planned, RuleInfo, Snapshot } from '../../model/engine.js';
import type { Config } from '../../suite/config.js';
import type { DataFolder } from '../../suite/data/data-folder.js';
import { digestOf } from '../../suite/digest.js';
import { readSource } from '../../suite/read-source.js';
import { BoundCase } from './bound-case.js';
import { queryOf } from './case-query.js';
import { ruleClock } from './rule-clock.js';
import { runOptimizer } from './run-optimizer.js';
import { schemaDigests } from './schema-digest.js';
import { serialize } from './serialize.js';
import type { SuiteStatistics } from './statistics/read-statistics.js';
import { loadToolkit, type Toolkit } from './toolkit.js';

const DEFAULT_REVIEW = ['memoize-branch-subexpressions', 'prune-duplicate-columns', 'share-subplans'];

/** What the evaluator counts besides the calls of functions and operators in the catalog. */
const COUNTED_FORMS = ['=', '<>', '<', '<=', '>', '>=', 'is distinct from', 'is not distinct from', 'in', 'cast'];

export class BuiltinEngine implements Engine {
  readonly name = 'builtin';
  readonly version = manifest.version;
  readonly defaultReview = DEFAULT_REVIEW;
  readonly rules: readonly RuleInfo[];
  private readonly validate: Validator | undefined;
  private lastCase?: BoundCase;
  private dataFolder?: DataFolder;

  constructor(
    private readonly config: Config,
    readonly toolkit: Toolkit,
    readonly catalog: Catalog,
    private readonly parser: SqlParser,
    private readonly statistics?: SuiteStatistics,
  ) {
    const rules = uniqueBy(
      toolkit.batches.flatMap((batch) => batch.rules),
      ({ name }) => name,
    );
    this.rules = rules.map(({ name, description, state }) => ({ name, description, state }));
    this.validate = config.validation.enabled ? validatorFor(toolkit.checks) : undefined;
  }

  get tables(): string[] {
    return [...this.catalog.tables.values()].map(({ name }) => name);
  }

  countedNames(): ReadonlySet<string> {
    return new Set([...this.catalog.functions.names(), ...COUNTED_FORMS]);
  }

  async plan(testCase: Case, rules: ReadonlySet<string>): Promise<Planned> {
    const bound = await this.bind(testCase);
    const { query, steps, idleAtEnd, times } = this.optimize(bound.query, rules);
    const fired: Record<string, number> = {};
    for (const { rule } of steps) fired[rule] = (fired[rule] ?? 0) + 1;

    const { work } = this.config.limits;
    const canRun = this.config.data !== undefined || bound.tables.length === 0;
    const evaluator = (plan: Query): Planned['evaluate'] =>
      canRun
        ? async ({ workLimit = work } = {}) => bound.evaluate(plan, await this.data(), Math.min(work, workLimit))
        : undefined;
    const snapshot = (plan: Query): Snapshot => ({ tree: () => explainQuery(plan), evaluate: evaluator(plan) });
    return {
      tree: this.explain(query),
      warnings: this.warningsOf(bound),
      fired,
      ruleTimes: times,
      counted: true,
      evaluate: evaluator(query),
      inputs: () => this.inputsOf(bound),
      trace: () => ({
        input: snapshot(bound.query),
        steps: steps.map(({ query: after, ...step }) => ({ ...step, ...snapshot(after) })),
        idleAtEnd,
      }),
      serialize: (format) => serialize(query, format),
    };
  }

  async close(): Promise<void> {
    this.lastCase = undefined;
  }

  /** The case's plan before any rule. */
  async bind(testCase: Case): Promise<BoundCase> {
    if (this.lastCase?.testCase === testCase) return this.lastCase;
    const query = await queryOf(testCase, this.catalog, this.parser);
    return (this.lastCase = new BoundCase(testCase, query));
  }

  optimize(query: Query, enabled: ReadonlySet<string>): Optimized {
    const { toolkit, catalog, validate } = this;
    const statistics = this.statistics?.of;
    return runOptimizer(query, {
      batches: toolkit.batches,
      enabled,
      functions: catalog.functions,
      statistics,
      validate,
      clock: ruleClock,
    });
  }

  /** The trace's trees have no estimates, or new statistics would seem to change what every rule does. */
  private explain(query: Query): PlanNode {
    const estimator = new Estimator(query.shared, this.statistics?.of);
    const shown = (figure: number): number => Math.round(Math.min(figure, MOST_ROWS));
    return explainQuery(query, (plan) => {
      const { rows, cost } = estimator.estimate(plan);
      return { rows: shown(rows), cost: shown(cost) };
    });
  }

  private warningsOf({ tables }: BoundCase): string[] {
    const unknown = tables.filter((table) => this.statistics && !this.statistics.of(table));
    return unknown.map(
      ({ name }) => `neither "statistics" nor "assume" covers ${name}, so it is taken to have ${DEFAULT_ROWS} rows`,
    );
  }

  /** The readers are loaded only here, so that a run without counts does not pay for them. */
  private async data(): Promise<DataFolder | undefined> {
    const { config } = this;
    if (config.data === undefined) return undefined;
    return (this.dataFolder ??= (await import('../../suite/data/data-folder.js')).openData(config.data, config));
  }

  private async inputsOf({ testCase, query, tables }: BoundCase): Promise<InputDigests> {
    const { config, statistics } = this;
    const data = await (await this.data())?.digest(tables.map(({ name }) => name));
    const sizes = tables.map((table) => [table.name, statistics?.of(table)?.rows ?? 0] as const);
    return {
      ...schemaDigests(testCase, query, this.catalog, config.dialect),
      data,
      ...(statistics && {
        statistics: digestOf(JSON.stringify(tables.map(statistics.digestOf))),
        sizes: Object.fromEntries(sizes.filter(([, rows]) => rows > 0)),
      }),
    };
  }
}

export async function loadSuiteCatalog(config: Config): Promise<{ toolkit: Toolkit; catalog: Catalog }> {
  const toolkit = await loadToolkit(config);
  const sources = config.schema.map((file) => readSource(file, config));
  return { toolkit, catalog: await loadCatalog(sources, { dialect: config.dialect, functions: toolkit.functions }) };
}

async function statisticsOf({ engine, cwd }: Config, catalog: Catalog): Promise<SuiteStatistics | undefined> {
  if (engine.name !== 'builtin' || !(engine.statistics ?? engine.assume)) return undefined;
  return (await import('./statistics/read-statistics.js')).loadStatistics(engine, catalog, cwd);
}

export async function openBuiltin(config: Config): Promise<BuiltinEngine> {
  const [{ toolkit, catalog }, parser] = await Promise.all([loadSuiteCatalog(config), loadParser(config.dialect)]);
  return new BuiltinEngine(config, toolkit, catalog, parser, await statisticsOf(config, catalog));
}
