import { majorVersion, selectObjects, shortName, USER_SCHEMA, type PostgresSession } from '../session.js';
import { failureOf } from './script-runner.js';

interface FilledTable {
  /** Both are SQL. */
  readonly name: string;
  readonly sampler: string;
  /** It, and all that share a partitioned table with it. None for a materialized view. */
  readonly family: readonly (readonly [schema: string, name: string])[];
}

/** An empty table is left out: the planner then assumes a small table, where after ANALYZE it would assume no rows. */
const FILLED_TABLES = `
  select format('%I.%I', n.nspname, c.relname) as name, format('%I.planlock_sampler_%s', n.nspname, c.oid) as sampler,
    array(select json_build_array(nspname, relname) from pg_class r join pg_namespace s on s.oid = r.relnamespace
          where r.relkind <> 'm' and r.oid = any (c.oid || array(select relid::oid from pg_partition_tree(pg_partition_root(c.oid))))) as family
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA}
    and (pg_relation_size(c.oid) > 0 or exists (select from pg_partition_tree(c.oid) where pg_relation_size(relid) > 0))
  order by c.oid`;

export const filledTables = (session: PostgresSession): Promise<FilledTable[]> => selectObjects(session, FILLED_TABLES);

/**
 * Makes ANALYZE read every row during `work`, since its sample is random. The sample is as large as the highest
 * statistics target asks for, so a throwaway statistics object enlarges it without lengthening any column's histogram.
 * `attempt` runs a statement that may fail: PostgreSQL 13 has no such objects.
 */
export async function withWholeSamples<T>(
  session: PostgresSession,
  attempt: (sql: string) => Promise<unknown>,
  work: (tables: readonly FilledTable[]) => Promise<T>,
): Promise<T> {
  const tables = await filledTables(session);
  for (const { name, sampler } of tables) {
    await attempt(`create statistics ${sampler} on (true) from ${name}`);
    await attempt(`alter statistics ${sampler} set statistics 10000`);
  }
  const result = await work(tables);
  for (const { sampler } of tables) await attempt(`drop statistics ${sampler}`);
  return result;
}

/** Gathers statistics for each table that has rows, but for the `skipped`. */
export async function analyzeTables(session: PostgresSession, skipped: ReadonlySet<string> = new Set()): Promise<void> {
  const only = (await majorVersion(session)) >= 18 ? 'only' : '';
  const analyze = async (tables: readonly FilledTable[]): Promise<void> => {
    for (const { name, family } of tables) {
      if (family.length > 0 && family.every((table) => skipped.has(shortName(...table)))) continue;
      await session.query(`vacuum analyze ${only} ${name}`);
    }
  };
  await withWholeSamples(session, (sql) => failureOf(session.query(sql)), analyze);
}
