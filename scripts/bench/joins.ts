import { runsOnceARow } from '../../harness/analysis/flow.js';
import { readPlan } from '../../harness/analysis/read-plan.js';
import { openBuiltin } from '../../harness/engines/builtin/builtin-engine.js';
import { openEngine } from '../../harness/engines/descriptors.js';
import type { Case } from '../../harness/model/case.js';
import type { Engine } from '../../harness/model/engine.js';
import type { Config } from '../../harness/suite/config.js';
import { loadCorpus } from '../../harness/suite/load-corpus.js';
import { at, sum } from '../../src/base/collections.js';
import { PlanlockError } from '../../src/base/errors.js';
import type { PlanNode } from '../../src/base/tree.js';
import { printTable, scratchFolder, type BenchOptions } from './measure.js';
import { withStatistics } from './with-statistics.js';

const WORST_SHOWN = 8;

interface Joins {
  readonly tree: PlanNode;
  /** What each produced, parents first. */
  readonly rows: readonly number[];
}

/** By case, with every rule on. A case that the engine refuses is left out. */
async function joinsOn(engine: Engine, cases: readonly Case[]): Promise<Map<string, Joins>> {
  const rules = new Set(engine.rules.map(({ name }) => name));
  const found = new Map<string, Joins>();
  for (const testCase of cases) {
    try {
      const planned = await engine.plan(testCase, rules);
      const counted = (await planned.evaluate?.())?.counts?.operatorRows;
      const joins = Object.entries(counted ?? {}).filter(([label]) => /join|cross_product/i.test(label));
      if (counted) found.set(testCase.id, { tree: planned.tree, rows: joins.map(([, rows]) => rows) });
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
    }
  }
  await engine.close();
  return found;
}

/** The factor by which each join's estimate is off. An estimate is for one run, so a join that runs often is left out. */
function qErrors({ tree, rows }: Joins): number[] {
  const root = readPlan(tree);
  const repeated = new Set(root.subtree.filter(runsOnceARow).flatMap(({ subtree }) => subtree));
  return root.all('join').flatMap((join, index) => {
    const ratio = Math.max(join.estimatedRows ?? 1, 1) / Math.max(at(rows, index), 1);
    return repeated.has(join) ? [] : [Math.max(ratio, 1 / ratio)];
  });
}

/** The rows that joins produce with and without statistics, and on DuckDB, and how well they were estimated. It times nothing. */
export async function compareJoins({ config }: BenchOptions): Promise<void> {
  const cases = (await loadCorpus(config)).cases.filter(({ input }) => input.kind === 'sql');
  const blind: Config = { ...config, engine: { name: 'builtin' } };
  const first = await joinsOn(await openBuiltin(blind), cases);
  const second = await joinsOn(await openBuiltin(await withStatistics(config, scratchFolder())), cases);
  const duckdb = await joinsOn(await openEngine({ ...config, engine: { name: 'duckdb', counts: true } }), cases);

  const ids = [...second.keys()].filter((id) => first.has(id) && duckdb.has(id));
  const total = (joins: Map<string, Joins>, among: readonly string[]): number =>
    sum(among.flatMap((id) => joins.get(id)?.rows ?? []));
  const excess = (id: string): number => total(second, [id]) - total(duckdb, [id]);
  const row = (label: string, among: readonly string[]): string[] => [
    label,
    ...[first, second, duckdb].map((joins) => total(joins, among).toLocaleString('en-US').padStart(9)),
  ];
  const worst = ids.toSorted((a, b) => excess(b) - excess(a)).slice(0, WORST_SHOWN);
  printTable('Rows produced by joins, and the cases in which planlock is furthest above DuckDB', [
    ['', 'no statistics', 'statistics', '   DuckDB'],
    row(`all ${ids.length} cases`, ids),
    ...worst.map((id) => row(id, [id])),
  ]);

  const errors = [...second.values()].flatMap(qErrors).sort((a, b) => a - b);
  const quantile = (share: number): string => at(errors, Math.floor(share * (errors.length - 1))).toFixed(2);
  printTable(`Q-error of the estimates of ${errors.length} joins`, [
    ['median', '90th percentile', 'most'],
    [0.5, 0.9, 1].map(quantile),
  ]);
}
