import { existsSync } from 'node:fs';
import { InputError } from '../../src/base/errors.js';
import { BATCHES } from '../../src/rules/batches.js';
import { loadParser } from '../../src/sql/parser.js';
import { openBuiltin } from '../engines/builtin/builtin-engine.js';
import { closingOnFailure } from '../engines/common/supervised.js';
import { descriptorOf } from '../engines/descriptors.js';
import { reasonOf } from '../model/failure.js';
import { heedSignals } from '../model/signals.js';
import { asPlainData, type Surroundings } from '../model/surroundings.js';
import { requiredAmong } from '../model/engine.js';
import { configFor, type SessionOptions } from '../session/session.js';
import type { Progress } from '../session/task.js';
import { checkRuleNames, checkSwitches } from '../session/variants.js';
import { withWorkers } from '../session/worker-pool.js';
import type { Config, RuleSwitches } from '../suite/config.js';
import { openData } from '../suite/data/data-folder.js';
import { loadCorpus } from '../suite/load-corpus.js';
import { displayPath } from '../suite/paths.js';
import { onBuiltin } from '../verify/reference.js';
import { builtinSubject } from './builtin-subject.js';
import { EngineSubject } from './engine-subject.js';
import { Fuzzer, type Finding, type RoundRunner } from './fuzz.js';
import { ownQueriesOf } from './own-queries.js';
import { PostgresMirror } from './postgres-mirror.js';
import { saveFinding, type Origin } from './save-finding.js';
import { roundsIn } from './parallel-rounds.js';
import { roundsFor } from './round.js';
import type { Subject } from './subject.js';
import type { Tally } from './tally.js';

export interface Search extends RuleSwitches {
  readonly seed: number;
  readonly count: number;
  /** The folder for findings. */
  readonly save: string;
  readonly jobs: number;
}

export interface ReportedFinding extends Omit<Finding, 'world' | 'hung'> {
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

type Opened = Pick<Origin, 'rules' | 'loaded'> & { readonly subject: Subject; readonly pluginRules: readonly string[] };

async function openSubject(config: Config, search: Search): Promise<Opened> {
  const isBuiltin = descriptorOf(config.engine.name).ownOptimizer;
  const { toolkit, catalog, rules } = await openBuiltin(isBuiltin ? config : onBuiltin(config));
  const optimizer = { toolkit, catalog, parser: await loadParser('postgres') };
  if (!isBuiltin) {
    const subject = await EngineSubject.open(config, optimizer, [...search.enable, ...(config.review ?? [])]);
    return { subject, rules: subject.rules, pluginRules: [], loaded: { plainSchema: subject.hasPlainSchema } };
  }
  const builtinRules = new Set(BATCHES.flatMap((batch) => batch.rules.map(({ name }) => name)));
  const pluginRules = rules.map(({ name }) => name).filter((name) => !builtinRules.has(name));
  return { subject: builtinSubject({ ...optimizer, postgres: new PostgresMirror(config) }), rules, pluginRules };
}

export async function openSearch(config: Config, search: Search, progress?: Progress): Promise<OpenSearch> {
  const { seed, count, enable, disable } = search;
  const { subject, rules, pluginRules, loaded } = await openSubject(config, search);
  const { catalog } = subject;
  return closingOnFailure(subject, async () => {
    const engine = { name: config.engine.name, rules, defaultReview: [] };
    checkSwitches(engine, search, 'the command line');
    checkRuleNames(engine, config.review ?? [], 'review', config.spanAt(['review']));
    const cases = existsSync(config.queries) ? (await loadCorpus(config)).cases : [];
    const underReview = enable.length > 0 ? enable : [...(config.review ?? []), ...pluginRules];
    const fuzzer = new Fuzzer(subject, {
      seed,
      count,
      rules: rules.map(({ name }) => name).filter((name) => !disable.includes(name)),
      required: new Set(requiredAmong(rules)),
      kept: enable,
      underReview: underReview.filter((name) => !disable.includes(name)),
      data: config.data === undefined ? undefined : openData(config.data, config),
      own: await ownQueriesOf(cases, catalog, config.dialect),
      progress(done) {
        progress?.(done, count);
        return heedSignals();
      },
    });
    return { fuzzer, origin: { config, catalog, rules, seed, loaded }, close: () => subject.close() };
  });
}

/** Fuzzes the engine's rules over a suite's schema. Each finding is saved as soon as it is shrunk. */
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
  if (fuzzer.tally.checked === 0) {
    const refusal =
      fuzzer.subject.lastRefusal === undefined ? '' : `. The engine last said: ${fuzzer.subject.lastRefusal}`;
    throw new InputError(`no query could be run on this schema, so nothing was checked${refusal}`);
  }
  return { seed, count, ...fuzzer.tally, findings };
}
