import { connect, createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchSuite } from '../../../testing/scratch-suite.js';
import { spawnCli } from '../../../testing/spawn-cli.js';
import { failureText, openSuite, suiteFiles } from '../../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../../testing/server.js';
import { DUMPED_STATISTICS, POLICIES } from './fixtures/schemas.js';

const SHOP = {
  'schema.sql': `
    create table orders (id int primary key, buyer int, note text);
    create table users (id int primary key);
    alter table orders add foreign key (buyer) references users;`,
  'data/orders.csv': 'id,buyer,note\n1,7,"a\tb\\"\n',
  'data/users.csv': 'id\n7\n',
};

describe.skipIf(!SERVER_URL)('a scratch database', () => {
  const database = testDatabase('create table kept (id int)');
  const engine = (more: object = {}) => ({ name: 'postgres', url: database.url, scratch: true, ...more });
  /** Other tests make databases too. */
  const shared = (): Promise<unknown[][]> =>
    database.run(`
      select array(select datname::text from pg_database where datname ~ '^planlock_scratch_'),
        array(select rolname::text from pg_roles where rolname ~ '^scratch_'),
        array(select setconfig::text from pg_db_role_setting),
        (select datacl::text from pg_database where datname = current_database()),
        array(select tablename::text from pg_tables where schemaname = 'public')`);
  const UNTOUCHED = [[[], [], [], null, ['kept']]];

  it('gates a migration on the server, and is gone afterwards', async () => {
    const gate = scratchSuite(
      suiteFiles(
        { engine: engine(), schema: 'migrations' },
        {
          'migrations/1.sql': `create table orders as select generate_series(1, 5000) id;
            create index concurrently orders_id on orders (id); analyze;`,
          'queries/q.sql': 'select * from orders where id = 7',
        },
      ),
    );
    expect((await gate.run('update')).exitCode).toBe(0);
    gate.write({ 'migrations/2.sql': 'drop index orders_id' });
    expect((await gate.json('check')).cases).toMatchObject([{ drift: { severity: 'regressed' } }]);
    gate.write({ 'migrations/3.sql': 'drop table kept' });
    expect(await gate.run('check')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('3.sql:1:1') });
    expect(await shared()).toEqual(UNTOUCHED);
  });

  it("leaves the server's roles, settings and other databases alone", async () => {
    const schema = `create role scratch_admin superuser login;
      alter role current_user set work_mem = '1MB';
      do $$ begin execute 'alter database ${database.name} set work_mem = 99'; end $$;
      revoke connect on database ${database.name} from public;
      drop database ${database.name};
      alter system set work_mem = '1MB';
      create schema shop;
      alter database ${database.name} set search_path = shop;
      create table shop.notes (tenant int);
      alter table shop.notes enable row level security;
      create policy own on shop.notes to scratch_app using (tenant = 7);`;
    const suite = await openSuite({ engine: engine({ settings: { role: 'scratch_app' } }) }, { 'schema.sql': schema });
    expect(await suite.text('select * from notes')).toContain('notes.tenant = 7');
    expect(suite.engine.notes).toEqual([expect.stringContaining('schema.sql:1, schema.sql:3, schema.sql:4.')]);
    await suite.engine.close();
    expect(await shared()).toEqual(UNTOUCHED);
    expect(await database.run("select from pg_file_settings where name = 'work_mem'")).toEqual([]);
  });

  it('takes assumed sizes, statistics, stored settings and policies from a superuser', async () => {
    const schema = `${POLICIES} insert into jobs values (1);
      alter database shop set enable_hashjoin = off; alter database shop set enable_mergejoin = off;
      alter database shop reset enable_mergejoin; ${DUMPED_STATISTICS}`;
    const suite = await openSuite({ engine: engine({ assume: { rows: 9e6 } }) }, { 'schema.sql': schema });
    const rowsOf = async (from: string) => (await suite.plan(`select * from ${from}`)).tree.estimates?.rows;
    expect([await rowsOf('jobs'), await rowsOf("parcels where code = 'lost'")]).toEqual([9e6, 10_000]);
    expect(await suite.text('select * from notes')).toContain('index=notes_tenant');
    const sql = "select count(*), current_setting('enable_hashjoin'), current_setting('enable_mergejoin') from jobs";
    expect(await suite.rows(sql)).toEqual([['1', 'off', 'on']]);
    await suite.engine.close();
    expect(await shared()).toEqual(UNTOUCHED);
  });

  it('refuses a server of another version than the config asks for', async () => {
    expect(await failureText(openSuite({ engine: engine({ version: 99 }) }))).toMatch(/99, but the server is \d+\./);
  });

  it('refuses a block that changes both a table and a role', async () => {
    const schema = 'do $$ begin create table t (); create role scratch_both; end $$';
    expect(await failureText(openSuite({ engine: engine() }, { 'schema.sql': schema }))).toContain('split it in two');
    expect(await shared()).toEqual(UNTOUCHED);
  });

  it('needs only a role that may create databases, and takes the collation and the data', async () => {
    const url = Object.assign(new URL(database.url), { username: database.name, password: 'not-a-secret' });
    await database.run(`create role ${database.name} login password '${url.password}'`);
    onTestFinished(async () => void (await database.run(`drop role ${database.name}`)));
    const config = { engine: engine({ url: url.href, collation: 'en-US' }), data: 'data' };
    expect(await failureText(openSuite(config, SHOP))).toContain('Connect as a role that has CREATEDB');
    await database.run(`alter role ${database.name} createdb`);
    const suite = await openSuite(config, SHOP);
    expect(await suite.rows("select note, 'a' < 'B' from orders join users on users.id = buyer")).toEqual([
      ['a\tb\\', 't'],
    ]);
    await suite.engine.close();

    const open = (more: object, schema: string) =>
      openSuite({ engine: engine({ url: url.href, ...more }) }, { 'schema.sql': schema });
    expect(await failureText(open({}, SHOP['schema.sql']))).toMatch(/orders takes an assumed size.*SUPERUSER/);
    expect(await failureText(open({ assume: false }, DUMPED_STATISTICS))).toMatch(/holds statistics.*SUPERUSER/);
    const secured = await open(
      {},
      `create table notes as select 1 as tenant; analyze notes;
       alter table notes enable row level security; create policy own on notes using (tenant = 7)`,
    );
    expect(await secured.text('select * from notes')).toContain('notes.tenant = 7');
    await secured.engine.close();
  });

  it.each([
    ['the schema loads', true, 'select pg_sleep(1000) as slow', 'select 1', '1'],
    ['workers run cases', true, 'create table t as select 1', 'select 1; select pg_sleep(1000) as slow', '2'],
    ['a case runs', true, 'create table t as select 1', 'select pg_sleep(1000) as slow', '1'],
    ["a case runs on the server's own database", false, '', 'select pg_sleep(1000) as slow', '1'],
  ])('leaves nothing behind after Ctrl-C while %s', async (_, scratch, schema, query, jobs) => {
    const files = { ...(scratch && { 'schema.sql': schema }), 'queries/q.sql': query };
    const { dir } = scratchSuite(suiteFiles({ engine: engine({ scratch, counts: true }) }, files));
    const sleepers = (): Promise<unknown[][]> =>
      database.run("select from pg_stat_activity where wait_event = 'PgSleep' and query ~ 'as slow'");
    const run = spawnCli(['update', '--jobs', jobs], { cwd: dir });
    await expect.poll(sleepers, { timeout: 60_000 }).toHaveLength(1);
    run.child.kill('SIGINT');
    setTimeout(() => run.child.kill('SIGINT'), 20);
    expect((await run.finished).exitCode).toBe(130);
    await expect.poll(sleepers, { timeout: 10_000 }).toEqual([]);
    expect(await shared()).toEqual(UNTOUCHED);
  });

  it.each([
    [{}, { schema: 'schema.sql' }, 'schema'],
    [{}, { schema: [], data: 'data' }, 'data'],
    [{ assume: { rows: 5 } }, { schema: [] }, 'assume'],
    [{ collation: 'C' }, { schema: [] }, 'collation'],
  ])('is what the error points to when %j and %j would never reach the server', async (settings, keys, key) => {
    const opening = openSuite({ engine: engine({ scratch: false, ...settings }), ...keys }, SHOP);
    expect(await failureText(opening)).toMatch(new RegExp(`planlock.yaml:1:.*"${key}" never reaches.*"scratch: true"`));
  });

  it('leaves out the head of a script that resets a database, however long its comments', async () => {
    const schema = `select pg_create_physical_replication_slot('scratch_slot');
      drop /* ${'long '.repeat(99)} */ database ${database.name};
      create table t (a int)`;
    const suite = await openSuite({ engine: engine() }, { 'schema.sql': schema });
    expect(suite.engine.notes).toEqual([expect.stringContaining('schema.sql:1.')]);
    await suite.engine.close();
    expect(await database.run('select from pg_replication_slots')).toEqual([]);
    expect(await shared()).toEqual(UNTOUCHED);
  });

  it("runs nothing behind a pooler that sends every connection to the user's database", async () => {
    const url = new URL(database.url);
    const { hostname, port, username } = url;
    const pooler = createServer((client) =>
      client
        .on('error', () => undefined)
        .once('data', () => {
          const startup = Buffer.from(`\0\0\0\0\0\x03\0\0user\0${username}\0database\0${database.name}\0\0`, 'latin1');
          startup.writeInt32BE(startup.length);
          const server = connect(Number(port), hostname).on('error', () => undefined);
          server.write(startup);
          client.pipe(server).pipe(client);
        }),
    );
    await new Promise((listening) => pooler.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void pooler.close());
    Object.assign(url, { port: pooler.address().port, search: 'sslmode=disable' });
    const opening = openSuite({ engine: engine({ url: url.href }) }, { 'schema.sql': 'drop table kept' });
    expect(await failureText(opening)).toContain(`arrived in "${database.name}"`);
    expect(await shared()).toEqual(UNTOUCHED);
  });
});

it('refuses "scratch" without a server', async () => {
  expect(await failureText(openSuite({ engine: { name: 'postgres', scratch: true } }))).toContain('needs the "url"');
});
