import { resolve } from 'node:path';
import { Command as Parser, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { PlanlockError } from '../../src/base/errors.js';
import { describeError } from '../model/failure.js';
import type { ExitCode } from '../model/report.js';
import { inert } from '../report/inert.js';
import { entryAt } from '../suite/files.js';
import { COMMANDS } from './command-table.js';
import type { Command } from './command.js';
import type { Io } from './io.js';
import { prepareOutputs } from './output-file.js';

const OVERVIEW = `
Get started:
  planlock init && planlock update && planlock check

Exit codes:
  0  everything was checked and holds
  1  the gate failed
  2  something could not be checked`;

function createProgram({ stdout, stderr }: Io): Parser {
  return new Parser('planlock')
    .description('Locks query plans in golden files, and fails when they drift.')
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .addHelpText('after', OVERVIEW);
}

interface Declared {
  /** Both are for when the parser has done its work, or has given up. */
  prepareFlags(io: Io): Promise<void>;
  readFlags(): Record<string, unknown>;
}

/** Teaches the parser a command's arguments. */
function declare(parser: Parser, { argument, flags, examples }: Command): Declared {
  for (const { usage, help } of [argument ?? []].flat()) parser.argument(usage, help);
  parser.addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
  parser.showHelpAfterError(`See "planlock ${parser.name()} --help".`);
  const collected = Object.entries(flags).map(([key, flag]) => {
    const given: string[] = [];
    const option = parser.createOption(flag.usage, flag.help);
    parser.addOption(option).on(`option:${option.name()}`, (value?: string) => given.push(value ?? ''));
    return { key, flag, given };
  });
  return {
    prepareFlags(io) {
      const outputs = collected.flatMap(({ flag, given }) => given.flatMap((value) => flag.writes?.(value) ?? []));
      const config = collected.find(({ key }) => key === 'config');
      // The arguments of a command that has a suite are case ids, and one may be a folder's name by chance.
      const paths = parser.args.filter((arg) => !config || entryAt(resolve(io.cwd, arg)) === 'file');
      return prepareOutputs(outputs, { config: config?.given.at(-1), paths }, io);
    },
    readFlags: () => Object.fromEntries(collected.map(({ key, flag, given }) => [key, flag.read(given)])),
  };
}

async function dispatch(argv: readonly string[], io: Io): Promise<ExitCode> {
  const program = createProgram(io);
  const named = argv[0] === 'help' ? argv[1] : argv.find((word) => !word.startsWith('-'));
  let exitCode: ExitCode = 2;
  let afterRefusal: Declared['prepareFlags'] | undefined;
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const parser = program.command(name).description(summary);
    if (name !== named) continue;
    const { command } = await load();
    const { prepareFlags, readFlags } = declare(parser, command);
    parser.exitOverride((error) => {
      if (error.exitCode !== 0) afterRefusal = prepareFlags;
      throw error;
    });
    parser.action(async () => {
      await prepareFlags(io);
      exitCode = await command.run({ args: parser.args, flags: readFlags(), io });
    });
  }
  await program.parseAsync(argv, { from: 'user' }).finally(() => afterRefusal?.(io));
  return exitCode;
}

/** Runs the command line that follows `planlock`. It never throws, and never ends the process. */
export async function runCli(argv: readonly string[], io: Io): Promise<ExitCode> {
  try {
    return await dispatch(
      argv,
      Object.assign(io, { warn: (message: string) => io.stderr.write(`warning: ${message}\n`) }),
    );
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const isBug = error instanceof Error && !(error instanceof PlanlockError) && !(error instanceof RangeError);
    io.stderr.write(inert(`error: ${isBug ? error.stack : describeError(error)}\n`));
    return 2;
  }
}
