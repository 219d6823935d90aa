// For each key that it deletes or changes, PostgreSQL looks up the rows that refer to it. A trigger does that, so no
// EXPLAIN shows it. The lookups here follow src/backend/utils/adt/ri_triggers.c.
import { selectObjects, type PostgresSession, type Settings } from '../session.js';

export interface ForeignKey {
  readonly name: string;
  /** The table or partition whose rows set the lookup off, and its columns in the key. */
  readonly target: string;
  readonly targetColumns: readonly string[];
  readonly on: 'Delete' | 'Update';
  readonly action: 'cascade' | 'set null' | 'set default' | 'restrict' | 'no action';
  /** The table that refers, its columns in the key, and its indexes that hold one of them. */
  readonly table: string;
  readonly columns: readonly string[];
  readonly indexes: readonly string[];
  readonly lookup: string;
}

/** As `shortName` gives it, for the `pg_class` row of this alias. */
export const shortNameOf = (table: string): string =>
  `concat((select nullif(nspname, 'public') || '.' from pg_namespace where oid = ${table}.relnamespace), ${table}.relname)`;

/** The type's name whatever the search path. */
export const typeNamed = (oid: string): string =>
  `(select format('%s.%I', typnamespace::regnamespace, typname) from pg_type where oid = ${oid})`;

const columnNames = (table: string, numbers: string): string =>
  `array(select attname from pg_attribute where attrelid = ${table} and attnum = any (${numbers}))`;

const castTo = (wanted: string, type: string): string =>
  `case when ${wanted} <> ${type} then '::' || ${typeNamed(wanted)} end`;

/**
 * Each side is cast to what the key's own operator takes, which is overlap for a PERIOD. The column goes first where the
 * operator has a commutator. The referenced column's collation counts only if it is nondeterministic.
 */
const CONDITIONS = `
  select string_agg(format(case o.oprcom when 0 then '%4$s operator(%2$s.%3$s) %1$s' else '%s operator(%s.%s) %s' end,
      concat(quote_ident(own.attname), ${castTo('o.oprright', 'own.atttypid')}),
      used.oprnamespace::regnamespace, used.oprname,
      concat('$', place, '::', ${typeNamed('other.atttypid')}, ${castTo('o.oprleft', 'other.atttypid')},
        (select format(' collate %s.%I', collnamespace::regnamespace, collname) from pg_collation
         where oid = other.attcollation and oid <> own.attcollation and not collisdeterministic))),
    ' and ' order by place)
  from unnest(k.conkey, k.confkey, k.conpfeqop) with ordinality as pair (own, other, operator, place)
  join pg_attribute own on (own.attrelid, own.attnum) = (k.conrelid, pair.own)
  join pg_attribute other on (other.attrelid, other.attnum) = (k.confrelid, pair.other)
  join pg_operator o on o.oid = pair.operator
  join pg_operator used on used.oid = coalesce(nullif(o.oprcom, 0), o.oid)`;

/** A key to a partitioned table has a copy, under another name, for each partition. */
const DECLARED_NAME = `
  with recursive line as (
    select k.conname, k.conparentid
    union all select up.conname, up.conparentid from pg_constraint up join line on up.oid = line.conparentid)
  select conname from line where conparentid = 0`;

/** It goes by the triggers, which a key that is NOT ENFORCED lacks. */
const KEYS = `
  select case k.conparentid when 0 then k.conname else (${DECLARED_NAME}) end as name,
    ${shortNameOf('target')} as target, ${columnNames('k.confrelid', 'k.confkey')} as "targetColumns",
    case when t.tgtype & 8 <> 0 then 'Delete' else 'Update' end as "on",
    case (case when t.tgtype & 8 <> 0 then k.confdeltype else k.confupdtype end) when 'c' then 'cascade'
      when 'n' then 'set null' when 'd' then 'set default' when 'r' then 'restrict' else 'no action' end as action,
    ${shortNameOf('c')} as table, ${columnNames('k.conrelid', 'k.conkey')} as columns,
    array(select i.relname from pg_index join pg_class i on i.oid = indexrelid
          where indrelid = c.oid and indisvalid and indkey::int2[] && k.conkey order by 1) as indexes,
    format('select from %s%s.%I where %s', case c.relkind when 'p' then '' else 'only ' end,
      c.relnamespace::regnamespace, c.relname, (${CONDITIONS})) as lookup
  from pg_trigger t join pg_constraint k on k.oid = t.tgconstraint
  join pg_class c on c.oid = k.conrelid join pg_class target on target.oid = t.tgrelid
  where k.contype = 'f' and t.tgenabled in ('O', 'A') and t.tgfoid::regproc::text ~ 'RI_FKey_.*_(del|upd)'
  order by (select nspname from pg_namespace where oid = c.relnamespace), c.relname, name`;

/**
 * The trigger is bound neither by the case's role nor by policies: where these would apply, planning now fails. It
 * locks the rows that it finds, so it reads the table.
 */
export const AS_THE_TRIGGER: Settings = { role: 'none', row_security: false, enable_indexonlyscan: false };

export const readForeignKeys = (session: PostgresSession): Promise<ForeignKey[]> => selectObjects(session, KEYS);
