import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execaNode } from 'execa';
import type { Case } from '../../harness/model/case.js';
import type { JsonReport } from '../../harness/report/json.js';
import type { Config } from '../../harness/suite/config.js';
import { loadCorpus } from '../../harness/suite/load-corpus.js';
import { readSource } from '../../harness/suite/read-source.js';
import { at } from '../../src/base/collections.js';
import { splitStatements } from '../../src/sql/statements.js';
import { againstRelease } from './against-release.js';
import {
  describe,
  measure,
  outside,
  planlock,
  printTable,
  runNode,
  scratchFolder,
  type BenchOptions,
  type Comparison,
} from './measure.js';
import { withStatistics } from './with-statistics.js';

const PEER = resolve('scripts/bench/duckdb-peer.mjs');

const quoted = (text: string, quote: string): string => quote + text.replaceAll(quote, quote + quote) + quote;

function loadStatement(folder: string, file: string): string {
  const table = quoted(at(file.split('.'), 0), '"');
  return `COPY ${table} FROM ${quoted(join(folder, file), "'")}${file.endsWith('.parquet') ? '' : ' (HEADER)'}`;
}

/** The file that tells DuckDB what to do, and how many of the cases it can take. */
function duckdbJob({ schema, data, dialect }: Config, cases: readonly Case[]): { file: string; accepted: number } {
  const job = {
    schema: schema.flatMap((file) => splitStatements(readSource(file), dialect).map(({ text }) => text)),
    loads: data === undefined ? [] : readdirSync(data).map((file) => loadStatement(data, file)),
    queries: cases.flatMap(({ input }) => (input.kind === 'sql' ? [input.sql.text] : [])),
  };
  const file = join(scratchFolder({ 'job.json': JSON.stringify(job) }), 'job.json');
  runNode([PEER, 'prepare', file]);
  return { file, accepted: (JSON.parse(readFileSync(file, 'utf8')) as typeof job).queries.length };
}

const BARE_PGLITE = `import { PGlite } from '@electric-sql/pglite';
  await (await PGlite.create()).query('select 1');
  process.exit();`;

const configFile = (settings: object): string =>
  join(scratchFolder({ 'planlock.yaml': JSON.stringify(settings) }), 'planlock.yaml');

/** The command that checks the suite against goldens that it has just written. */
function checkOf(file: string, ...flags: string[]): string[] {
  const suite = ['--config', file, '--golden', scratchFolder(), '--variant', 'on', ...flags];
  runNode(planlock('update', ...suite));
  return planlock('check', ...suite);
}

/** The suite's SQL cases on another engine, without those that it refuses. */
async function movedTo(engine: 'postgres' | 'duckdb', config: Config): Promise<string> {
  const { dialect, schema, data, queries } = config;
  const configOf = (exclude: readonly string[]): string =>
    configFile({ engine, dialect, schema, data, queries, exclude });
  const args = ['update', '--config', configOf([]), '--no-eval', '--format', 'json'];
  const { stdout } = await execaNode('dist/cli.cjs', args, { nodeOptions: [], reject: false });
  const { cases } = JSON.parse(stdout) as JsonReport;
  return configOf(cases.filter(({ status }) => status !== 'written').map(({ id }) => id));
}

/** Whole processes, each beside its peer. PGlite's are repeat runs, with its cache filled. */
export async function comparePeers({ config, runs }: BenchOptions): Promise<void> {
  const { cases } = await loadCorpus(config);
  const job = duckdbJob(config, cases);
  const { dialect, schema, data, queries, validation } = config;
  const builtin = configFile({ dialect, schema, data, queries, validation });
  const withCosts = (await withStatistics(config, scratchFolder())).file;
  const onPglite = await movedTo('postgres', config);
  const small = outside('released/assumed.yaml');
  const took = measure(
    {
      few: small ? checkOf(small) : checkOf(onPglite, at(cases, 0).id),
      pglite: checkOf(onPglite),
      barePglite: ['--input-type=module', '-e', BARE_PGLITE],
      duckdb: checkOf(await movedTo('duckdb', config)),
      load: [PEER, 'load', job.file],
      plans: checkOf(builtin, '--no-eval'),
      explain: [PEER, 'explain', job.file],
      counts: checkOf(builtin),
      run: [PEER, 'run', job.file],
      second: checkOf(withCosts, '--no-eval'),
      one: checkOf(builtin, '--no-eval', at(cases, 0).id),
      bare: ['-e', '0'],
    },
    runs,
  );
  const comparisons: Comparison[] = [
    ['built in, plans only', took.plans, 'DuckDB explains', took.explain, 1],
    ['built in, with counts', took.counts, 'DuckDB loads and runs', took.run, 1],
    ['on DuckDB', took.duckdb, 'DuckDB loads and explains', took.load, 1.5],
    ['on PGlite', took.pglite, 'a bare PGlite', took.barePglite, 1],
    [small ? 'seven cases on PGlite' : 'one case on PGlite', took.few, 'a bare PGlite', took.barePglite, 0.4],
    ...(await againstRelease(runs)),
    ['with statistics, plans only', took.second, 'without', took.plans],
    ['one case, built in', took.one, 'node -e 0', took.bare],
  ];
  printTable(`Against peers: ${cases.length} cases, of which DuckDB takes ${job.accepted}`, [
    ['work', 'planlock', 'peer', '', 'ratio', 'target'],
    ...comparisons.map(([work, ours, peer, theirs, target]) => [
      ...[work, describe(ours), peer, describe(theirs)],
      ...[(ours.seconds / theirs.seconds).toFixed(2), target?.toFixed(2) ?? ''],
    ]),
  ]);
}
