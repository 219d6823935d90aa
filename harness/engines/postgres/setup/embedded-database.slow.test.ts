import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { failureText, openSuite, sharedSuite } from '../../testing/open-suite.js';
import { EmbeddedPostgres } from '../embedded.js';
import { applySchema, type SchemaOptions } from './apply-schema.js';

describe('a schema', () => {
  let pg: EmbeddedPostgres;
  beforeAll(() => (pg = new EmbeddedPostgres()).boot());
  afterAll(() => pg.stop());

  async function apply(texts: string[], isMigration = true, options?: SchemaOptions): Promise<void> {
    await pg.query('rollback');
    const files = texts.map((text, index) => ({ path: `${index + 1}.sql`, text, isMigration }));
    await applySchema(pg, files, options);
  }
  const value = async (sql: string): Promise<unknown> => (await pg.query(sql)).rows[0]?.[0];
  const schemaOf = (table: string): Promise<unknown> =>
    value(`select relnamespace::regnamespace from pg_class where relname = '${table}'`);

  it.each([
    ['a lock', 'create table a1 (); lock table a1; alter table a1 add done int', 'a1'],
    [
      'a table that ends at commit',
      'create temp table t on commit drop as select 1 done; create table a2 as table t',
      'a2',
    ],
    [
      'a deferred key',
      `create table a3 (id int primary key, up int references a3 initially deferred);
       insert into a3 values (1, 2); insert into a3 values (2, null); alter table a3 add done int`,
      'a3',
    ],
    [
      'a concurrent index',
      'create table a4 (done int); create index concurrently on a4 (done); vacuum a4; lock a4',
      'a4',
    ],
    [
      'a new enum value',
      "create type mood as enum ('ok'); commit; lock pg_am; alter type mood add value 'fine'; create table a5 (done mood default 'fine')",
      'a5',
    ],
    ['a block that commits', 'do $$ begin create table a6 (done int); commit; end $$', 'a6'],
    ['its own rollback', 'create table a7 (done int); begin; drop table a7; rollback', 'a7'],
    ['its own savepoint', 'create table a8 (done int); savepoint s; drop table a8; rollback to s; release s', 'a8'],
    ['a grant that fails', 'create table a9 (); grant select on nothing to public; alter table a9 add done int', 'a9'],
  ])('loads a migration with %s', async (_, text, table) => {
    await apply([text]);
    expect(await value(`select count(done) from ${table}`)).toMatch(/^\d$/);
  });

  it('begins a transaction in another file only for a statement that needs one', async () => {
    await apply(['create schema b; set local search_path = b; create table b1 (); lock b1'], false);
    await apply(['set local search_path = b; create table b2 ()']);
    expect([await schemaOf('b1'), await schemaOf('b2')]).toEqual(['public', 'b']);
  });

  it("gives migrations the application's search_path, and ends a file's own with the file", async () => {
    await apply(['create schema c; set search_path = public', 'create table c1 ()'], true, { searchPath: 'c' });
    await apply(['create table c2 ()'], false, { searchPath: 'c' });
    expect([await schemaOf('c1'), await schemaOf('c2')]).toEqual(['c', 'public']);
  });

  it.each([
    ['d1', 'alter database production set search_path to d1, public'],
    ['d2', "do $$ begin execute format('alter database %I set search_path = d2', current_database()); end $$"],
    ['d3', 'alter role current_user set search_path = d3'],
  ])('keeps a stored search_path for later files: %s', async (name, sql) => {
    await apply([`create schema ${name}; ${sql}`, `create table ${name} ()`]);
    expect(await schemaOf(name)).toBe(name);
  });

  it.each([
    ['create table e (id uuid references auth.users)', /^1\.sql:1:1: schema "auth" does not exist \(Supabase makes/],
    ['select * from billing.plans', /create it in a file that you list first under "schema"/],
    ['create table e (id uuid default uuid_generate_v4())', /put CREATE EXTENSION "uuid-ossp" in a file/],
    ['create extension vector; create table e (v vector(3))', /npm install --save-dev @electric-sql\/pglite-pgvector/],
    ['create extension timescaledb; select create_hypertable()', /lacks the extension timescaledb; .*"scratch: true"/],
    ['create extension pgaudit; create table e (a int, a int)', /specified more than once\n/],
    [
      'create table e (a int primary key references e initially deferred, b int references e initially deferred); insert into e values (1, 2)',
      /^1\.sql cannot be committed: .*foreign key/,
    ],
  ])('says what to do about: %s', async (text, expected) => {
    expect(await failureText(apply([text]))).toMatch(expected);
  });
});

describe('the embedded database', () => {
  const engine = {
    name: 'postgres',
    collation: 'en-US',
    counts: true,
    assume: { rows: 1_000_000, tables: { countries: 200, users: 50_000 } },
    settings: { role: 'app' },
  };
  const files = {
    'migrations/1.sql': `
      create type state as enum ('new', 'paid', 'sent', 'lost');
      create table countries (code text primary key, name text collate "de-DE-x-icu", local text collate "sv_SE.utf8");
      create table users (id int primary key, email text not null unique, country text not null references countries);
      insert into countries values ('IS'); insert into users values (1, 'admin', 'IS');
      create table orders (id bigint primary key, buyer int not null references users, state state not null, gift bool not null);
      create table events (day date not null) partition by range (day);
      create table events_old partition of events for values from (minvalue) to ('2020-01-01');
      create table events_new partition of events default;
      create table notes (tenant int);
      alter table notes enable row level security;
      create policy own on notes to app using (tenant = 7);`,
    'migrations/2.sql': `
      create table readings as select n % 7 as value from generate_series(0, 44999) n;
      analyze;
      create table draws as select random(), gen_random_uuid() from generate_series(1, 3000);`,
  };
  const suite = sharedSuite(() => ({ engine, schema: 'migrations' }), files);
  const rowsOf = async (sql: string): Promise<number | undefined> => (await suite.plan(sql)).tree.estimates?.rows;

  it.each([
    ['orders', 1_000_000],
    ['orders where id = 5', 1],
    ["orders where state = 'paid'", 50_000],
    ['orders where gift', 500_000],
    ['orders where buyer = 5', 20],
    ["users where country = 'IS'", 226],
    ['orders join users on users.id = buyer', 1_000_000],
    ['events_old', 500_000],
  ])('assumes of %s that it has %i rows', async (from, rows) => {
    expect(await rowsOf(`select * from ${from}`)).toBe(rows);
  });

  it('sorts by the collation, under which no plain index serves a prefix', async () => {
    expect(await suite.rows("select 'a' < 'B', 'a' < 'B' collate \"de-DE-x-icu\"")).toEqual([['t', 't']]);
    expect(await suite.text("select id from users where email like 'ab%'")).toMatch(/^Seq Scan/);
  });

  it('shows the row-level security of a role that the schema takes for granted', async () => {
    expect(await suite.text('select * from notes')).toContain('notes.tenant = 7');
  });

  it("lets the schema's ANALYZE read every row", async () => {
    expect(await rowsOf('select * from readings where value = 0')).toBe(6429);
    expect(await rowsOf('select * from readings where value = 6')).toBe(6428);
  });

  it('counts on the rows that the schema inserted, and not on assumed ones', async () => {
    const planned = await suite.plan('select count(*) from readings');
    expect([planned.counted, (await planned.evaluate!()).counts?.work.rowsScanned]).toEqual([true, 45_000]);
    expect(await suite.rows('select count(*) from draws')).toEqual([['3000']]);
  });

  it('warns of a column without statistics, where the plan depends on them', async () => {
    const suite = await openSuite({ engine: { name: 'postgres', assume: false }, schema: 'migrations' }, files);
    expect((await suite.plan('select * from draws')).warnings).toEqual([]);
    expect((await suite.plan('select * from draws where random < 0.1')).warnings).toContain(
      'there are no statistics for draws.random, so the planner guesses: run ANALYZE',
    );
  });

  it('draws the same random values in every run', async () => {
    const again = await openSuite({ engine, schema: 'migrations' }, files);
    const sql = 'select * from draws limit 3';
    expect(await again.rows(sql)).toEqual(await suite.rows(sql));
  });
});

it('refuses a size for a table that the schema does not have', async () => {
  const engine = { name: 'postgres', assume: { tables: { order: 5 } } };
  expect(await failureText(openSuite({ engine }, { 'schema.sql': 'create table orders ()' }))).toMatch(
    /^planlock\.yaml:1:\d+: "assume" names the table "order", which the schema does not have\. Did you mean "orders"/,
  );
});
