import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { InputError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import { queriesOf } from '../../capture/queries.js';
import { statementsInLog } from '../../capture/server-log.js';
import type { Sightings } from '../../capture/sighting.js';
import { countedStatements, statementsAddedBy } from '../../capture/stat-statements.js';
import { writeCases, type Written } from '../../capture/write-cases.js';
import { plural, someOf } from '../../model/wording.js';
import { inert } from '../../report/inert.js';
import { CAPTURED_FOLDER } from '../../suite/cases/exclusions.js';
import type { Config } from '../../suite/config.js';
import { unpacked } from '../../suite/data/data-file.js';
import { entryAt, readBytes } from '../../suite/files.js';
import { loadConfigOrDefault } from '../../suite/load-config.js';
import { displayPath } from '../../suite/paths.js';
import { decodeText } from '../../suite/read-source.js';
import { defineCommand } from '../command.js';
import { FLAGS, listFlag, textFlag } from '../flags.js';
import { emit, type Io } from '../io.js';

function fromLogs(files: readonly string[], config: Config): Sightings {
  const sightings = files.flatMap((file) => {
    const path = resolve(config.cwd, file);
    const shown = displayPath(path, config.cwd);
    return statementsInLog({
      path: shown,
      text: decodeText(unpacked(readBytes(path, shown, LIMITS.dataFileBytes), shown), shown, config),
    });
  });
  return { sightings, notes: [] };
}

/** What a failing test suite did send is still worth keeping, so its failure is only reported. */
async function fromCommand(
  url: string,
  [program = '', ...args]: readonly string[],
  io: Io,
): Promise<Sightings & { failure?: string }> {
  let failure: string | undefined;
  const sightings = await statementsAddedBy(async () => {
    const running = execa(program, args, { cwd: io.cwd, env: io.env, stdin: 'inherit', buffer: false, reject: false });
    running.stdout.pipe(io.stdout, { end: false });
    running.stderr.pipe(io.stderr, { end: false });
    const { exitCode, signal, code } = await running;
    if (exitCode === undefined && !signal)
      throw new InputError(`cannot run ${program}: ${code === 'ENOENT' ? 'there is no such program' : code}`);
    if (exitCode !== 0)
      failure = `${program} ended with ${signal ?? `exit code ${exitCode}`}, so it may not have sent every query.`;
  }, url);
  return { ...sightings, failure };
}

function folderFor(output: string | undefined, { queries, cwd }: Config): string {
  if (output !== undefined) return resolve(cwd, output);
  if (entryAt(queries) !== 'file') return join(queries, CAPTURED_FOLDER);
  throw new InputError('"queries" in the config is one file. Make it a folder, or name a folder with --output.');
}

function summaryOf(written: readonly Written[], folder: string): string[] {
  const having = (...outcomes: Written['outcome'][]): Written[] =>
    written.filter(({ outcome }) => outcomes.includes(outcome));
  const [added, known, skipped, foreign] = [
    having('new', 'skipped'),
    having('known'),
    having('skipped'),
    having('foreign'),
  ];
  const tables = [...new Set(foreign.flatMap(({ detail }) => detail ?? []))];
  return [
    ...added.map(({ id, detail }) => `wrote  ${folder}/${id}.sql${detail ? ` (skipped, as ${detail})` : ''}`),
    `Captured ${plural(added.length + known.length, 'query', 'queries')}: ${added.length} new, ${known.length} already in ${folder}.`,
    ...(skipped.length > 0 ? [`To gate a skipped query, mend it by hand and remove its "-- skip:" line.`] : []),
    ...(foreign.length > 0
      ? [`Left out ${plural(foreign.length, 'query', 'queries')} on what the schema lacks: ${someOf(tables, 10)}.`]
      : []),
  ];
}

export const command = defineCommand({
  argument: { usage: '[command...]', help: 'after "--": capture only what this command sends, such as your tests' },
  flags: {
    url: textFlag('--url <url>', "read pg_stat_statements on this PostgreSQL server (default: the config's)"),
    log: listFlag('--log <file>', "read a server's log in its place: plain, CSV or JSON"),
    config: FLAGS.config,
    output: textFlag('--output <dir>', `the folder for the cases (default: "${CAPTURED_FOLDER}" under the queries)`),
  },
  examples: ['planlock capture --url "$DATABASE_URL" -- npm test', 'planlock capture --log postgresql.log'],
  async run({ args, flags, io }) {
    const hasLogs = flags.log.length > 0;
    if (hasLogs && (args.length > 0 || flags.url !== undefined)) {
      throw new InputError('--log goes with neither --url nor a command. For several logs, repeat --log.');
    }
    const config = await loadConfigOrDefault(flags.config, io);
    const folder = folderFor(flags.output, config);
    const url = hasLogs
      ? undefined
      : (flags.url ?? (config.engine.name === 'postgres' ? config.engine.url : undefined));
    if (!hasLogs && url === undefined) throw new InputError('name the server with --url, or its log with --log.');
    const source: Sightings & { failure?: string } =
      url === undefined
        ? fromLogs(flags.log, config)
        : await (args.length > 0 ? fromCommand(url, args, io) : countedStatements(url));
    const { queries, unreadable } = await queriesOf(source.sightings);
    const { written, wasPlanned } = await writeCases(queries, folder, config, url);
    const isEmpty = written.every(({ outcome }) => outcome === 'foreign');
    const lines = [
      ...summaryOf(written, displayPath(folder, io.cwd)),
      unreadable > 0 && `Left out ${plural(unreadable, 'statement')} cut short, too long or not valid SQL.`,
      !wasPlanned && 'None was tried: that needs "engine: postgres" and a schema in the config. Some may need a cast.',
      ...source.notes,
      written.some(({ outcome }) => outcome === 'new') && 'Next: npx planlock update',
    ];
    emit(io, inert(lines.filter(Boolean).join('\n')));
    if (source.failure) throw new InputError(source.failure);
    if (!isEmpty) return 0;
    const advice = url === undefined ? '' : ' Does the url name the database that the application uses?';
    throw new InputError(`found no query on a table of the application.${advice}`);
  },
});
