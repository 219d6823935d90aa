import { EvaluationError, InputError, PlanlockError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import { EngineError, type TextRow } from '../../model/engine.js';
import { spanAtCharacter } from '../common/rewrite.js';
import type { Stoppable } from '../common/supervised.js';

export interface TextResult {
  readonly columns: readonly string[];
  readonly rows: readonly TextRow[];
}

/** Where a database of planlock's making is: in PGlite, in a throwaway cluster, or beside others on the user's server. */
export type Place = 'pglite' | 'cluster' | 'server';

/** A connection to PGlite or a server. */
export interface PostgresSession extends Stoppable {
  /**
   * Runs one statement, by the extended protocol, which refuses several. Throws `PostgresError` or `EngineError`.
   * Calls may overlap, which saves round trips. They run in their order, also after one that fails.
   */
  query(sql: string, parameters?: TextRow): Promise<TextResult>;
  /** Runs statements of planlock's own that give no rows, at less cost than `query`. Never for a user's text. */
  control(statements: string): Promise<unknown>;
  /** Makes the file of a table or index look this large to the planner. Absent where that cannot be done. */
  growRelation?(path: string, bytes: number): Promise<void>;
  /** The time that `now()` gives, where that stands still while a literal such as 'today' follows the real clock. */
  readonly stoppedAt?: Date;
}

/** One on a database that planlock made, and so may fill. */
export interface LoadingSession extends PostgresSession {
  /** Appends rows in COPY's text format. `target` is SQL: a table's name, and maybe a list of its columns. */
  copy(target: string, parts: Iterable<string>): Promise<void>;
}

export interface ErrorFields {
  readonly message: string;
  readonly code?: string;
  readonly hint?: string;
  readonly detail?: string;
  readonly position?: string;
}

/** Classes of SQLSTATE: the connection, the server's resources, an operator or a timeout, the system, a bug. */
const ENGINE_FAULT = /^(?:08|53|55P03|57|58|XX)/;

/** PostgreSQL refused a statement. */
export class PostgresError extends PlanlockError {
  /** The SQLSTATE. */
  readonly code: string;
  /** Counts characters from 1. */
  position: number;

  constructor({ message, code = '', hint, detail, position = '0' }: ErrorFields) {
    const more = [detail, hint].filter((sentence) => sentence !== undefined);
    super(more.length === 0 ? message : `${message}. ${more.join(' ')}`);
    this.code = code;
    this.position = Number(position);
  }

  /** The error as a fault of the user's statement, which was sent after `prefix`. */
  locatedIn(statement: Snippet, prefix = '', running = false): PlanlockError {
    const span = spanAtCharacter(statement, this.position - 1 - prefix.length);
    if (ENGINE_FAULT.test(this.code)) return new EngineError(this.message, span);
    return running ? new EvaluationError(this.message, span) : new InputError(this.message, span);
  }
}

/** The rows of a query of our own, which PostgreSQL packs as JSON so that they keep their names and types. */
export async function selectObjects<Row>(session: PostgresSession, sql: string, parameters?: TextRow): Promise<Row[]> {
  const { rows } = await session.query(`select pg_catalog.row_to_json(found) from (${sql}) found`, parameters);
  return rows.map(([json]) => JSON.parse(json ?? 'null') as Row);
}

export async function majorVersion(session: PostgresSession): Promise<number> {
  return Number.parseInt((await session.query('show server_version')).rows[0]?.[0] ?? '');
}

export type Settings = Readonly<Record<string, string | number | boolean>>;

export async function applySettings(
  session: PostgresSession,
  settings: Settings,
  scope: 'session' | 'transaction',
): Promise<void> {
  await session.query('select pg_catalog.set_config(key, value, $2) from pg_catalog.json_each_text($1)', [
    JSON.stringify(settings),
    String(scope === 'transaction'),
  ]);
}

/** What decides how values are read and printed. */
export const TEXT_SETTINGS: Settings = {
  timezone: 'UTC',
  datestyle: 'ISO, MDY',
  intervalstyle: 'postgres',
  extra_float_digits: 1,
  bytea_output: 'hex',
  standard_conforming_strings: 'on',
};

/** A condition on `pg_namespace n`. */
export const USER_SCHEMA = `n.nspname !~ '^pg_' and n.nspname <> 'information_schema'`;

/** Names are qualified only outside the default schema. */
export const shortName = (schema: string, name: string): string => (schema === 'public' ? name : `${schema}.${name}`);

export const relationName = ({ schema, name }: { readonly schema: string; readonly name: string }): string =>
  shortName(schema, name);
