// The loop of docs/applications.md on Drizzle: a first capture, a harmless pull request, and one that loses an index.
import { strict as assert } from 'node:assert';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import manifest from '../package.json' with { type: 'json' };
import { codeBlocksOf } from './code-blocks.js';
import { commitAll, QUIET_NPM, read, runWorkflow } from './smoke-github.js';

const DATABASE = `planlock_smoke_${process.pid}`;
const PACKAGES = ['pg', `drizzle-orm@${manifest.devDependencies['drizzle-orm']}`, 'drizzle-kit@0.31'];
const INDEX = `index('orders_reference').on(table.reference)`;

const FILES = {
  'package.json': JSON.stringify({ name: 'shop', private: true, type: 'module', scripts: { test: 'node test.js' } }),
  '.gitignore': 'node_modules\n',
  'compose.yaml': 'services:\n  db:\n    image: postgres:15\n',
  'drizzle.config.js': `export default {
    dialect: 'postgresql', schema: './schema.js', out: './drizzle', dbCredentials: { url: process.env.DATABASE_URL },
  };`,
  'schema.js': `import { index, integer, pgTable, serial, text } from 'drizzle-orm/pg-core';
  export const orders = pgTable(
    'orders',
    { id: serial().primaryKey(), reference: text().notNull(), total: integer() },
    (table) => [${INDEX}],
  );`,
  'test.js': `import { eq } from 'drizzle-orm';
  import { drizzle } from 'drizzle-orm/node-postgres';
  import { orders } from './schema.js';
  const db = drizzle(process.env.DATABASE_URL);
  await db.insert(orders).values({ reference: 'A-1', total: 5 });
  await db.select().from(orders).where(eq(orders.reference, 'A-1'));
  await db.$client.end();`,
};

/** Gives the variables by which programs find it. */
async function emptyDatabase(server: string): Promise<Record<string, string> & { DATABASE_URL: string }> {
  await execa`psql ${server} -c ${`drop database if exists ${DATABASE}`} -c ${`create database ${DATABASE}`}`;
  const url = new URL(server);
  url.pathname = DATABASE;
  const { href, hostname, port, username, password } = url;
  const login = { PGUSER: username, PGPASSWORD: decodeURIComponent(password) };
  return { DATABASE_URL: href, PGHOST: hostname, PGPORT: port, PGDATABASE: DATABASE, ...login };
}

function expectTheDocsToShow(output: string): void {
  const blocks = codeBlocksOf(join(import.meta.dirname, '../docs/applications.md'));
  const lines = blocks.flatMap(({ language, text }) => (language === 'console' ? text.split('\n') : []));
  const missing = lines.filter((line) => !line.startsWith('$ ') && !output.includes(line));
  assert.deepEqual(missing, [], `docs/applications.md shows lines that are not in:\n${output}`);
}

async function goRound(repository: string, tarball: string, server: string): Promise<void> {
  const env = await emptyDatabase(server);
  const run = execa({ cwd: repository, env: { ...QUIET_NPM, ...env } });
  const edit = (file: string, from: string, to: string): void =>
    writeFileSync(join(repository, file), read(repository, file).replace(from, to));
  const printed: string[] = [];
  const planlock = async (...args: string[]): Promise<void> => {
    printed.push((await run`node_modules/.bin/planlock ${args}`).stdout);
  };

  await run`git init --quiet`;
  await run`npm install ./${basename(tarball)} ${PACKAGES}`;
  await run`npx --no-install drizzle-kit generate --name tables`;
  await run`npx --no-install drizzle-kit migrate`;
  await run`psql -c ${'create extension pg_stat_statements'}`;
  await planlock('init');
  await planlock('capture', '--url', env.DATABASE_URL, '--', 'npm', 'test');
  await planlock('update');
  await commitAll(repository);

  edit('schema.js', 'total: integer()', 'total: integer(), note: text()');
  await run`npx --no-install drizzle-kit generate --name note`;
  await commitAll(repository);
  const harmless = await runWorkflow(repository, `${repository}-1`, {
    env: await emptyDatabase(server),
    isMerge: true,
  });
  assert.equal(harmless.exitCode, 0, harmless.output);
  assert.match(harmless.output, /0 new, 2 edited/);
  await run`git merge --ff-only planlock/goldens`;
  await planlock('check', '--fail-on', 'cosmetic');

  edit('schema.js', INDEX, '');
  await run`npx --no-install drizzle-kit generate --name tidy`;
  await commitAll(repository);
  const harmful = await runWorkflow(repository, `${repository}-2`, { env: await emptyDatabase(server) });
  assert.equal(harmful.exitCode, 1, harmful.output);
  assert.match(harmful.summary, /0002_tidy\.sql/);
  assert.match(harmful.summary, /CREATE INDEX CONCURRENTLY \S+ ON \S*orders \(reference\)/);
  const { stdout } = await run({ reject: false })`node_modules/.bin/planlock check`;
  expectTheDocsToShow([...printed, harmless.output, stdout].join('\n'));
}

/** `server` is the url of a throwaway PostgreSQL that has pg_stat_statements loaded. */
export async function useAnOrm(tarball: string, scratch: string, server: string): Promise<void> {
  const repository = join(scratch, 'on-drizzle');
  mkdirSync(repository);
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(repository, file), text);
  copyFileSync(tarball, join(repository, basename(tarball)));
  try {
    await goRound(repository, tarball, server);
  } finally {
    await execa`psql ${server} -c ${`drop database if exists ${DATABASE}`}`;
  }
}
