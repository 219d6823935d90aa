// Sends a case to PostgreSQL. One with parameters is prepared first, which gives its generic plan on every version.
import { InputError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { EngineError } from '../../model/engine.js';
import { quoteText } from '../common/quote.js';
import { rewritten } from '../common/rewrite.js';
import { SAVEPOINT, UNDO } from './read-only.js';
import { PostgresError, type PostgresSession, type TextResult } from './session.js';

export interface PostgresQuery {
  readonly sql: Snippet;
  /** For `$1`, `$2` and so on. Null also stands for a value that is not known. */
  readonly values: readonly (string | null)[];
}

const PREPARED = 'planlock_case';

/** SQLSTATEs: the uses of a parameter leave its type open, or fit several or no operators. */
const UNTYPED = ['42P08', '42P18'];
const MISTYPED = ['42725', '42883', '42804', ...UNTYPED];
const TYPE_ADVICE = 'A parameter takes its type from where it stands: if that is the cause, add a cast or a value.';

const PARAMETERS = `
  select type::text, (select typtype from pg_catalog.pg_type where oid = type)
  from (select unnest(parameter_types) as type from pg_catalog.pg_prepared_statements where name = '${PREPARED}') p`;

interface Parameter {
  readonly type: string;
  readonly isDomain: boolean;
}

const prepareAs = (types: readonly string[]): string => `prepare ${PREPARED} (${types.join(', ')}) as `;

/** What is sent while a case is prepared. */
interface Use {
  readonly statement: string;
  /** The error for it, if PostgreSQL refuses it. A refusal to prepare is thrown as it is. */
  readonly refused?: (error: PostgresError) => Error;
}

const DEALLOCATE = `deallocate ${PREPARED}`;

/** Takes one round trip. */
async function whilePrepared(session: PostgresSession, prepare: string, use: Use): Promise<TextResult> {
  const [begun, prepared, used, freed] = await Promise.allSettled([
    session.control(`${SAVEPOINT}; set local plan_cache_mode = force_generic_plan`),
    session.query(prepare),
    session.query(use.statement),
    session.control(DEALLOCATE),
    session.control(UNDO).catch(() => session.stop()),
  ]);
  if (begun.status === 'rejected') throw begun.reason;
  if (prepared.status === 'rejected') throw prepared.reason;
  // A prepared statement outlives its transaction, and a pooled connection outlives us.
  if (freed.status === 'rejected') await session.control(DEALLOCATE).catch(() => session.stop());
  if (used.status === 'fulfilled') return used.value;
  throw used.reason instanceof PostgresError && use.refused ? use.refused(used.reason) : used.reason;
}

const ASK_TYPES: Use = { statement: PARAMETERS };

const parametersIn = ({ rows }: TextResult): Parameter[] =>
  rows.map(([type, kind]) => ({ type: String(type), isDomain: kind === 'd' }));

/** In `$1 is null or id = $1`, PostgreSQL wants the type at the first use, and only the second tells it. */
function withoutNullTests(sql: Snippet): Snippet {
  const tokens = tokenize(sql.text, 'postgres');
  const edits = tokens.flatMap(({ text, start }, index) => {
    const [number, ...next] = tokens.slice(index + 1, index + 5);
    const isTested = text === '$' && number && /^is (?:not )?null\b/.test(next.map(keywordOf).join(' '));
    return isTested ? [{ start, end: number.end, text: 'null' }] : [];
  });
  return rewritten(sql, edits);
}

/** A parameter whose type nothing decides has no part in the plan, so text does for it. */
async function inferTypes(session: PostgresSession, sql: Snippet, types: readonly string[]): Promise<string[]> {
  try {
    return parametersIn(await whilePrepared(session, prepareAs(types) + sql.text, ASK_TYPES)).map(({ type }) => type);
  } catch (error) {
    if (!(error instanceof PostgresError)) throw error;
    const index = Number(/\$(\d+)/.exec(error.message)?.[1]) - 1;
    if (!UNTYPED.includes(error.code) || types[index] !== 'unknown') throw located(error, sql, prepareAs(types));
    return inferTypes(session, sql, types.with(index, 'text'));
  }
}

function located(error: PostgresError, sql: Snippet, prefix: string): Error {
  const failure = error.locatedIn(sql, prefix);
  if (!MISTYPED.includes(error.code)) return failure;
  return new InputError(`${failure.message.replace(/\.?$/, '.')} ${TYPE_ADVICE}`, failure.span);
}

function withPrepared(session: PostgresSession, { sql, values }: PostgresQuery, use: Use): Promise<TextResult> {
  const sendAs = async (types: readonly string[]): Promise<TextResult> => {
    try {
      return await whilePrepared(session, prepareAs(types) + sql.text, use);
    } catch (error) {
      if (!(error instanceof PostgresError)) throw error;
      if (!UNTYPED.includes(error.code) || !types.includes('unknown')) throw located(error, sql, prepareAs(types));
      return sendAs(await inferTypes(session, withoutNullTests(sql), types));
    }
  };
  return sendAs(values.map(() => 'unknown'));
}

export const parameterTypes = async (session: PostgresSession, query: PostgresQuery): Promise<string[]> =>
  parametersIn(await withPrepared(session, query, ASK_TYPES)).map(({ type }) => type);

/** A domain may refuse NULL, but not one that comes out of an array. */
function argumentFor(value: string | null, parameter?: Parameter): string {
  if (value !== null) return quoteText(value);
  return parameter?.isDomain ? `(null::${parameter.type}[])[1]` : 'null';
}

/** Sends the case after `prefix`, such as EXPLAIN. `runs` says whether that executes it. */
export async function sendCase(
  session: PostgresSession,
  query: PostgresQuery,
  { prefix = '', runs = false }: { readonly prefix?: string; readonly runs?: boolean },
): Promise<TextResult> {
  const { sql, values } = query;
  if (values.length === 0) {
    return session.query(prefix + sql.text).catch((error: unknown) => {
      throw error instanceof PostgresError ? error.locatedIn(sql, prefix, runs) : error;
    });
  }
  const execute = (parameters: readonly Parameter[] = []): Promise<TextResult> => {
    const given = values.map((value, index) => argumentFor(value, parameters[index]));
    const statement = `${prefix}execute ${PREPARED} (${given.join(', ')})`;
    return withPrepared(session, query, { statement, refused: (error) => error.locatedIn(sql, statement, runs) });
  };
  return execute().catch(async (error: unknown) => {
    const mayBeDomain = !(error instanceof EngineError) && values.includes(null);
    const parameters = mayBeDomain ? parametersIn(await withPrepared(session, query, ASK_TYPES)) : [];
    if (!parameters.some(({ isDomain }) => isDomain)) throw error;
    return execute(parameters);
  });
}
