import { EvaluationError, InputError, PlanlockError } from '../../src/base/errors.js';
import { sqlOf } from '../engines/common/case-sql.js';
import type { Supervised } from '../engines/common/supervised.js';
import { tableFilesOf } from '../engines/common/table-files.js';
import type { EmbeddedPostgres } from '../engines/postgres/embedded.js';
import { loadData } from '../engines/postgres/load-data.js';
import { readOnly } from '../engines/postgres/read-only.js';
import { PostgresError, type PostgresSession } from '../engines/postgres/session.js';
import { analyzeTables } from '../engines/postgres/setup/analyze.js';
import { schemaFilesOf } from '../engines/postgres/setup/schema-files.js';
import { superviseEmbedded } from '../engines/postgres/supervise-embedded.js';
import type { Case } from '../model/case.js';
import type { Config } from '../suite/config.js';
import type { Answer } from './answer.js';
import type { Reference, Refusal } from './reference.js';
import { UnloadedObjects } from './unloaded-objects.js';

const POSTGRES = 'PostgreSQL';

/** Spark's `range`, beside the built-in functions so that no schema's own can clash with it. */
const RANGE_FUNCTIONS = [
  `create function pg_catalog.range(first bigint, stop bigint, step bigint default 1, partitions bigint default 1)
     returns table (id bigint) language sql immutable strict
     as 'select generate_series(first, stop - sign(step)::bigint, step)'`,
  `create function pg_catalog.range(stop bigint) returns table (id bigint) language sql immutable strict
     as 'select generate_series(0, stop - 1)'`,
];

/** Classes of SQLSTATE that depend on the rows: too many of them, bad data, and a function's own error. */
const RAISED_BY_ROWS = /^(?:21|22|P0)/;

export async function askPostgres(session: PostgresSession, sql: string): Promise<Answer | Refusal> {
  try {
    return { name: POSTGRES, outcome: await session.query(sql) };
  } catch (error) {
    if (!(error instanceof PostgresError)) throw error;
    if (RAISED_BY_ROWS.test(error.code)) return { name: POSTGRES, outcome: new EvaluationError(error.message) };
    return { reason: `it refuses the query: ${error.message}` };
  }
}

async function fill(database: EmbeddedPostgres, config: Config, unloaded: UnloadedObjects): Promise<void> {
  for (const sql of RANGE_FUNCTIONS) await database.query(sql);
  const files = tableFilesOf(config);
  if (files) {
    await loadData(
      database,
      (table) => files.read(table),
      (table, error) => unloaded.add(table, error),
    );
    await analyzeTables(database);
  }
  await unloaded.addDerived(database);
}

const loadFailure = (what: string, { message, span }: PlanlockError): InputError =>
  new InputError(`${POSTGRES} could not load ${what}: ${message}`, span);

/** Embedded PostgreSQL with the suite's schema and rows. It starts when the first case needs it. */
export class PostgresOracle implements Reference {
  readonly name = POSTGRES;
  readonly isBinding = true;
  private readonly database: Supervised<EmbeddedPostgres>;
  private readonly unloaded = new UnloadedObjects();
  private started: Promise<unknown> | undefined;

  constructor(private readonly config: Config) {
    this.database = superviseEmbedded({
      schema: schemaFilesOf(config),
      config,
      tolerates: (error, words) => this.unloaded.addStatement(error, words),
      fill: (pg) => fill(pg, config, this.unloaded),
    });
  }

  /** Throws if PostgreSQL cannot load what the case reads, hangs or crashes. */
  async ask(testCase: Case): Promise<Answer | Refusal> {
    if (testCase.input.kind !== 'sql') return { reason: 'the case is a plan, and not SQL' };
    if (this.config.dialect !== 'postgres') return { reason: `the suite's dialect is ${this.config.dialect}` };
    let sql: string;
    try {
      sql = sqlOf(testCase, 'postgres', 'postgres').text;
    } catch (error) {
      if (error instanceof InputError) return { reason: 'the statement is not a plain query' };
      throw error;
    }
    await (this.started ??= this.start());
    const failure = await this.database.use((session) => this.unloaded.failureMetBy(session, sql));
    if (failure) throw loadFailure('what this case reads', failure);
    return this.database.use((session) => readOnly(session, {}, () => askPostgres(session, sql)));
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private async start(): Promise<void> {
    try {
      await this.database.open();
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      throw loadFailure('the suite', error);
    }
  }
}
