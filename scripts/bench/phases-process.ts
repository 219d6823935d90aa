// One pass over a suite with every rule on, timed from the inside. It takes the config's path.
import { openBuiltin } from '../../harness/engines/builtin/builtin-engine.js';
import { queryOf } from '../../harness/engines/builtin/case-query.js';
import { evaluationOf } from '../../harness/engines/builtin/evaluation.js';
import { tablesRead } from '../../harness/engines/builtin/schema-digest.js';
import { printTree } from '../../harness/golden/tree-text.js';
import type { Config } from '../../harness/suite/config.js';
import { openData } from '../../harness/suite/data/data-folder.js';
import { loadConfig } from '../../harness/suite/load-config.js';
import { loadCorpus } from '../../harness/suite/load-corpus.js';
import type { TableData } from '../../src/evaluate/table-data.js';
import { explainQuery } from '../../src/explain/explain-query.js';
import { validatorFor, type Validator } from '../../src/integrity/validator.js';
import { optimize } from '../../src/optimizer/optimize.js';
import type { Table } from '../../src/plan/table.js';
import { loadParser } from '../../src/sql/parser.js';
import { printTable } from './measure.js';

class Stopwatch {
  readonly totals = new Map<string, number>();

  add(name: string, milliseconds: number): void {
    this.totals.set(name, (this.totals.get(name) ?? 0) + milliseconds);
  }

  async time<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.add(name, performance.now() - start);
    return result;
  }
}

const rowsOf = (totals: Iterable<[string, number]>): string[][] =>
  [...totals].map(([name, milliseconds]) => [name, `${milliseconds.toFixed(0).padStart(5)} ms`]);

async function timePhases(config: Config): Promise<void> {
  const phases = new Stopwatch();
  const rules = new Stopwatch();
  const { cases } = await phases.time('read cases', () => loadCorpus(config));
  const parser = await phases.time('load parser', () => loadParser(config.dialect));
  const { catalog, toolkit, rules: listed } = await phases.time('read schema', () => openBuiltin(config));
  const data = config.data === undefined ? undefined : openData(config.data, config);

  const validator = validatorFor(toolkit.checks);
  const validate: Validator = (query, input) => {
    const start = performance.now();
    const violation = validator(query, input);
    phases.add('validate', performance.now() - start);
    return violation;
  };
  const enabled = new Set(listed.map(({ name }) => name));
  const options = { ...toolkit, functions: catalog.functions, enabled, validate, clock: () => performance.now() };

  for (const testCase of cases.filter(({ expect }) => expect.invalid === undefined)) {
    const input = await phases.time('parse and bind', () => queryOf(testCase, catalog, parser));
    const { query, times } = optimize(input, options);
    for (const [rule, milliseconds] of Object.entries(times)) {
      rules.add(rule, milliseconds);
      phases.add('rules', milliseconds);
    }
    await phases.time('print plans', () => printTree(explainQuery(query)));
    if (!data) continue;
    const loaded = new Map<Table, TableData>();
    for (const table of tablesRead(query)) loaded.set(table, await phases.time('read data', () => data.read(table)));
    const tables = (table: Table): TableData => loaded.get(table) as TableData;
    await phases.time('convert columns and evaluate', () =>
      evaluationOf(query, { tables, seed: testCase.id, workLimit: config.limits.work }),
    );
  }
  printTable('By phase', rowsOf(phases.totals));
  printTable('By rule', rowsOf([...rules.totals].sort(([, a], [, b]) => b - a)));
}

await timePhases(await loadConfig(process.argv[2], { cwd: process.cwd(), env: process.env }));
