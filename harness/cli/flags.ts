import { didYouMean, InputError } from '../../src/base/errors.js';
import type { Shard } from '../model/report.js';
import { parseShard } from '../session/shard.js';
import type { Output } from './output-file.js';

export interface Flag<Value> {
  /** In commander's notation, such as `--jobs <n>`. */
  readonly usage: string;
  readonly help: string;
  /** Takes the value of each use of the flag, in order. A switch gives an empty string for each. */
  read(given: readonly string[]): Value;
  /** The file that a value names for the command to write. */
  writes?(value: string): Output | undefined;
}

export type FlagValues<Flags> = { readonly [Key in keyof Flags]: Flags[Key] extends Flag<infer Value> ? Value : never };

const nameIn = (usage: string): string => /--[\w-]+/.exec(usage)?.[0] ?? usage;

export const switchFlag = (usage: string, help: string): Flag<boolean> => ({
  usage,
  help,
  read: (given) => given.length > 0,
});

/** A flag that may be repeated. */
export const listFlag = (usage: string, help: string): Flag<readonly string[]> => ({
  usage,
  help: `${help} (repeatable)`,
  read: (given) => [...new Set(given)],
});

/** A flag with one value. The last one given wins. */
function valueFlag<Value>(usage: string, help: string, parse: (text: string) => Value): Flag<Value | undefined> {
  const read = (given: readonly string[]): Value | undefined => {
    const text = given.at(-1);
    if (text === '') throw new InputError(`${nameIn(usage)} needs a value.`);
    return text === undefined ? undefined : parse(text);
  };
  return { usage, help, read };
}

export const textFlag = (usage: string, help: string): Flag<string | undefined> => valueFlag(usage, help, String);

export function integerFlag(usage: string, help: string, least = 1): Flag<number | undefined> {
  return valueFlag(usage, help, (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InputError(`${nameIn(usage)} takes a whole number from ${least} up, not "${text}".`);
  });
}

export function optionalChoiceFlag<Choice extends string>(
  usage: string,
  help: string,
  choices: readonly Choice[],
  byDefault: string,
): Flag<Choice | undefined> {
  return valueFlag(usage, `${help}: ${choices.join(', ')} (default: ${byDefault})`, (text) => {
    const choice = choices.find((known) => known === text);
    if (choice !== undefined) return choice;
    throw new InputError(`${nameIn(usage)} takes ${choices.join(', ')}; not "${text}".${didYouMean(text, choices)}`);
  });
}

/** The first choice is the default. */
export function choiceFlag<Choice extends string>(
  usage: string,
  help: string,
  choices: readonly [Choice, ...Choice[]],
): Flag<Choice> {
  const flag = optionalChoiceFlag(usage, help, choices, choices[0]);
  return { ...flag, read: (given) => flag.read(given) ?? choices[0] };
}

export const formatFlag = <Format extends string>(formats: readonly [Format, ...Format[]]): Flag<Format> =>
  choiceFlag('--format <name>', 'what to print', formats);

export const outputFlag = (holds: Output['holds']): Flag<string | undefined> => ({
  ...textFlag('--output <file>', 'write to this file in place of stdout'),
  writes: (file) => ({ file, holds }),
});

/** The flags that mean the same in every command that has them. */
export const FLAGS = {
  config: textFlag('--config <file>', "the suite's config (default: planlock.yaml)"),
  golden: textFlag('--golden <dir>', "the golden folder, in place of the config's"),
  engine: textFlag('--engine <name>', "the engine, in place of the config's"),
  variant: listFlag('--variant <name>', 'only this variant; "none" always exists'),
  enable: listFlag('--enable <rule>', 'switch a rule on in every variant'),
  disable: listFlag('--disable <rule>', 'switch a rule off in every variant'),
  noEval: switchFlag('--no-eval', 'plans only; stored counts are neither compared nor erased'),
  /** For the commands that only plan, so that a script can pass the same flags to each. */
  plansOnly: switchFlag('--no-eval', 'no effect: this command never evaluates'),
  output: outputFlag('other'),
  reportOutput: outputFlag('report'),
  jobs: integerFlag('--jobs <n>', 'worker threads (default: more than one only for a large suite)'),
  jobsOnRequest: integerFlag('--jobs <n>', 'worker threads (default: 1)'),
  shard: valueFlag<Shard>('--shard <i/n>', 'only the i-th of n parts of the suite', parseShard),
};

/** The flags that `openSession` reads. Spread them into a command's own. */
export const SESSION_FLAGS = {
  config: FLAGS.config,
  golden: FLAGS.golden,
  engine: FLAGS.engine,
  variant: FLAGS.variant,
  enable: FLAGS.enable,
  disable: FLAGS.disable,
};
