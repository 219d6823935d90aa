import type { Place, PostgresSession } from '../session.js';

/** Schemas that a hosted service makes before the first migration runs. */
const SUPABASE_SCHEMAS = new Set(['auth', 'storage', 'extensions', 'realtime', 'vault', 'supabase_functions']);

/** What migrations often use without creating its extension, because someone once did that by hand. */
const PROVIDERS: Readonly<Record<string, RegExp>> = {
  'uuid-ossp': /^uuid_generate_v/,
  pgcrypto: /^(?:crypt|digest|hmac|gen_salt|gen_random_bytes)$/,
  pg_trgm: /^gi(?:n|st)_trgm_ops$/,
  postgis: /^(?:geometry|geography)$/,
  vector: /^(?:vector|halfvec)$/,
  citext: /^citext$/,
  hstore: /^hstore$/,
  ltree: /^ltree$/,
};

const MISSING_OBJECT = /^(?:type|function|operator class) "?(?:\w+\.)?(\w+).* does not exist/;
const MISSING_SCHEMA = /^schema "(.*?)" does not exist|^relation "([^.]*)\..*" does not exist/;
const IN_A_FIRST_FILE = 'in a file that you list first under "schema" in the config';

function forExtensions(names: readonly string[], place: Place): string {
  if (place === 'server') return `the server lacks the extension ${names.join(', ')}: install it there`;
  if (place === 'cluster')
    return `the installed PostgreSQL lacks the extension ${names.join(', ')}: install its package`;
  const remedy = names.includes('vector')
    ? 'for pgvector, run "npm install --save-dev @electric-sql/pglite-pgvector"'
    : 'to plan on an installed PostgreSQL that has it, set "version" under "engine", or "url" and "scratch: true"';
  return `PGlite lacks the extension ${names.join(', ')}; ${remedy}`;
}

/** What to do about a statement of the schema that failed with this message, where we can tell. */
export async function adviceFor(
  session: PostgresSession,
  message: string,
  missingExtensions: readonly string[],
  place: Place,
): Promise<string | undefined> {
  const schema = MISSING_SCHEMA.exec(message)?.slice(1).join('');
  const isAbsent =
    schema !== undefined &&
    (await session.query('select from pg_namespace where nspname = $1', [schema])).rows.length === 0;
  if (isAbsent && SUPABASE_SCHEMAS.has(schema)) {
    return `Supabase makes this schema itself: create it, and what your migrations use of it, ${IN_A_FIRST_FILE}`;
  }
  const object = MISSING_OBJECT.exec(message)?.[1] ?? '';
  const provider = Object.keys(PROVIDERS).find((extension) => PROVIDERS[extension]?.test(object));
  if (provider !== undefined) {
    if (missingExtensions.includes(provider)) return forExtensions([provider], place);
    return `it comes with an extension: put CREATE EXTENSION "${provider}" ${IN_A_FIRST_FILE}`;
  }
  const lacking = missingExtensions.length > 0 && message.includes('does not exist');
  if (lacking) return forExtensions(missingExtensions, place);
  return isAbsent ? `if something other than these files makes it, create it ${IN_A_FIRST_FILE}` : undefined;
}
