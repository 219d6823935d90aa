import { createHash } from 'node:crypto';
import type { Node } from 'libpg-query';
import { namesIn } from '../../src/sql/postgres/grammar.js';
import { columnsUnder, nodesUnder, objectsUnder, type NodeOf } from './parse-tree.js';

const SYSTEM_SCHEMA = /^(?:pg_|information_schema$)/;
/** By their stems, as an application may have a table such as `pg_search_documents`. */
const CATALOG = new RegExp(
  `^pg_(?:${`aggregate am attr auth available backend cast class collation config constraint conversion cursors database db_role
  default_acl depend description enum event_trigger extension file_settings foreign group hba ident index inherits init_privs
  language largeobject locks matviews namespace op parameter_acl partitioned polic prepared proc publication range replication
  rewrite roles rules seclabel sequence settings sh stat subscription table timezone transform trigger ts_ type user views
  wait`.replace(/\s+/g, '|')})`,
);
/** Where migration tools keep their own state. */
const BOOKKEEPING =
  /^(?:_prisma_migrations|__drizzle_migrations|schema_migrations|ar_internal_metadata|django_migrations|alembic_version|knex_migrations(?:_lock)?|SequelizeMeta|goose_db_version|flyway_schema_history|pgmigrations)$/;
const BUILT_IN_FUNCTION = /^(?:pg_|_pg_|json|generate_s|unnest$|regexp_|string_to_|current_|version$|aclexplode$)/;

const NAMED_COLUMNS = 3;
const LONGEST_PART = 48;
const DIGEST_LENGTH = 8;

/** The application's own tables and table functions that a statement names, the main one first. */
export function sourcesOf(statement: Node): string[] {
  const ctes = new Set(nodesUnder('CommonTableExpr', statement).map(({ ctename }) => ctename));
  const locked = new Set(objectsUnder(nodesUnder('LockingClause', statement)));
  const mainClauses: unknown[] = Object.values(statement).flatMap(
    (body: { relation?: unknown; fromClause?: unknown }) => [body.relation, body.fromClause],
  );
  const tables = objectsUnder([mainClauses, statement])
    .filter((node): node is NodeOf<'RangeVar'> => 'relname' in node && !locked.has(node))
    .filter(
      ({ schemaname, relname = '' }) =>
        !CATALOG.test(relname) && (schemaname ? !SYSTEM_SCHEMA.test(schemaname) : !ctes.has(relname)),
    )
    .map(({ relname = '' }) => relname);
  const functions = nodesUnder(
    'FuncCall',
    nodesUnder('RangeFunction', statement).map(({ functions }) => functions),
  )
    .map(({ funcname }) => namesIn(funcname))
    .filter((name) => name.every((part) => !BUILT_IN_FUNCTION.test(part) && !SYSTEM_SCHEMA.test(part)))
    .map((name) => name.at(-1) ?? '');
  return [...tables, ...functions].filter((name) => !BOOKKEEPING.test(name));
}

/** Safe as the name of a file or folder anywhere, and never one that planlock passes over. */
function slug(text: string): string {
  const words = text
    .normalize('NFC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_')
    .toLowerCase()
    .match(/[\p{L}\d_]+/gu) ?? ['table'];
  return [...words.join('-')]
    .slice(0, LONGEST_PART)
    .join('')
    .replace(/^(?:con|prn|aux|nul|com\d|lpt\d|node_modules)$/, '$&_');
}

export function lookupColumnsOf(statement: Node): string[] {
  const [body] = Object.values(statement) as [{ whereClause?: Node }];
  return [...new Set(columnsUnder(body.whereClause))];
}

/** Such as `orders/select-by-customer_id-3fa9c1d2`. It depends on the shape alone. */
export function idOf(statement: Node, table: string, shapeKey: string): string {
  const [kind = ''] = Object.keys(statement);
  const lookup = lookupColumnsOf(statement).slice(0, NAMED_COLUMNS);
  const words = [kind.replace(/Stmt$/, ''), ...(lookup.length > 0 ? ['by', ...lookup] : [])];
  const digest = createHash('sha256').update(shapeKey).digest('hex').slice(0, DIGEST_LENGTH);
  return `${slug(table)}/${slug(words.join(' '))}-${digest}`;
}
