import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { InputError } from '../../../src/base/errors.js';
import { linesOfLog } from '../../capture/log-lines.js';
import { queriesOf } from '../../capture/queries.js';
import { schemaKnowledgeOf } from '../../capture/schema-knowledge.js';
import { statementsInLog } from '../../capture/server-log.js';
import type { Sighting, Sightings } from '../../capture/sighting.js';
import { countedStatements, statementsAddedBy } from '../../capture/stat-statements.js';
import { summaryOf } from '../../capture/summary.js';
import { writeCases } from '../../capture/write-cases.js';
import { inert } from '../../report/inert.js';
import { CAPTURED_FOLDER } from '../../suite/cases/exclusions.js';
import type { Config } from '../../suite/config.js';
import { entryAt } from '../../suite/files.js';
import { loadConfigOrDefault } from '../../suite/load-config.js';
import { displayPath } from '../../suite/paths.js';
import { defineCommand } from '../command.js';
import { FLAGS, listFlag, switchFlag, textFlag } from '../flags.js';
import { emit, type Io } from '../io.js';

async function* fromLogs(files: readonly string[], config: Config): AsyncGenerator<Sighting[]> {
  for (const path of files.map((file) => resolve(config.cwd, file))) {
    yield* statementsInLog(linesOfLog(path, config), displayPath(path, config.cwd));
  }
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

export const command = defineCommand({
  argument: { usage: '[command...]', help: 'after "--": capture only what this command sends, such as your tests' },
  flags: {
    url: textFlag('--url <url>', "read pg_stat_statements on this PostgreSQL server (default: the config's)"),
    log: listFlag('--log <file>', "read a server's log in its place: plain, CSV or JSON"),
    prune: switchFlag('--prune', 'also remove the captured cases that this capture did not see'),
    config: FLAGS.config,
    output: textFlag('--output <dir>', `the folder for the cases (default: "${CAPTURED_FOLDER}" under the queries)`),
  },
  examples: ['planlock capture --url "$DATABASE_URL" --prune -- npm test', 'planlock capture --log postgresql.log'],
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
        ? { batches: fromLogs(flags.log, config), notes: [] }
        : await (args.length > 0 ? fromCommand(url, args, io) : countedStatements(url));
    const knowledge = await schemaKnowledgeOf(
      config,
      config.engine.name === 'postgres' ? (config.engine.url ?? url) : url,
    );
    const found = await queriesOf(source.batches, knowledge.literals);
    const isWhole = source.failure === undefined && !source.isPartial;
    const written = await writeCases(found.queries, { folder, config, url, knowledge, prunes: flags.prune && isWhole });
    const lines = [
      ...summaryOf(flags.prune ? { ...written, stale: 0 } : written, found, folder, io.cwd),
      ...source.notes,
      flags.prune && !isWhole && 'Nothing was pruned, since this capture may have missed queries.',
      written.changes.length > 0 && `Next: npx planlock ${entryAt(config.golden) ? 'check' : 'update'}`,
    ];
    emit(io, inert(lines.filter(Boolean).join('\n')));
    if (source.failure) throw new InputError(source.failure);
    if (written.known > 0 || written.changes.length > 0) return 0;
    const advice = url === undefined ? '' : ' Does the url name the database that the application uses?';
    throw new InputError(`found no query on a table of the application.${advice}`);
  },
});
