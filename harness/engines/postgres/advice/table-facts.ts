import { groupBy } from '../../../../src/base/collections.js';
import type { ExistingIndex, TableFacts } from '../../../model/advisor.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession } from '../session.js';

export interface AdvisedTable extends TableFacts {
  readonly schema: string;
  readonly name: string;
  /** Both as SQL. The first is empty for `public`, and else ends in a dot. */
  readonly qualifier: string;
  readonly quoted: string;
  readonly isPartitioned: boolean;
  /** Of each column, by its name as SQL. */
  readonly types: Readonly<Record<string, string>>;
}

export interface AdvisedSchema {
  readonly tables: ReadonlyMap<string, AdvisedTable>;
  /** No new index may have one of these. */
  readonly names: ReadonlySet<string>;
  /** As SQL, if pg_trgm is installed. */
  readonly trigramClass?: string;
}

const TABLES = `
  select n.nspname as schema, c.relname as name, concat(quote_ident(nullif(n.nspname, 'public')) || '.') as qualifier,
    quote_ident(c.relname) as quoted, c.relkind = 'p' as "isPartitioned", c.relrowsecurity as "hasPolicies",
    array(select quote_ident(attname) from pg_partitioned_table, unnest(partattrs::int2[]) with ordinality k (number, place)
      join pg_attribute on (attrelid, attnum) = (c.oid, k.number) where partrelid = c.oid order by place) as "partitionedBy",
    (select coalesce(json_object_agg(quote_ident(attname), format_type(atttypid, null)), '{}') from pg_attribute
     where attrelid = c.oid and attnum > 0 and not attisdropped) as types
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'm') and not c.relispartition and ${USER_SCHEMA} order by c.oid`;

/** The bits of `indoption` say DESC and NULLS FIRST. */
const KEY = `concat_ws(' ', pg_get_indexdef(i.indexrelid, place, false),
  (select 'COLLATE ' || i.indcollation[place - 1]::regcollation from pg_attribute
   where (attrelid, attnum) = (i.indrelid, i.indkey[place - 1]) and i.indcollation[place - 1] not in (0, attcollation)),
  (select opcname from pg_opclass where oid = i.indclass[place - 1] and not opcdefault),
  (array[null, 'DESC NULLS LAST', 'NULLS FIRST', 'DESC'])[(i.indoption[place - 1] & 3) + 1])`;

const INDEXES = `
  select n.nspname as schema, t.relname as table, quote_ident(c.relname) as name, m.amname as method,
    array(select ${KEY} from generate_series(1, i.indnkeyatts) place order by place) as keys,
    array(select pg_get_indexdef(i.indexrelid, place, false) from generate_series(i.indnkeyatts + 1, i.indnatts) place) as included,
    pg_get_expr(i.indpred, i.indrelid) as predicate,
    i.indisunique or i.indisexclusion or i.indisreplident as enforces,
    exists (select from pg_constraint where conrelid = t.oid and contype = 'f' and i.indkey[0] = any (conkey)) as "servesForeignKey",
    array(select relname from pg_class where oid = c.oid
      union select relname from pg_partition_tree(c.oid) join pg_class on oid = relid) as "shownAs"
  from pg_index i join pg_class c on c.oid = i.indexrelid join pg_class t on t.oid = i.indrelid
  join pg_namespace n on n.oid = c.relnamespace join pg_am m on m.oid = c.relam
  where i.indisvalid and not t.relispartition and ${USER_SCHEMA} order by c.oid`;

const TRIGRAMS = `
  select concat(case when not pg_opclass_is_visible(oid) then opcnamespace::regnamespace || '.' end, opcname)
  from pg_opclass where opcname = 'gin_trgm_ops'`;

const NAMES = `select relname from pg_class c join pg_namespace n on n.oid = c.relnamespace where ${USER_SCHEMA}`;

type IndexRow = Omit<ExistingIndex, 'predicate'> & { readonly schema: string; readonly predicate: string | null };

export async function readAdvisedSchema(session: PostgresSession): Promise<AdvisedSchema> {
  const rows = await selectObjects<IndexRow>(session, INDEXES);
  const indexes = groupBy(
    rows.map(({ schema, table, predicate, ...index }) => ({
      ...index,
      table: shortName(schema, table),
      predicate: predicate ?? undefined,
    })),
    ({ table }) => table,
  );
  const tables = (await selectObjects<Omit<AdvisedTable, 'indexes'>>(session, TABLES)).map((table) => {
    const name = shortName(table.schema, table.name);
    return [name, { ...table, indexes: indexes.get(name) ?? [] }] as const;
  });
  return {
    tables: new Map(tables),
    names: new Set((await session.query(NAMES)).rows.map(([name]) => name ?? '')),
    trigramClass: (await session.query(TRIGRAMS)).rows[0]?.[0] ?? undefined,
  };
}
