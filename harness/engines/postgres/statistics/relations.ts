import { quoteName } from '../../common/quote.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from '../session.js';

/** A table or index of the database into which statistics go. */
export interface Relation {
  readonly oid: string;
  readonly schema: string;
  readonly name: string;
  /** For an index, its table's name. Else its own. */
  readonly table: string;
  readonly method: string | null;
  readonly file: string | null;
  readonly columns: Readonly<Record<string, number>>;
  /** Of a domain, its base type. */
  readonly types: Readonly<Record<string, string>>;
}

const RELATIONS = `
  select c.oid, n.nspname as schema, c.relname as name, coalesce(t.relname, c.relname) as table,
    (select amname from pg_am where oid = c.relam) as method, pg_relation_filepath(c.oid) as file,
    (select coalesce(json_object_agg(attname, attnum), '{}') from pg_attribute
     where attrelid = c.oid and attnum > 0 and not attisdropped) as columns,
    (select coalesce(json_object_agg(attname, coalesce(nullif(typbasetype, 0), atttypid)::regtype), '{}')
     from pg_attribute join pg_type on pg_type.oid = atttypid where attrelid = c.oid and attnum > 0) as types
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  left join pg_index i on i.indexrelid = c.oid left join pg_class t on t.oid = i.indrelid
  where c.relkind in ('r', 'p', 'm', 'f', 'i') and ${USER_SCHEMA}`;

export const allRelations = (session: PostgresSession): Promise<Relation[]> => selectObjects(session, RELATIONS);

export const relationsNamed = (session: PostgresSession, schema: string, name: string): Promise<Relation[]> =>
  selectObjects(session, `${RELATIONS} and (n.nspname, c.relname) = ($1, $2)`, [schema, name]);

/** As SQL. For an index, its table. */
export const tableOf = ({ schema, table }: Relation): string => `${quoteName(schema)}.${quoteName(table)}`;
