import type { PostgresSession } from './session.js';

/** Under these alone, an ordinary index can serve `LIKE 'a%'`. */
const PLAIN = /^(?:C|POSIX)$/;
/** These sort by code point too, but the planner does not know it. */
const BY_CODE_POINT = /^(?:C|POSIX)\./;

/** PGlite has ICU's rules that are common to all languages, and its C library sorts every locale by code point. */
export function initdbFlags(collation: string): string[] {
  if (PLAIN.test(collation)) return [];
  return BY_CODE_POINT.test(collation) ? ['--lc-collate=en_US.UTF-8'] : ['--locale-provider=icu', '--icu-locale=und'];
}

const spelling = (locale: string): string => locale.toLowerCase().replace('utf-8', 'utf8');

/**
 * For an installed server, on a machine whose C library has these `locales`. ICU sorts alike on every machine.
 * Without it, a locale that is lacking gives way to one that plans alike.
 */
export function installedInitdbFlags(collation: string, withIcu: boolean, locales: readonly string[]): string[] {
  const installed = (name: string): string | undefined => locales.find((one) => spelling(one) === spelling(name));
  const unicode = installed('C.UTF-8') ?? installed('en_US.UTF-8') ?? 'C.UTF-8';
  const base = ['--locale=C', `--lc-ctype=${unicode}`];
  if (PLAIN.test(collation)) return base;
  if (BY_CODE_POINT.test(collation)) return [...base, `--lc-collate=${unicode}`];
  const language = collation.replace(/[.@].*|-x-icu$/, '');
  if (withIcu) return [...base, '--locale-provider=icu', `--icu-locale=${language.replace('_', '-')}`];
  return [...base, `--lc-collate=${installed(`${language.replace('-', '_')}.UTF-8`) ?? unicode}`];
}

/** For CREATE DATABASE. A name such as `en-US` is ICU's, which a database can use from PostgreSQL 15 on. */
export function collationClause(collation: string, version: number): string {
  if (PLAIN.test(collation) || /[_.]/.test(collation)) {
    return `${version >= 15 ? 'locale_provider libc ' : ''}lc_collate '${collation}'`;
  }
  return version >= 15
    ? `locale_provider icu icu_locale '${collation}'`
    : `lc_collate '${collation.replace('-', '_')}.UTF-8'`;
}

/** The column that names ICU's locale has changed its own name. The built-in provider sorts as C does. */
const DEFAULT_COLLATION = `
  select case d ->> 'datlocprovider' when 'b' then 'C' when 'i' then coalesce(d ->> 'datlocale', d ->> 'daticulocale')
    else d ->> 'datcollate' end
  from pg_database, to_jsonb(pg_database) d where datname = current_database()`;

export const defaultCollation = async (session: PostgresSession): Promise<string | undefined> =>
  (await session.query(DEFAULT_COLLATION)).rows[0]?.[0] ?? undefined;
