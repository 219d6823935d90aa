import { availableParallelism } from 'node:os';
import { groupBy, partition } from '../../src/plan/collections.js';
import type { GoldenKey } from '../golden/golden-path.js';
import { digestOf } from '../suite/digest.js';
import { mapCases, type CaseWork } from './map-cases.js';
import { notesOn } from './notes.js';
import { findOrphans, pruneOrphan } from './orphans.js';
import { exitCodeOf, sortedById, type CaseResult, type Report } from './report.js';
import { failEveryVariant, runCase } from './run-case.js';
import { idsIn } from './selection.js';
import type { Session, SessionOptions } from './session.js';
import { heedSignals } from './signals.js';
import type { Progress, Task } from './task.js';

/** A worker must load and warm up the optimizer again, which only this many cases pay back. */
const CASES_PER_JOB = 1000;
const MOST_DEFAULT_JOBS = 4;

/** Other engines get workers only on request: each would start its own server, JVM or connection. */
function defaultJobs({ config, corpus }: Session): number {
  if (config.engine.name !== 'builtin') return 1;
  return Math.min(Math.floor(corpus.cases.length / CASES_PER_JOB), availableParallelism(), MOST_DEFAULT_JOBS);
}

async function runCases(session: Session, task: Task, progress?: Progress): Promise<CaseResult[]> {
  const work: CaseWork<CaseResult[]> = {
    jobs: task.jobs ?? defaultJobs(session),
    here: (testCase) => runCase(session, testCase, task),
    inWorker: (pool, batch) => pool.run('runBatch', { ...batch, task }),
    failed: (id, error) => failEveryVariant(session, id, error),
  };
  return (await mapCases(session, work, progress)).flat();
}

/** The results in a report's order, with their drift in numbered groups. */
export async function arrange(results: readonly CaseResult[]): Promise<readonly CaseResult[]> {
  const sorted = sortedById(results);
  return sorted.some(({ drift }) => drift) ? (await import('../drift/groups.js')).numberGroups(sorted) : sorted;
}

type Leftovers = Pick<Report, 'orphans' | 'pruned'>;

/** Finds the orphans, and deletes them if the task says so. */
export function settleOrphans(session: Session, { command, prune }: Task): Leftovers {
  if (command === 'run') return { orphans: [] };
  if (command === 'update') session.goldens.removeAbandonedFiles();
  const names = (keys: readonly GoldenKey[]): string[] => keys.map((key) => session.goldens.nameOf(key)).sort();
  const [pruned, kept] = partition(findOrphans(session), (key) => prune === true && pruneOrphan(session, key));
  return { orphans: names(kept), ...(prune && { pruned: names(pruned) }) };
}

function acceptCommand(options: SessionOptions, { noEval }: Task): string[] {
  const words = (flag: 'config' | 'golden' | 'engine' | 'variant' | 'enable' | 'disable'): string[] =>
    [options[flag] ?? []].flat().flatMap((value) => [`--${flag}`, value]);
  const flags = (['config', 'golden', 'engine', 'variant', 'enable', 'disable'] as const).flatMap(words);
  return ['planlock', 'update', ...flags, ...(noEval ? ['--no-eval'] : [])];
}

/** Which shard a report is, and a digest of what all shards have in common: no path, as their machines may differ. */
export function shardTag(
  { selection, variants, options }: Session,
  { noEval, failOn }: Partial<Task> = {},
): Pick<Report, 'shard'> {
  if (!options.shard) return {};
  const texts = [...new Set(selection.cases.map(({ span }) => span.source.text))].map(digestOf);
  const rules = variants.map(({ name, rules: names }) => [name, [...names].sort()]);
  const switches = [options.enable?.toSorted(), options.disable?.toSorted()];
  const suite = digestOf(JSON.stringify([idsIn(selection), texts, rules, switches, noEval, failOn]));
  return { shard: { ...options.shard, suite } };
}

export async function reportOn(
  session: Session,
  task: Task,
  results: readonly CaseResult[],
  leftovers: Leftovers,
): Promise<Report> {
  const { engine, options } = session;
  const cases = await arrange(results);
  return {
    command: task.command,
    engine: { name: engine.name, version: engine.version },
    cases,
    ...leftovers,
    notes: await notesOn(session, task, cases),
    ...(task.command !== 'run' && { accept: acceptCommand(options, task) }),
    ...(options.patterns?.length && { patterns: options.patterns }),
    ...shardTag(session, task),
    // Orphans fail `check`. An `update` that was not asked to prune them has done its job.
    exitCode: exitCodeOf(cases, task.command === 'check' || task.prune ? leftovers.orphans : []),
  };
}

/** Runs the session's cases, and reports on them and on the orphans. */
export async function runGate(session: Session, task: Task, progress?: Progress): Promise<Report> {
  const unread = session.corpus.failures.flatMap(({ id, error }) => failEveryVariant(session, id, error));
  const results = [...unread, ...(await runCases(session, task, progress))];
  return reportOn(session, task, results, settleOrphans(session, task));
}

/** Updates just these goldens. Like `update`, it refuses a case that fails in any selected variant. */
export async function updateGoldens(
  session: Session,
  keys: readonly GoldenKey[],
  noEval: boolean,
): Promise<CaseResult[]> {
  const keysById = groupBy(keys, ({ id }) => id);
  const results: CaseResult[] = [];
  for (const testCase of session.corpus.cases) {
    const variants = keysById.get(testCase.id)?.map(({ variant }) => variant);
    if (variants) results.push(...(await runCase(session, testCase, { command: 'update', noEval }, variants)));
    await heedSignals();
  }
  return results;
}
