// Sends a case to PostgreSQL. One with parameters is prepared first, which gives its generic plan on every version.
import { InputError } from '../../../src/base/errors.js';
import type { Snippet } from '../../../src/base/source.js';
import { keywordOf, tokenize } from '../../../src/sql/scanner.js';
import { quoteText } from '../common/quote.js';
import { rewritten } from '../common/rewrite.js';
import { undone } from './read-only.js';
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

/** A prepared statement outlives its transaction, and a pooled connection outlives us. */
async function whilePrepared<T>(
  session: PostgresSession,
  prepare: string,
  work: (parameters: Parameter[]) => Promise<T>,
): Promise<T> {
  let prepared: TextResult | undefined;
  try {
    return await undone(session, async () => {
      prepared = await session.query(prepare);
      const { rows } = await session.query(PARAMETERS);
      return work(rows.map(([type, kind]) => ({ type: String(type), isDomain: kind === 'd' })));
    });
  } finally {
    if (prepared) await session.query(`deallocate ${PREPARED}`).catch(() => session.stop());
  }
}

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
    return await whilePrepared(session, prepareAs(types) + sql.text, async (found) => found.map(({ type }) => type));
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

/** A domain may refuse NULL, but not one that comes out of an array. */
function argumentFor({ type, isDomain }: Parameter, value: string | null | undefined): string {
  if (typeof value === 'string') return quoteText(value);
  return isDomain ? `(null::${type}[])[1]` : 'null';
}

async function withPrepared<T>(
  session: PostgresSession,
  { sql, values }: PostgresQuery,
  work: (parameters: readonly Parameter[]) => Promise<T>,
): Promise<T> {
  const sendAs = async (types: readonly string[]): Promise<T> => {
    try {
      return await whilePrepared(session, prepareAs(types) + sql.text, work);
    } catch (error) {
      if (!(error instanceof PostgresError)) throw error;
      if (!UNTYPED.includes(error.code) || !types.includes('unknown')) throw located(error, sql, prepareAs(types));
      return sendAs(await inferTypes(session, withoutNullTests(sql), types));
    }
  };
  return sendAs(values.map(() => 'unknown'));
}

export const parameterTypes = (session: PostgresSession, query: PostgresQuery): Promise<string[]> =>
  withPrepared(session, query, async (parameters) => parameters.map(({ type }) => type));

/** Sends the case after `prefix`, such as EXPLAIN. `runs` says whether that executes it. */
export function sendCase(
  session: PostgresSession,
  query: PostgresQuery,
  { prefix = '', runs = false }: { readonly prefix?: string; readonly runs?: boolean },
): Promise<TextResult> {
  const isPrepared = query.values.length > 0;
  const send = (statement: string): Promise<TextResult> =>
    session.query(prefix + statement).catch((error: unknown) => {
      throw error instanceof PostgresError
        ? error.locatedIn(query.sql, isPrepared ? prefix + statement : prefix, runs)
        : error;
    });
  if (!isPrepared) return send(query.sql.text);
  return withPrepared(session, query, async (parameters) => {
    await session.query('set local plan_cache_mode = force_generic_plan');
    const values = parameters.map((parameter, index) => argumentFor(parameter, query.values[index]));
    return send(`execute ${PREPARED} (${values.join(', ')})`);
  });
}
