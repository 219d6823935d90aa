import { at } from '../../../src/base/collections.js';
import type { RuleInfo } from '../../model/engine.js';
import { digestOf } from '../../suite/digest.js';
import type { Description } from '../common/input-digests.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession } from './session.js';
import { viewText } from './view-text.js';

export interface CatalogObject {
  readonly kind: 'table' | 'view' | 'function';
  readonly oid: string;
  readonly schema: string;
  readonly name: string;
  /** For a partition, the tables that it is part of, the nearest first. */
  readonly ancestors: readonly (readonly [schema: string, name: string])[] | null;
  /** How many rows a table had when it was last analyzed, if it ever was. */
  readonly rows: number | null;
  readonly indexed: boolean;
  /** A view, materialized or not. */
  readonly hasQuery: boolean;
}

export interface PostgresCatalog {
  readonly version: string;
  readonly rules: readonly RuleInfo[];
  readonly objects: readonly CatalogObject[];
  /** A digest of the settings that the planner reads, but for the rules. */
  readonly settings: string;
  /** Whether the connection may have calls of functions counted. */
  readonly countsCalls: boolean;
  /** What the planner charges for finding one row by an index. */
  readonly lookupCost: number;
}

const RULES = `
  select name, short_desc as description, case setting when 'on' then 'default' else 'opt-in' end as state
  from pg_settings where name ~ '^enable_' and vartype = 'bool' order by name collate "C"`;

/** A condition on `pg_settings`. */
export const PLANNER_SETTING = `((category ~ '^Query Tuning' and name !~ '^jit|[.]') or name in ('work_mem', 'hash_mem_multiplier'))`;

/** Only those that were set, so that a new version's new defaults count as that version's doing. */
const SETTINGS = `
  select name, setting from pg_settings
  where (${PLANNER_SETTING} or name in ('search_path', 'max_parallel_workers_per_gather'))
    and name !~ '^enable_' and setting <> boot_val
  order by name collate "C"`;

const OBJECTS = `
  select case c.relkind when 'v' then 'view' else 'table' end as kind, c.oid, n.nspname as schema, c.relname as name,
    (select json_agg(json_build_array(pn.nspname, p.relname) order by a.depth)
     from pg_partition_ancestors(c.oid) with ordinality a (oid, depth)
     join pg_class p on p.oid = a.oid join pg_namespace pn on pn.oid = p.relnamespace
     where c.relispartition and a.depth > 1) as ancestors,
    case when c.reltuples > 0 or (c.reltuples = 0 and current_setting('server_version_num')::int >= 140000)
      then c.reltuples::float8 end as rows,
    c.relhasindex as indexed, c.relkind in ('v', 'm') as "hasQuery"
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and ${USER_SCHEMA}
  union all
  select 'function', p.oid, n.nspname, p.proname, null, null, false, false
  from pg_proc p join pg_namespace n on n.oid = p.pronamespace
  where p.prokind in ('f', 'p') and ${USER_SCHEMA}`;

/** A lookup reads a page of the index and one of the table. */
const CONNECTION = `
  select coalesce((select rolsuper from pg_roles where rolname = session_user), false) as "countsCalls",
    2 * current_setting('random_page_cost')::float8 + 0.2 as "lookupCost"`;

const sorted = (item: string, from: string): string =>
  `array(select item from (select (${item})::text as item from ${from}) items order by item collate "C")`;

/** As `shortName` gives it, for an object in the schema `n`. */
const label = (kind: string, name: string): string =>
  `${kind} || ' ' || concat(nullif(n.nspname, 'public') || '.', ${name})`;

/** The others are planlock's, for the role that it plans as. */
const OWN_POLICY = `polrelid = c.oid and polname !~ '^planlock_'`;

/** No part's text holds its own name, so a renamed one keeps its digest. A key is listed as its index. */
const RELATION_PARTS = `
  select ${label(`case when c.relkind in ('v', 'm') then 'view' else 'table' end`, 'c.relname')} as label,
    concat_ws(' ', c.relkind, $2::text, pg_get_partkeydef(c.oid), pg_get_expr(c.relpartbound, c.oid),
      c.relrowsecurity, c.relforcerowsecurity) as text
  union all
  select ${label(`'column'`, `c.relname || '.' || attname`)},
    concat_ws(' ', format_type(atttypid, atttypmod), attnotnull, attcollation::regcollation, pg_get_expr(adbin, adrelid))
  from pg_attribute left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
  where attrelid = c.oid and attnum > 0 and not attisdropped and c.relkind <> 'v' and not c.relispartition
  union all
  select 'index ' || i.relname, concat_ws(' ', c.relname, indisunique, substring(pg_get_indexdef(indexrelid) from ' USING .*'))
  from pg_index join pg_class i on i.oid = indexrelid where indrelid = c.oid and indisvalid
  union all
  select 'constraint ' || conname, concat_ws(' ', c.relname, pg_get_constraintdef(oid))
  from pg_constraint where conrelid = c.oid and contype in ('c', 'f') and conislocal
  union all
  select 'policy ' || polname, concat_ws(' ', c.relname, polcmd, polpermissive, array_remove(polroles::regrole[], to_regrole('planlock_application')),
    pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
  from pg_policy where ${OWN_POLICY}
  union all
  select 'trigger ' || tgname, concat_ws(' ', c.relname, tgtype, tgattr, tgenabled, (select proname from pg_proc where oid = tgfoid))
  from pg_trigger where tgrelid = c.oid and not tgisinternal and tgparentid = 0
  union all
  select 'statistics ' || stxname, pg_get_statisticsobjdef(oid) from pg_statistic_ext where stxrelid = c.oid`;

/** NOT NULL is a constraint only from version 18 on. */
const CONSTRAINTS = `(
  select pg_get_constraintdef(oid) as definition from pg_constraint where conrelid = c.oid and contype <> 'n'
  union all select 'NOT NULL ' || quote_ident(attname) from pg_attribute where attrelid = c.oid and attnum > 0 and attnotnull) own`;

/** `$2` is a view's query. */
const RELATION = `
  select
    json_build_array(n.nspname, c.relname, c.relkind, $2::text, pg_get_expr(c.relpartbound, c.oid),
      array(select (attname, format_type(atttypid, atttypmod), attnotnull)::text from pg_attribute
            where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum),
      ${sorted('pg_get_indexdef(indexrelid)', 'pg_index where indrelid = c.oid and indisvalid')},
      ${sorted('definition', CONSTRAINTS)},
      ${sorted('pg_get_expr(polqual, polrelid)', `pg_policy where ${OWN_POLICY} and c.relrowsecurity`)},
      ${sorted('pg_get_statisticsobjdef(oid)', 'pg_statistic_ext where stxrelid = c.oid')})::text as definition,
    (select json_object_agg(label, text order by label collate "C") from (${RELATION_PARTS}) parts) as parts,
    case when c.relkind <> 'v' then md5(json_build_array(c.relname, greatest(c.reltuples, 0), c.relallvisible,
      pg_relation_size(c.oid),
      ${sorted(
        'attname, inherited, null_frac, avg_width, n_distinct, most_common_vals, most_common_freqs, histogram_bounds, correlation',
        'pg_stats where schemaname = n.nspname and tablename = c.relname',
      )})::text) end as data,
    concat(case c.relkind when 'v' then $2::text end,
      (select string_agg(concat_ws(' ', '', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid), ''), '')
       from pg_policy where polrelid = c.oid and c.relrowsecurity),
      (select string_agg(inhrelid::regclass::text, ' ') from pg_inherits where inhparent = c.oid)) as "madeOf"
  from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = $1`;

/** A function's overloads share one part. */
const FUNCTION = `
  select pg_get_functiondef(oid) as definition, coalesce(nullif(prosrc, ''), pg_get_functiondef(oid)) as "madeOf",
    (select json_build_object(${label(`'function'`, 'p.proname')}, ${sorted(
      'pg_get_functiondef(oid)',
      `pg_proc where (proname, pronamespace, prokind) = (p.proname, p.pronamespace, p.prokind)`,
    )}::text) from pg_namespace n where n.oid = p.pronamespace) as parts
  from pg_proc p where oid = $1`;

export async function serverVersion(session: PostgresSession): Promise<string> {
  const { rows } = await session.query(`select split_part(current_setting('server_version'), ' ', 1)`);
  return at(rows, 0)[0] ?? '';
}

export async function readCatalog(session: PostgresSession): Promise<PostgresCatalog> {
  return {
    version: await serverVersion(session),
    rules: await selectObjects<RuleInfo>(session, RULES),
    settings: digestOf(JSON.stringify((await session.query(SETTINGS)).rows)),
    objects: await selectObjects<CatalogObject>(session, OBJECTS),
    ...at(await selectObjects<Pick<PostgresCatalog, 'countsCalls' | 'lookupCost'>>(session, CONNECTION), 0),
  };
}

/** A table's statistics stand for its data, since they are all that the planner sees of it. */
export async function describeObject(
  session: PostgresSession,
  { kind, oid, hasQuery }: CatalogObject,
): Promise<Description> {
  const printed = hasQuery ? (await session.query('select pg_get_viewdef($1::oid)', [oid])).rows[0]?.[0] : null;
  const [sql, parameters] =
    kind === 'function' ? [FUNCTION, [oid]] : [RELATION, [oid, printed ? viewText(printed) : null]];
  const [description] = await selectObjects<Description>(session, sql, parameters);
  return description ?? { definition: '' };
}

export const tablesIn = ({ objects }: PostgresCatalog): string[] =>
  objects.filter(({ kind }) => kind === 'table').map(({ schema, name }) => shortName(schema, name));

export function ancestorsByTable({ objects }: PostgresCatalog): ReadonlyMap<string, readonly string[]> {
  return new Map(
    objects.flatMap(({ schema, name, ancestors }) =>
      ancestors ? [[shortName(schema, name), ancestors.map((ancestor) => shortName(...ancestor))] as const] : [],
    ),
  );
}

/** Of the tables that have rows, as far as the planner knows. */
export function sizesByTable({ objects }: PostgresCatalog): ReadonlyMap<string, number> {
  return new Map(
    objects.flatMap(({ schema, name, rows }) => (rows ? [[shortName(schema, name), Math.round(rows)]] : [])),
  );
}
