import { existsSync } from 'node:fs';
import { InputError } from '../../src/base/errors.js';
import { loadParser } from '../../src/sql/parser.js';
import { openBuiltin } from '../engines/builtin/builtin-engine.js';
import { descriptorOf } from '../engines/descriptors.js';
import { reasonOf } from '../model/failure.js';
import { heedSignals } from '../model/signals.js';
import { asPlainData, type Surroundings } from '../model/surroundings.js';
import { configFor, type SessionOptions } from '../session/session.js';
import type { Progress } from '../session/task.js';
import { checkSwitches } from '../session/variants.js';
import { withWorkers } from '../session/worker-pool.js';
import type { Config, RuleSwitches } from '../suite/config.js';
import { openData } from '../suite/data/data-folder.js';
import { loadCorpus } from '../suite/load-corpus.js';
import { displayPath } from '../suite/paths.js';
import { Fuzzer, roundsFor, type Finding, type RoundRunner } from './fuzz.js';
import { ownQueriesOf } from './own-queries.js';
import { PostgresMirror } from './postgres-mirror.js';
import { saveFinding, type Origin } from './save-finding.js';
import { roundsIn } from './parallel-rounds.js';
import type { Tally } from './tally.js';

export interface Search extends RuleSwitches {
  readonly seed: number;
  readonly count: number;
  /** The folder for findings. */
  readonly save: string;
  readonly jobs: number;
}

export interface ReportedFinding extends Omit<Finding, 'world'> {
  /** The saved case, and the config of the suite around it. Absent when they could not be written. */
  readonly caseFile?: string;
  readonly configFile?: string;
  readonly notSaved?: string;
}

interface Watcher {
  readonly progress: Progress;
  found(finding: ReportedFinding): void;
}

export interface FuzzReport extends Tally {
  readonly seed: number;
  readonly count: number;
  readonly findings: readonly ReportedFinding[];
}

function reported(finding: Finding, origin: Origin, folder: string): ReportedFinding {
  const { kind, rule, message, number, from, sql, rules } = finding;
  const facts = { kind, rule, message, number, from, sql, rules };
  const { cwd } = origin.config;
  try {
    const { caseFile, configFile } = saveFinding(finding, origin, folder);
    return { ...facts, caseFile: displayPath(caseFile, cwd), configFile: displayPath(configFile, cwd) };
  } catch (error) {
    return { ...facts, notSaved: `cannot write to ${displayPath(folder, cwd)}: ${reasonOf(error)}` };
  }
}

export interface OpenSearch {
  readonly fuzzer: Fuzzer;
  readonly origin: Origin;
  close(): Promise<void>;
}

export async function openSearch(config: Config, search: Search, progress?: Progress): Promise<OpenSearch> {
  if (!descriptorOf(config.engine.name).ownOptimizer) {
    throw new InputError(
      `fuzz tests the rules of the builtin engine, and not of ${config.engine.name}. Pass --engine builtin.`,
    );
  }
  const { seed, count, enable, disable } = search;
  const engine = await openBuiltin(config);
  checkSwitches(engine, search, 'the command line');
  const { toolkit, catalog, rules } = engine;
  const cases = existsSync(config.queries) ? (await loadCorpus(config)).cases : [];
  const postgres = new PostgresMirror(config);
  const fuzzer = new Fuzzer(
    { toolkit, catalog, postgres, parser: await loadParser('postgres') },
    {
      seed,
      count,
      rules: rules.map(({ name }) => name).filter((name) => !disable.includes(name)),
      required: new Set([...rules.filter(({ state }) => state === 'required').map(({ name }) => name), ...enable]),
      data: config.data === undefined ? undefined : openData(config.data, config),
      own: await ownQueriesOf(cases, catalog, config.dialect),
      progress(done) {
        progress?.(done, count);
        return heedSignals();
      },
    },
  );
  return { fuzzer, origin: { config, rules, seed }, close: () => postgres.close() };
}

/** Fuzzes the built-in rules and the plugins' over a suite's schema. Each finding is saved as soon as it is shrunk. */
export async function fuzzSuite(
  options: SessionOptions,
  surroundings: Surroundings,
  search: Search,
  watcher: Watcher,
): Promise<FuzzReport> {
  const { seed, count, save } = search;
  const { fuzzer, origin, close } = await openSearch(await configFor(options, surroundings), search, watcher.progress);
  const findings: ReportedFinding[] = [];
  const collect = async (elsewhere?: RoundRunner): Promise<void> => {
    for await (const finding of fuzzer.findings(elsewhere)) {
      const saved = reported(finding, origin, save);
      findings.push(saved);
      watcher.found(saved);
    }
  };
  const jobs = Math.min(search.jobs, roundsFor(count));
  const request = { options, surroundings: asPlainData(surroundings), search };
  await (jobs > 1 ? withWorkers(jobs, (pool) => collect(roundsIn(pool, request))) : collect()).finally(close);
  if (fuzzer.tally.checked === 0)
    throw new InputError('no generated query could be run on this schema, so nothing was checked');
  return { seed, count, ...fuzzer.tally, findings };
}
