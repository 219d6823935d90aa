import { lstatSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { InputError } from '../../../src/base/errors.js';
import { generateData, type Generated } from '../../datagen/generate.js';
import { printCsv } from '../../datagen/print-csv.js';
import { PLANNING_ENGINE, targetsOf, type SuiteTargets } from '../../datagen/targets.js';
import { writeAtomically } from '../../model/atomic-write.js';
import { reasonOf } from '../../model/failure.js';
import { plural } from '../../model/wording.js';
import { configFor } from '../../session/session.js';
import type { Config } from '../../suite/config.js';
import { fileStemOf, openData } from '../../suite/data/data-folder.js';
import { displayPath, relativePath } from '../../suite/paths.js';
import { defineCommand } from '../command.js';
import { FLAGS, switchFlag, textFlag } from '../flags.js';
import { emit } from '../io.js';
import { withProgress } from '../progress.js';

/** The files that hold the tables now, in any format. */
function existingFiles({ facts }: SuiteTargets, dir: string, cwd: string): string[] {
  const folder = openData(dir, { cwd });
  return [...facts.catalog.tables.keys()].flatMap((name) => folder.pathsOf(name));
}

function writeTables({ tables }: Generated, dir: string, replaced: readonly string[], cwd: string): void {
  const files = new Map(
    tables.map(({ table, rows }) => [join(dir, `${fileStemOf(table.name)}.csv`), printCsv(table, rows)]),
  );
  try {
    for (const [path, text] of files) writeAtomically(path, text);
    // Where letter case does not count, T.csv is the very file that t.csv has become.
    const written = new Set([...files.keys()].map((path) => lstatSync(path).ino));
    for (const path of replaced) if (!written.has(lstatSync(path).ino)) rmSync(path);
  } catch (error) {
    throw new InputError(`cannot write to ${displayPath(dir, cwd)}: ${reasonOf(error)}`);
  }
}

function nextStep({ data, file, cwd }: Config, dir: string): string {
  if (data === dir) return 'Run "planlock update" to store the counts on this data.';
  return `To use this data, set this in ${displayPath(file, cwd)}:\n  data: ${stringify(relativePath(dirname(file), dir) || '.').trimEnd()}`;
}

function summary({ targets, failures }: SuiteTargets, { tables, shortfalls }: Generated, shownDir: string): string[] {
  const rowCount = tables.reduce((sum, { rows }) => sum + rows.length, 0);
  const bare = tables.filter(({ table, rows }) => rows.length === 0 && table.columns.length > 0);
  const sections = {
    'Still empty:': shortfalls.filter(({ error }) => !error).map(({ id }) => id),
    'Fail on this data:': shortfalls.flatMap(({ id, error }) => (error ? [`${id}: ${error.message}`] : [])),
    'Could not be planned, so no rows were made for them:': failures.map(({ id, message }) => `${id}: ${message}`),
    'CHECK constraints that the rows may break:': tables.flatMap(({ ignoredChecks }) => ignoredChecks),
    'No row could meet the constraints of:': bare.map(({ table }) => table.name),
  };
  return [
    `Wrote ${plural(rowCount, 'row')} in ${plural(tables.length, 'table')} to ${shownDir}.`,
    `Cases that return rows: ${targets.length - shortfalls.length} of ${targets.length + failures.length}.`,
    ...Object.entries(sections)
      .filter(([, lines]) => lines.length > 0)
      .map(([title, lines]) => `\n${title}\n${lines.join('\n').replace(/^/gm, '  ')}`),
  ];
}

function refuseToOverwrite([first, ...others]: readonly string[], cwd: string): void {
  if (first === undefined) return;
  const more = others.length > 0 ? `, with ${plural(others.length, 'other data file')}` : '';
  throw new InputError(
    `${displayPath(first, cwd)} exists${more}. Nothing was written. Pass --force to replace the data`,
  );
}

export const command = defineCommand({
  flags: {
    config: FLAGS.config,
    golden: FLAGS.golden,
    output: textFlag('--output <dir>', 'the folder to write to (default: "data" in the config, or else data)'),
    seed: textFlag('--seed <seed>', 'the same seed gives the same data (default: 1)'),
    force: switchFlag('--force', 'replace data files that exist'),
  },
  examples: ['planlock data', 'planlock data --force --seed 7'],
  async run({ flags, io }) {
    const { cwd } = io;
    const config = await configFor({ config: flags.config, golden: flags.golden, engine: PLANNING_ENGINE }, io);
    const dir = flags.output ? resolve(cwd, flags.output) : (config.data ?? join(dirname(config.file), 'data'));
    const suite = await targetsOf(config);
    if (suite.facts.catalog.tables.size === 0)
      throw new InputError('there are no tables to fill. Set "schema" in the config');
    const existing = existingFiles(suite, dir, cwd);
    if (!flags.force) refuseToOverwrite(existing, cwd);
    const generated = await withProgress(io, 'Trying cases', async (onProgress) =>
      generateData(suite.facts, suite.targets, { seed: flags.seed ?? '1', workLimit: config.limits.work, onProgress }),
    );
    writeTables(generated, dir, existing, cwd);
    emit(io, [...summary(suite, generated, displayPath(dir, cwd)), '', nextStep(config, dir)].join('\n'));
    return suite.failures.length > 0 ? 2 : 0;
  },
});
