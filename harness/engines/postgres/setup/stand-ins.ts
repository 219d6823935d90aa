import { quoteName } from '../../common/quote.js';
import { selectObjects, USER_SCHEMA, type PostgresSession } from '../session.js';

const MARK = 'A stand-in that planlock made for a schema, and drops when no database uses it';

const MISSING_ROLE = /^role "(.*)" does not exist/s;
const MISSING_COLLATION = /^collation "(?:pg_catalog\.)?([\w@.-]+)" for encoding "UTF8" does not exist/;
/** As ICU and the C library name theirs: `de-DE-x-icu`, `de_DE.utf8`. */
const LOCALE_NAME = /^([a-z]{2,3}(?:-\w+)*)-x-icu$|^([a-z]{2,3}_[A-Z]{2})\b/;

export function standInRole(role: string, onServer: boolean): string[] {
  // Where the server is ours, it may do anything while the schema loads, since the schema may switch to it.
  const powers = onServer ? 'nologin role session_user' : 'superuser';
  return [`create role ${quoteName(role)} ${powers}`, `comment on role ${quoteName(role)} is '${MARK}'`];
}

/** Statements that make what the schema takes for granted, if that is what the message misses. */
export function standInFor(message: string, onServer: boolean): string[] | undefined {
  const role = MISSING_ROLE.exec(message)?.[1];
  if (role !== undefined) return standInRole(role, onServer);
  const collation = MISSING_COLLATION.exec(message)?.[1] ?? '';
  const locale = LOCALE_NAME.exec(collation)?.slice(1).join('').replace('_', '-');
  if (!locale || onServer) return undefined;
  return [`create collation pg_catalog.${quoteName(collation)} (provider = icu, locale = '${locale}')`];
}

/** Quoted for SQL. */
export async function standInRoles(session: PostgresSession): Promise<string[]> {
  const sql = `select rolname as name from pg_roles where shobj_description(oid, 'pg_authid') = $1`;
  return (await selectObjects<{ name: string }>(session, sql, [MARK])).map(({ name }) => quoteName(name));
}

/** Grants that were made outside the schema are unknown, so a stand-in may use everything, under row-level security. */
export async function privilegesOfStandIns(session: PostgresSession, onServer: boolean): Promise<string[]> {
  const roles = await standInRoles(session);
  if (roles.length === 0) return [];
  const schemas = await selectObjects<{ name: string }>(
    session,
    `select nspname as name from pg_namespace n where ${USER_SCHEMA}`,
  );
  const objects = ['schema', 'all tables in schema', 'all sequences in schema', 'all routines in schema'];
  return [
    ...(onServer ? [] : roles.map((role) => `alter role ${role} nosuperuser`)),
    ...schemas.flatMap(({ name }) =>
      objects.map((kind) => `grant all on ${kind} ${quoteName(name)} to ${roles.join(', ')}`),
    ),
  ];
}
