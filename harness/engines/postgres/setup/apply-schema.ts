import { isDeepStrictEqual } from 'node:util';
import { at } from '../../../../src/base/collections.js';
import { InputError, type PlanlockError } from '../../../../src/base/errors.js';
import { positionOf, spanIn, type Snippet } from '../../../../src/base/source.js';
import { normalizedSql, splitStatements } from '../../../../src/sql/statements.js';
import { applySettings, selectObjects } from '../session.js';
import type { Place, PostgresError, PostgresSession } from '../session.js';
import { argumentsQuery, dumpedFigures, type DumpedFigures } from '../statistics/dumped.js';
import { adviceFor } from './advice.js';
import { withWholeSamples } from './analyze.js';
import type { SchemaFile } from './schema-files.js';
import { screenSchema } from './screen-schema.js';
import { ScriptRunner, type Inspection } from './script-runner.js';
import { privilegesOfStandIns, standInFor } from './stand-ins.js';
import { afterRolledBack, forThisDatabase, readStoredSettings, settingsFor, withinRange } from './stored-settings.js';
import type { StoredSetting } from './stored-settings.js';

// These match a statement's normalized text.
/** About other databases and servers, or this server as a whole. */
const NEVER_RUN = /^(?:create|alter|drop) (?:database|subscription|tablespace|system)\b/;
const ABOUT_A_ROLE = /^(?:create|alter|drop) (?:role|group|user)\b(?! mapping)/;
/** A dump holds these for its own server and version, and no plan depends on them. */
const MAY_FAIL =
  /^(?:set|alter database|comment|grant|revoke|security label|alter default privileges|alter .* owner to \S+$|create role postgres$|create schema "?public"?$)/;
const ANALYZES = /^(?:vacuum\b.*)?\banaly[sz]e\b/;

const STORES_SETTING = /\balter\s+(?:database|role|user)\b/i;
const MISSING_EXTENSION =
  /^extension "(.*?)" is not available|^could not open extension control file ".*\/(.*?)\.control"/s;
const CREATES_EXTENSION = /^create extension (?:if not exists )?"?([\w-]+)/;
const NEEDS_PRELOADING = /shared_preload_libraries|cron\.database_name/;

/** All of DISCARD ALL but the temporary tables, which one migration may leave for the next. */
const AS_A_NEW_CONNECTION = [
  'close all',
  'reset session authorization',
  'reset role',
  'reset all',
  'deallocate all',
  'discard sequences',
];

/** The rows that this transaction wrote to the catalogs that all databases share, and to the list of relations. */
const CATALOG_WRITES = `
  select sum(writes) filter (where relisshared) as shared, sum(writes) filter (where not relisshared) as own
  from (select relisshared, pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid)
          + pg_stat_get_xact_tuples_deleted(oid) as writes
        from pg_class where oid < 16384 and relkind = 'r' and relname <> 'pg_shdepend'
          and (relisshared or relname = 'pg_class')) catalogs`;

export interface SchemaOptions {
  /** That of the application's connections, with which its migrations run too. */
  readonly searchPath?: string;
  /** The default is PGlite. On a server, nothing outside the database may change. */
  readonly place?: Place;
  /** Says whether to go on without a statement that failed. `words` is its text, normalized. */
  tolerates?(error: PlanlockError, words: string): boolean;
}

/** All that a loader carries from one file to the next. */
export interface SchemaProgress {
  readonly stored: readonly StoredSetting[];
  readonly dumped: readonly DumpedFigures[];
  readonly missingExtensions: readonly string[];
}

export class SchemaLoader implements SchemaProgress {
  stored: readonly StoredSetting[];
  readonly dumped: DumpedFigures[];
  readonly missingExtensions: string[];
  /** The file and line of each statement that would have acted outside the database. */
  readonly leftOut: string[] = [];
  private readonly runner: ScriptRunner;
  private readonly place: Place;
  private readonly onServer: boolean;

  constructor(
    private readonly session: PostgresSession,
    private readonly options: SchemaOptions,
    progress?: SchemaProgress,
  ) {
    this.stored = progress?.stored ?? [];
    this.dumped = [...(progress?.dumped ?? [])];
    this.missingExtensions = [...(progress?.missingExtensions ?? [])];
    this.runner = new ScriptRunner(session);
    this.place = options.place ?? 'pglite';
    this.onServer = this.place === 'server';
  }

  /** Gives the statements of each file, once it is known that none would reach what is not ours. */
  async screened(schema: readonly SchemaFile[]): Promise<(index: number) => readonly Snippet[]> {
    if (this.place === 'pglite') return (index) => splitStatements(at(schema, index), 'postgres');
    const files = schema.map((file) => splitStatements(file, 'postgres'));
    const outward = await screenSchema(files.flat(), this.place);
    for (const statement of outward) this.leaveOut(statement);
    return (index) => at(files, index).filter((statement) => !outward.has(statement));
  }

  /** Each file starts as on a new connection. That undoes the empty search_path of a dump. */
  async applyFile(file: SchemaFile, statements: readonly Snippet[]): Promise<void> {
    const searchPath = (file.isMigration ? this.options.searchPath : undefined) ?? settingsFor(this.stored).search_path;
    if (searchPath !== undefined) await applySettings(this.session, { search_path: searchPath }, 'session');
    if (file.isMigration) await this.runner.begin();
    for (const statement of statements) await this.apply(statement);
    const error = await this.runner.commit();
    if (error) throw new InputError(`${file.path} cannot be committed: ${error.message}`);
    for (const sql of AS_A_NEW_CONNECTION) await this.session.query(sql);
    if (!this.onServer) this.stored = await readStoredSettings(this.session);
  }

  async finish(): Promise<void> {
    for (const sql of await privilegesOfStandIns(this.session, this.onServer)) await this.runner.run(sql);
  }

  private async apply(statement: Snippet): Promise<void> {
    const words = normalizedSql(statement.text, 'postgres');
    const sql = await forThisDatabase(this.session, statement.text);
    if (NEVER_RUN.test(words) && sql === undefined) return;
    const run = (): Promise<PostgresError | undefined> => this.runWithStandIns(statement, sql ?? statement.text, words);
    const error = await (ANALYZES.test(words)
      ? withWholeSamples(this.session, (sql) => this.runner.run(sql), run)
      : run());
    if (!error || MAY_FAIL.test(words)) return;
    if (this.onServer && ABOUT_A_ROLE.test(words)) return this.leaveOut(statement);
    const extension = NEEDS_PRELOADING.test(error.message)
      ? CREATES_EXTENSION.exec(words)?.[1]
      : MISSING_EXTENSION.exec(error.message)?.slice(1).join('');
    // Many extensions only watch or manage a server. One that the schema needs fails a later statement.
    if (extension !== undefined) return void this.missingExtensions.push(extension);
    const failure = await this.explained(error, statement);
    if (!this.options.tolerates?.(failure, words)) throw failure;
  }

  private async runWithStandIns(statement: Snippet, text: string, words: string): Promise<PostgresError | undefined> {
    const figures = argumentsQuery(text);
    const inspect: Inspection = async (run) => {
      if (!figures) return this.inspect(statement, words, run);
      this.dumped.push(...(await dumpedFigures(this.session, await run())));
      return true;
    };
    const seen = new Set<string>();
    for (let sql = figures ?? text; ;) {
      const error = await this.runner.run(sql, words, this.onServer || figures ? inspect : undefined);
      if (!error || seen.has(error.message) || (this.onServer && ABOUT_A_ROLE.test(words))) return error;
      seen.add(error.message);
      const [remedy, lowered] = [standInFor(error.message, this.onServer), withinRange(sql, error.message)];
      if (!remedy && !lowered) return error;
      sql = lowered ?? sql;
      // A role that another run has just made is not ours to mark.
      for (const step of remedy ?? []) if (await this.runner.run(step)) break;
    }
  }

  /** On a server. Goes by what the statement did, since a DO block or a function can do anything. */
  private async inspect(statement: Snippet, words: string, run: () => Promise<unknown>): Promise<boolean> {
    const writes = async (): Promise<{ shared?: number; own?: number }> =>
      at(await selectObjects<object>(this.session, CATALOG_WRITES), 0);
    const [before, known] = [await writes(), this.stored];
    const storedBefore = STORES_SETTING.test(statement.text) && (await readStoredSettings(this.session));
    await run();
    if (storedBefore) this.stored = afterRolledBack(known, storedBefore, await readStoredSettings(this.session), words);
    const after = await writes();
    if (after.shared === before.shared) return true;
    if (after.own !== before.own) {
      const problem =
        "this statement changes both tables and the server's roles or databases, which planlock leaves alone";
      throw new InputError(`${problem}: split it in two`, spanIn(statement));
    }
    if (isDeepStrictEqual(this.stored, known)) this.leaveOut(statement);
    return false;
  }

  private leaveOut(statement: Snippet): void {
    const { file, line } = positionOf(spanIn(statement));
    this.leftOut.push(`${file}:${line}`);
  }

  private async explained(error: PostgresError, statement: Snippet): Promise<PlanlockError> {
    const located = error.locatedIn(statement);
    const advice = await adviceFor(this.session, error.message, this.missingExtensions, this.place);
    return advice === undefined ? located : new InputError(`${located.message} (${advice})`, located.span);
  }
}

/** Runs the schema as written, putting up with what a dump says about its own server. Never for a user's database. */
export async function applySchema(
  session: PostgresSession,
  schema: readonly SchemaFile[],
  options: SchemaOptions = {},
): Promise<SchemaLoader> {
  const loader = new SchemaLoader(session, options);
  const statementsOf = await loader.screened(schema);
  for (const [index, file] of schema.entries()) await loader.applyFile(file, statementsOf(index));
  await loader.finish();
  return loader;
}
