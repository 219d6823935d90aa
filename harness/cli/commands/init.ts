import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../../src/base/errors.js';
import { scaffoldFor } from '../../init/scaffold.js';
import { writeAtomically } from '../../model/atomic-write.js';
import { reasonOf } from '../../model/failure.js';
import { configIn } from '../../suite/load-config.js';
import { displayPath } from '../../suite/paths.js';
import { defineCommand } from '../command.js';
import { choiceFlag, listFlag, textFlag } from '../flags.js';
import { emit } from '../io.js';

/** Says what became of the file. */
function create(path: string, text: string, shown: string): string {
  if (existsSync(path)) return `kept   ${shown} (it was already there)`;
  try {
    writeAtomically(path, text);
  } catch (error) {
    throw new InputError(`cannot write ${shown}: ${reasonOf(error)}`);
  }
  return `wrote  ${shown}`;
}

export const command = defineCommand({
  argument: { usage: '[dir]', help: 'the folder of the suite (default: this one)' },
  flags: {
    engine: textFlag(
      '--engine <name>',
      'builtin, duckdb, postgres or spark (default: postgres for an application, or else builtin)',
    ),
    schema: listFlag('--schema <path>', 'your own DDL: a file, or a folder of migrations'),
    queries: textFlag('--queries <dir>', 'your own queries'),
    dialect: choiceFlag('--dialect <name>', 'the SQL of your queries', ['auto', 'postgres', 'spark', 'mysql'] as const),
  },
  examples: ['planlock init', 'planlock init --engine postgres --schema dump.sql --queries sql'],
  async run({ args: [given = '.'], flags, io }) {
    const { cwd } = io;
    const dir = resolve(cwd, given);
    const existing = configIn(dir);
    if (existing) throw new InputError(`${displayPath(existing, cwd)} already exists, so nothing was written`);
    const scaffold = await scaffoldFor(
      { ...flags, dialect: flags.dialect === 'auto' ? undefined : flags.dialect },
      dir,
      cwd,
    );
    const written = Object.entries(scaffold.files).map(([file, text]) =>
      create(join(dir, file), text, displayPath(join(dir, file), cwd)),
    );
    const steps = scaffold.steps.map((step) => `  ${step}`);
    const heading = dir === resolve(cwd) ? 'Next:' : `Next, in ${displayPath(dir, cwd)}:`;
    const found = scaffold.found.map(({ file, what }) => `found  ${displayPath(file, cwd)} (${what})`);
    emit(io, [...found, ...written, '', heading, ...steps, ...scaffold.notes.flatMap((note) => ['', note])].join('\n'));
    return 0;
  },
});
