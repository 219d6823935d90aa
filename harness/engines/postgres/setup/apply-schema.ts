import { at } from '../../../../src/base/collections.js';
import { InputError, type PlanlockError } from '../../../../src/base/errors.js';
import { positionOf, spanIn, type Snippet } from '../../../../src/base/source.js';
import { normalizedSql, splitStatements } from '../../../../src/sql/statements.js';
import { quoteName } from '../../common/quote.js';
import { applySettings, selectObjects, type PostgresError, type PostgresSession } from '../session.js';
import { adviceFor } from './advice.js';
import { withWholeSamples } from './analyze.js';
import type { SchemaFile } from './schema-files.js';
import { screenSchema } from './screen-schema.js';
import { ScriptRunner } from './script-runner.js';
import { privilegesOfStandIns, standInFor } from './stand-ins.js';

// These match a statement's normalized text.
/** About other databases and servers, or this server as a whole. */
const NEVER_RUN = /^(?:create|alter|drop) (?:database|subscription|tablespace|system)\b/;
const ABOUT_A_ROLE = /^(?:create|alter|drop) (?:role|group|user)\b(?! mapping)/;
/** A dump holds these for its own server and version, and no plan depends on them. */
const MAY_FAIL =
  /^(?:set|comment|grant|revoke|security label|alter default privileges|alter .* owner to \S+$|create role postgres$|create schema "?public"?$)/;
const ANALYZES = /^(?:vacuum\b.*)?\banaly[sz]e\b/;

const DATABASE_SEARCH_PATH = /^alter\s+database\s+\S+(?=\s+set\s+"?search_path\b)/i;
const MISSING_EXTENSION =
  /^extension "(.*?)" is not available|^could not open extension control file ".*\/(.*?)\.control"/s;

/** All of DISCARD ALL but the temporary tables, which one migration may leave for the next. */
const AS_A_NEW_CONNECTION = [
  'close all',
  'reset session authorization',
  'reset role',
  'reset all',
  'deallocate all',
  'discard sequences',
];

/** What a new connection would start with. */
const STORED_SEARCH_PATH = `
  select substr(setting, length('search_path=') + 1) from pg_db_role_setting, unnest(setconfig) setting
  where setting ~ '^search_path=' and setrole in (0, (select oid from pg_roles where rolname = session_user))
    and setdatabase in (0, (select oid from pg_database where datname = current_database()))
  order by setrole desc, setdatabase desc`;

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
  /** The database is one of several on a server, and nothing outside it may change. */
  readonly onServer?: boolean;
  /** Says whether to go on without a statement that failed. `words` is its text, normalized. */
  tolerates?(error: PlanlockError, words: string): boolean;
}

export interface AppliedSchema {
  /** What the schema stored for later connections. */
  readonly searchPath?: string;
  /** The file and line of each statement that would have acted outside a scratch database. */
  readonly leftOut: readonly string[];
}

/** All that a loader carries from one file to the next. */
export interface SchemaProgress {
  readonly searchPath?: string;
  readonly missingExtensions: readonly string[];
}

export class SchemaLoader implements AppliedSchema, SchemaProgress {
  searchPath: string | undefined;
  readonly leftOut: string[] = [];
  readonly missingExtensions: string[];
  private readonly runner: ScriptRunner;
  private readonly onServer: boolean;

  constructor(
    private readonly session: PostgresSession,
    private readonly options: SchemaOptions,
    progress?: SchemaProgress,
  ) {
    this.searchPath = progress?.searchPath;
    this.missingExtensions = [...(progress?.missingExtensions ?? [])];
    this.runner = new ScriptRunner(session);
    this.onServer = options.onServer ?? false;
  }

  /** Each file starts as on a new connection. That undoes the empty search_path of a dump. */
  async applyFile(file: SchemaFile, statements = splitStatements(file, 'postgres')): Promise<void> {
    const searchPath = (file.isMigration ? this.options.searchPath : undefined) ?? this.searchPath;
    if (searchPath !== undefined) await applySettings(this.session, { search_path: searchPath }, 'session');
    if (file.isMigration) await this.runner.begin();
    for (const statement of statements) await this.apply(statement);
    const error = await this.runner.commit();
    if (error) throw new InputError(`${file.path} cannot be committed: ${error.message}`);
    for (const sql of AS_A_NEW_CONNECTION) await this.session.query(sql);
  }

  async finish(): Promise<void> {
    for (const sql of await privilegesOfStandIns(this.session, this.onServer)) await this.runner.run(sql);
  }

  private async apply(statement: Snippet): Promise<void> {
    const words = normalizedSql(statement.text, 'postgres');
    const sql = await this.forThisDatabase(statement.text);
    if (NEVER_RUN.test(words) && !DATABASE_SEARCH_PATH.test(sql)) return;
    const run = (): Promise<PostgresError | undefined> => this.runWithStandIns(statement, sql, words);
    const error = await (ANALYZES.test(words)
      ? withWholeSamples(this.session, (sql) => this.runner.run(sql), run)
      : run());
    if (!error || MAY_FAIL.test(words)) return;
    if (this.onServer && ABOUT_A_ROLE.test(words)) return this.leaveOut(statement);
    const extension = MISSING_EXTENSION.exec(error.message)?.slice(1).join('');
    // Many extensions only watch or manage a server. One that the schema needs fails a later statement.
    if (extension !== undefined) return void this.missingExtensions.push(extension);
    const failure = await this.explained(error, statement);
    if (!this.options.tolerates?.(failure, words)) throw failure;
  }

  private async forThisDatabase(sql: string): Promise<string> {
    if (!DATABASE_SEARCH_PATH.test(sql)) return sql;
    const name = at((await this.session.query('select current_database()')).rows, 0)[0] ?? '';
    return sql.replace(DATABASE_SEARCH_PATH, () => `alter database ${quoteName(name)}`);
  }

  private async runWithStandIns(statement: Snippet, sql: string, words: string): Promise<PostgresError | undefined> {
    const setsPath = /^(?:alter|do)\b/.test(words) && /search_path/i.test(sql);
    const inspect = (run: () => Promise<unknown>): Promise<boolean> => this.inspect(statement, setsPath, run);
    const seen = new Set<string>();
    for (;;) {
      const error = await this.runner.run(sql, words, this.onServer || setsPath ? inspect : undefined);
      const remedy = error && !seen.has(error.message) && standInFor(error.message, this.onServer);
      if (!remedy || (this.onServer && ABOUT_A_ROLE.test(words))) return error;
      seen.add(error.message);
      // A role that another run has just made is not ours to mark.
      for (const step of remedy) if (await this.runner.run(step)) break;
    }
  }

  /** Goes by what the statement did, since a DO block or a function can do anything. */
  private async inspect(statement: Snippet, setsPath: boolean, run: () => Promise<unknown>): Promise<boolean> {
    const writes = async (): Promise<{ shared?: number; own?: number }> =>
      this.onServer ? at(await selectObjects<object>(this.session, CATALOG_WRITES), 0) : {};
    const before = await writes();
    await run();
    const known = this.searchPath;
    if (setsPath) this.searchPath = (await this.session.query(STORED_SEARCH_PATH)).rows[0]?.[0] ?? known;
    const after = await writes();
    if (after.shared === before.shared) return true;
    if (after.own !== before.own) {
      const problem =
        "this statement changes both tables and the server's roles or databases, which planlock leaves alone";
      throw new InputError(`${problem}: split it in two`, spanIn(statement));
    }
    if (this.searchPath === known) this.leaveOut(statement);
    return false;
  }

  leaveOut(statement: Snippet): void {
    const { file, line } = positionOf(spanIn(statement));
    this.leftOut.push(`${file}:${line}`);
  }

  private async explained(error: PostgresError, statement: Snippet): Promise<PlanlockError> {
    const located = error.locatedIn(statement);
    const advice = await adviceFor(this.session, error.message, this.missingExtensions, this.onServer);
    return advice === undefined ? located : new InputError(`${located.message} (${advice})`, located.span);
  }
}

/** Runs the schema as written, putting up with what a dump says about its own server. Never for a user's database. */
export async function applySchema(
  session: PostgresSession,
  schema: readonly SchemaFile[],
  options: SchemaOptions = {},
): Promise<AppliedSchema> {
  const files = schema.map((file) => ({ file, statements: splitStatements(file, 'postgres') }));
  const outward = options.onServer
    ? await screenSchema(files.flatMap(({ statements }) => statements))
    : new Set<Snippet>();
  const loader = new SchemaLoader(session, options);
  for (const statement of outward) loader.leaveOut(statement);
  for (const { file, statements } of files) {
    await loader.applyFile(
      file,
      statements.filter((statement) => !outward.has(statement)),
    );
  }
  await loader.finish();
  return { searchPath: loader.searchPath, leftOut: loader.leftOut };
}
