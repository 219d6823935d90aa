import { describe, expect, it } from 'vitest';
import { INSTALLED } from '../../testing/installed.js';
import { openSuite, sharedSuite } from '../../testing/open-suite.js';
import { PGLITE_MAJOR } from '../embedded.js';
import { DUMPED_STATISTICS, POLICIES } from './fixtures/schemas.js';

const MIGRATIONS = {
  'migrations/1.sql': `
    create table orders (id bigint primary key, buyer int not null);
    create table states (name text primary key); insert into states values ('new'), ('paid');
    create table loaded (id int);
    create table readings (meter uuid not null, taken timestamptz not null) partition by range (taken);
    create index on readings (meter, taken);
    create table shards (id int) partition by hash (id);
    create schema app; create table app.own (id int);`,
  'migrations/2.sql': DUMPED_STATISTICS,
  'migrations/3.sql': `
    alter table parcels rename code to barcode; alter table parcels rename to packets;
    alter database shop set enable_hashjoin = off; alter database shop set enable_mergejoin to off;
    alter database shop reset enable_mergejoin;
    alter role current_user in database shop set random_page_cost = 1.5;
    alter database shop set random_page_cost = 3;
    alter database shop set work_mem = '4GB';
    alter database shop set statement_timeout = 1; alter database shop set no_such_setting = 1;`,
  'data/loaded.csv': 'id\n1\n2\n',
};

describe.each([PGLITE_MAJOR, ...INSTALLED.map(({ major }) => major)])('a database of PostgreSQL %i', (version) => {
  const engine = { name: 'postgres', version, assume: { rows: 1_000_000, tables: { orders: 100_000_000 } } };
  const suite = sharedSuite(() => ({ engine, schema: 'migrations', data: 'data' }), MIGRATIONS);
  const rowsOf = async (from: string) => (await suite.plan(`select * from ${from}`)).tree.estimates?.rows;

  it.each([
    ['orders', 100_000_000],
    ['states', 1_000_000],
    ['loaded', 2],
    ['readings', 1_000_000],
    ['shards', 1_000_000],
    ['packets', 50_000],
    ["packets where barcode = 'lost'", 10_000],
    ["packets where lower(barcode) = 'x'", 100],
    ['empty_when_dumped', 1_000_000],
  ])('plans %s as %i rows', async (from, rows) => {
    expect(await rowsOf(from)).toBe(rows);
  });

  it('runs a case on the real rows', async () => {
    expect(await suite.rows('select (select count(*) from states), count(*) from packets')).toEqual([['2', '0']]);
  });

  it('gives a partitioned table a partition, with its indexes', async () => {
    expect(await suite.text('select * from readings where meter = $1')).toContain('index=readings_any_meter_taken_idx');
  });

  it("obeys the planner settings that the schema stores, and starts with a server's search_path", async () => {
    const names = ['enable_hashjoin', 'enable_mergejoin', 'random_page_cost', 'search_path', 'work_mem'];
    expect(await suite.rows(`select ${names.map((name) => `current_setting('${name}')`).join()}`)).toEqual([
      ['off', 'on', '1.5', '"$user", public', version === PGLITE_MAJOR ? '2097151kB' : '4GB'],
    ]);
  });

  it('plans under row-level policies', async () => {
    const secured = await openSuite({ engine: { name: 'postgres', version } }, { 'schema.sql': POLICIES });
    const tenants = await secured.text('select * from notes');
    expect([tenants, tenants]).toEqual([
      expect.stringContaining('app.tenant'),
      expect.stringContaining('notes_tenant'),
    ]);
    expect(await secured.text('select * from chores')).toContain('filter=[chores.owner = user_id()]');
    expect(await secured.text('select * from pages')).toContain('published');
    expect(await secured.text('select * from jobs where id = $1')).toContain('index=jobs_pkey');
    expect(await secured.text('delete from pages where id = $1')).toContain('index=pages_pkey');
  });
});

it('leaves the policies to a role that the config names', async () => {
  const engine = { name: 'postgres', version: INSTALLED[0]?.major, settings: { role: 'postgres' } };
  const suite = await openSuite({ engine }, { 'schema.sql': POLICIES });
  expect(await suite.text('select * from notes')).not.toContain('app.tenant');
});
