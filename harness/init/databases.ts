import { join } from 'node:path';
import { skim } from './skim.js';

const POSTGRES = /postg|psycopg|asyncpg|pg8000|pgvector|\bpgx?\b|lib\/pq|pglite|neondatabase/i;
/** By what their drivers, images and adapters are called. */
const OTHERS: Readonly<Record<string, RegExp>> = {
  MySQL: /mysql|mariadb|trilogy|planetscale|singlestore/i,
  SQLite: /sqlite|libsql|turso/i,
  'SQL Server': /mssql|sqlserver/i,
  Oracle: /\boracle(?:db)?\b|ojdbc/i,
  MongoDB: /mongodb/i,
};

const MANIFESTS = `package.json go.mod Cargo.toml Gemfile requirements.txt pyproject.toml Pipfile pom.xml build.gradle
  build.gradle.kts deps.edn project.clj compose.yaml compose.yml docker-compose.yaml docker-compose.yml`.split(/\s+/);

/** The database that the text names, unless it also names PostgreSQL: many projects only test on another. */
export const otherDatabaseIn = (text = ''): string | undefined =>
  POSTGRES.test(text) ? undefined : Object.keys(OTHERS).find((name) => OTHERS[name]?.test(text));

/** The lists of a project's dependencies and services, as one text. */
export const manifestsIn = (folder: string): string => MANIFESTS.map((name) => skim(join(folder, name))).join('\n');

/** From what only one database's DDL says. */
export function databaseOfDdl(ddl: string): 'PostgreSQL' | 'MySQL' | 'SQLite' | 'Spark' | undefined {
  if (/^-- (?:PostgreSQL database dump|Dumped (?:by pg_dump|from database))|pg_catalog\.set_config/m.test(ddl))
    return 'PostgreSQL';
  if (/^-- (?:MySQL|MariaDB) dump/m.test(ddl)) return 'MySQL';
  const code = ddl.replace(/--.*/g, '');
  if (/\)\s*engine\s*=|\bauto_increment\b/i.test(code)) return 'MySQL';
  if (/\bkey\s+autoincrement\b|\bwithout\s+rowid\b|^pragma\s+foreign_keys/im.test(code)) return 'SQLite';
  if (/\busing\s+(?:parquet|delta|orc|iceberg)\b|\bpartitioned\s+by\s*\(/i.test(code)) return 'Spark';
  return undefined;
}
