import { randomInt } from 'node:crypto';
import type { Evaluation, RunOptions } from '../../model/engine.js';
import { NO_ANSWER } from '../common/counting.js';
import { parseExplain } from './explain-output.js';
import { postgresCounts, type FunctionCalls } from './postgres-counts.js';
import { undone } from './read-only.js';
import { sendCase, type PostgresQuery } from './send-case.js';
import { selectObjects, USER_SCHEMA, type PostgresSession, type TextResult } from './session.js';

const EXPLAIN_ANALYZE = 'explain (format json, verbose, analyze, timing off) ';
const SEEDS = 2 ** 47;

/** Empty unless `track_functions` is on. The figures may include earlier work of the session. */
const CALLS = `
  select p.oid, concat(nullif(n.nspname, 'public') || '.', p.proname) as name, p.procost as cost, calls
  from pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = p.pronamespace,
    pg_catalog.pg_stat_get_xact_function_calls(p.oid) calls
  where calls > 0 and ${USER_SCHEMA} order by p.proname collate "C", n.nspname collate "C"`;

/** A SQL function may be inlined, and is then never counted. */
const WATCHED = `
  select concat(nullif(n.nspname, 'public') || '.', p.proname) as name
  from pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = p.pronamespace
    join pg_catalog.pg_language l on l.oid = p.prolang
  where ${USER_SCHEMA} and pg_catalog.current_setting('track_functions') <> 'none'
  group by 1 having bool_and(l.lanispl)`;

const callsSoFar = (session: PostgresSession): Promise<(FunctionCalls & { readonly oid: string })[]> =>
  selectObjects(session, CALLS);

/** `random()` gives the same numbers in each run. No rollback undoes a seed, and others may get the connection next. */
async function runSeeded(session: PostgresSession, query: PostgresQuery, prefix = ''): Promise<TextResult> {
  const seed = (value: number): Promise<unknown> => session.query('select pg_catalog.setseed($1)', [String(value)]);
  await seed(0);
  try {
    return await undone(session, () => sendCase(session, query, { prefix, runs: true }));
  } finally {
    await seed(randomInt(SEEDS) / SEEDS).catch(() => session.stop());
  }
}

export async function runCase(
  session: PostgresSession,
  query: PostgresQuery,
  counted: boolean,
  options?: RunOptions,
): Promise<Evaluation> {
  const result = counted && options?.onlyCounts ? NO_ANSWER : await runSeeded(session, query);
  if (!counted) return result;
  const before = new Map((await callsSoFar(session)).map(({ oid, calls }) => [oid, calls]));
  const plan = parseExplain((await runSeeded(session, query, EXPLAIN_ANALYZE)).rows[0]?.[0] ?? '');
  const calls = (await callsSoFar(session))
    .map((one) => ({ ...one, calls: one.calls - (before.get(one.oid) ?? 0) }))
    .filter((one) => one.calls > 0);
  const watched = (await selectObjects<{ name: string }>(session, WATCHED)).map(({ name }) => name);
  return { ...result, counts: postgresCounts(plan, calls), watched };
}
