import { readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import { LIMITS } from '../../src/base/limits.js';
import { isGoldenText } from '../golden/parse-golden.js';
import { writeAtomically } from '../model/atomic-write.js';
import { reasonOf } from '../model/failure.js';
import type { Surroundings } from '../model/surroundings.js';
import { inputFilesOf } from '../session/input-files.js';
import { entryAt, filesUnder } from '../suite/files.js';
import { loadConfigOrDefault } from '../suite/load-config.js';

/** A file that a flag names for the command to write. */
export interface Output {
  readonly file: string;
  /** Statistics may replace those that the config names. */
  readonly holds: 'report' | 'statistics' | 'other';
}

/** What the command line says of a run's inputs. */
export interface NamedInputs {
  readonly config?: string;
  /** Files and folders. */
  readonly paths: readonly string[];
}

/** No report is one of these, so they are safe even while the config cannot be read. */
const SUITE_FILE = /\.(?:sql|ddl|ya?ml|[ctp]sv|gz|parquet|[cm]?[jt]s|py|duckdb|db)$/i;
const OWN_REPORT = /^\{\s*"format":\s*"planlock /;
const STATISTICS = /^\{\s*"format":\s*"planlock-statistics"/;

/** Through a link, its target is written. A device or a pipe, such as /dev/stdout, cannot be replaced. */
export function writeOutput(file: string, text: string, cwd: string): void {
  const path = resolve(cwd, file);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) writeFileSync(path, text);
    else writeAtomically(stats ? realpathSync(path) : path, text);
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${reasonOf(error)}`);
  }
}

/** Two names of one file have the same. Nothing, if it is no ordinary file. */
function identityOf(path: string): string | undefined {
  const stats = entryAt(path) === 'file' ? statSync(path, { bigint: true }) : undefined;
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

async function suiteFiles({ config }: NamedInputs, { cwd, env }: Surroundings): Promise<string[]> {
  try {
    return inputFilesOf(await loadConfigOrDefault(config, { cwd, env, warn: () => undefined }));
  } catch (error) {
    // The command says what is wrong with the config.
    if (error instanceof PlanlockError) return config === undefined ? [] : [resolve(cwd, config)];
    throw error;
  }
}

async function objectionTo(
  { file, holds }: Output,
  inputs: NamedInputs,
  around: Surroundings,
): Promise<string | undefined> {
  const path = resolve(around.cwd, file);
  const identity = identityOf(path);
  const isAmong = (files: readonly string[]): boolean => files.some((other) => identityOf(other) === identity);
  const text = statSync(path).size > LIMITS.dataFileBytes ? '' : readFileSync(path, 'utf8');
  if (isGoldenText(text.slice(0, 1000))) return `the golden ${file}`;
  const named = inputs.paths.map((typed) => resolve(around.cwd, typed));
  const isNamed = isAmong(named.flatMap((one) => (entryAt(one) === 'folder' ? filesUnder(one) : [one])));
  if (isNamed) return `${file}, which this run reads`;
  if (OWN_REPORT.test(text) || (holds === 'statistics' && STATISTICS.test(text))) return undefined;
  if (holds === 'report' && (SUITE_FILE.test(file) || STATISTICS.test(text))) return `${file} with a report`;
  const files = await suiteFiles(inputs, around);
  return text !== '' && isAmong(files) ? `${file}, which is part of the suite` : undefined;
}

/**
 * Refuses an output that would replace an input. Then it empties the old reports, so that none can stand in for that of a
 * run that fails or is killed.
 */
export async function prepareOutputs(
  outputs: readonly Output[],
  inputs: NamedInputs,
  around: Surroundings,
): Promise<void> {
  const existing = outputs.filter(({ file }) => identityOf(resolve(around.cwd, file)));
  for (const output of existing) {
    const objection = await objectionTo(output, inputs, around);
    if (objection) throw new InputError(`the output would replace ${objection}. Name another file.`);
  }
  for (const { file, holds } of existing) if (holds === 'report') writeOutput(file, '', around.cwd);
}
