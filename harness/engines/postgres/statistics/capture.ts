import { redacting, redactorFor } from '../../common/secrets.js';
import { defaultCollation } from '../collation.js';
import { PLANNER_SETTING, serverVersion } from '../postgres-catalog.js';
import { readOnly, timeoutSetting } from '../read-only.js';
import { superviseServer } from '../server.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from '../session.js';
import {
  COLUMN_FIGURES,
  EXTENDED_FIGURES,
  STATISTICS_HEADER,
  type RelationStatistics,
  type Statistics,
} from './statistics-file.js';

const TIMEOUT = 600;

const SETTINGS = `select name, setting from pg_settings where ${PLANNER_SETTING} order by name collate "C"`;

/** The figures that say nothing of any one row. */
const SUMMARIES = ['null_frac', 'avg_width', 'n_distinct', 'correlation', 'elem_count_histogram', 'dependencies'];

/** The values of such a column are part of the schema. A condition on `pg_stats s` and `pg_class c`. */
const HOLDS_LABELS = `exists (
  select from pg_attribute a join pg_type t on t.oid = a.atttypid
  where a.attrelid = c.oid and a.attname = s.attname and (t.typtype = 'e' or t.typname = 'bool'))`;

/** Which figures a view has depends on the server's version. */
async function figuresOf(session: PostgresSession, view: string, wanted: readonly string[]): Promise<string> {
  const { columns } = await session.query(`select * from ${view} limit 0`);
  const pairs = wanted.filter((figure) => columns.includes(figure)).map((figure) => `'${figure}', s.${figure}::text`);
  return `json_strip_nulls(json_build_object(${pairs.join(', ')}))`;
}

async function captureRelations(session: PostgresSession, samples: boolean): Promise<RelationStatistics[]> {
  const all = await figuresOf(session, 'pg_stats', Object.keys(COLUMN_FIGURES));
  const summaries = await figuresOf(session, 'pg_stats', [...SUMMARIES, 'most_common_freqs']);
  const columnFigures = samples ? all : `case when ${HOLDS_LABELS} then ${all} else ${summaries} end`;
  const extendedFigures = await figuresOf(session, 'pg_stats_ext', samples ? Object.keys(EXTENDED_FIGURES) : SUMMARIES);
  const relations = await selectObjects<RelationStatistics>(
    session,
    `select n.nspname as schema, c.relname as name, case c.relkind when 'i' then 'index' else 'table' end as kind,
       coalesce(pg_relation_size(c.oid), 0) / current_setting('block_size')::integer as pages,
       array(select concat(nullif(s.nspname, 'public') || '.', p.relname) from pg_partition_ancestors(c.oid) a
             join pg_class p on p.oid = a.relid and p.relkind = 'p' and p.oid <> c.oid
             join pg_namespace s on s.oid = p.relnamespace order by 1) as "partOf",
       c.relpages, c.reltuples, c.relallvisible,
       array(select json_build_object('name', s.attname, 'inherited', s.inherited, 'figures', ${columnFigures})
             from pg_stats s where s.schemaname = n.nspname and s.tablename = c.relname
             order by s.attname, s.inherited) as columns,
       array(select json_build_object('schema', s.statistics_schemaname, 'name', s.statistics_name,
               'inherited', coalesce(to_jsonb(s) -> 'inherited', 'false'),
               'columns', (select coalesce(json_object_agg(attnum, attname), '{}') from pg_attribute
                           where attrelid = c.oid and attname = any (s.attnames)),
               'figures', ${extendedFigures})
             from pg_stats_ext s where s.schemaname = n.nspname and s.tablename = c.relname
             order by s.statistics_name, to_jsonb(s) -> 'inherited') as extended
     from pg_class c join pg_namespace n on n.oid = c.relnamespace
     where c.relkind in ('r', 'p', 'm', 'f', 'i') and ${USER_SCHEMA}
     order by n.nspname, c.relname`,
  );
  return relations.map(({ partOf, ...relation }) => (partOf?.length ? { ...relation, partOf } : relation));
}

export async function capture(session: PostgresSession, samples: boolean): Promise<Statistics> {
  const settings = await selectObjects<{ name: string; setting: string }>(session, SETTINGS);
  return {
    ...STATISTICS_HEADER,
    server: await serverVersion(session),
    captured: new Date().toISOString(),
    collation: await defaultCollation(session),
    settings: Object.fromEntries(settings.map(({ name, setting }) => [name, setting])),
    relations: await captureRelations(session, samples),
  };
}

/** Reads what a server's planner knows of its tables. It reads no table, and changes nothing. */
export function captureStatistics(url: string, { samples = false } = {}): Promise<Statistics> {
  return redacting(redactorFor(url), async () => {
    const server = superviseServer(url, TIMEOUT);
    try {
      return await server.use((session) => readOnly(session, timeoutSetting(TIMEOUT), () => capture(session, samples)));
    } finally {
      await server.close();
    }
  });
}
