import { availableParallelism } from 'node:os';
import { groupBy, partition } from '../../src/base/collections.js';
import type { GoldenKey } from '../golden/golden-path.js';
import { exitCodeOf, type CaseResult, type Report } from '../model/report.js';
import { heedSignals } from '../model/signals.js';
import { mapCases } from '../session/map-cases.js';
import { arrange, skippedResults, unlessAllSkipped } from '../session/results.js';
import type { Session, SessionOptions } from '../session/session.js';
import { shardTag } from '../session/shard-digest.js';
import type { Progress, Task } from '../session/task.js';
import { gateJob, performTask } from './gate-job.js';
import { notesOn } from './notes.js';
import { findOrphans, pruneOrphan } from './orphans.js';
import { failOnOf } from './tolerance.js';

/** A worker must load and warm up the optimizer again, which only this many cases pay back. */
const CASES_PER_JOB = 1000;
const MOST_DEFAULT_JOBS = 4;

/** Other engines get workers only on request: each would start its own server, JVM or connection. */
function defaultJobs({ descriptor, corpus }: Session): number {
  if (!descriptor.inProcess) return 1;
  return Math.min(Math.floor(corpus.cases.length / CASES_PER_JOB), availableParallelism(), MOST_DEFAULT_JOBS);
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

export function reportOn(session: Session, task: Task, results: readonly CaseResult[], leftovers: Leftovers): Report {
  const { engine, options } = session;
  const cases = arrange(results);
  const failOn = failOnOf(session, task);
  // An `update` that was not asked to prune the orphans has done its job.
  const orphansFail = task.prune || (task.command === 'check' && failOn !== 'harm');
  return {
    command: task.command,
    engine: { name: engine.name, version: engine.version },
    cases,
    ...leftovers,
    ...(failOn && { failOn }),
    notes: notesOn(session, task),
    ...(task.command !== 'run' && { accept: acceptCommand(options, task) }),
    ...(options.patterns?.length && { patterns: options.patterns }),
    ...shardTag(session, task),
    exitCode: unlessAllSkipped(session, exitCodeOf(cases, orphansFail ? leftovers.orphans : [])),
  };
}

/** Runs the session's cases, and reports on them and on the orphans. */
export async function runGate(session: Session, task: Task, progress?: Progress): Promise<Report> {
  const results = (
    await mapCases(session, gateJob, task, { jobs: task.jobs ?? defaultJobs(session), progress })
  ).flat();
  return reportOn(session, task, [...results, ...skippedResults(session)], settleOrphans(session, task));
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
    if (variants) results.push(...(await performTask(session, testCase, { command: 'update', noEval }, variants)));
    await heedSignals();
  }
  return results;
}
