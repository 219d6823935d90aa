import { expect, it } from 'vitest';
import { failureText, openSuite } from '../testing/open-suite.js';

const SCHEMA = `
  create table users (id int primary key, name text); create index users_name on users (name);
  insert into users values (1, 'ann'), (2, 'Bob');
  create table countries (id int primary key); insert into countries values (1); analyze countries;
  create function first_user() returns int language plpgsql stable as 'begin return (select min(id) from users where id + 0 > 0); end';`;

it('plans on large tables under en-US, and runs and counts on the real rows', async () => {
  const suite = await openSuite({ engine: { name: 'postgres', counts: true } }, { 'schema.sql': SCHEMA });
  expect(await suite.text("select id from users where name = 'ann'")).toContain('index=users_name');
  expect(await suite.text("select id from users where name like 'a%'")).toContain('Seq Scan');
  expect(await suite.text('select name from users where id = first_user()')).toContain('index=users_pkey');
  const planned = await suite.plan('select name from users, countries order by name');
  expect((await planned.inputs()).sizes).toEqual({ users: 1_000_000, countries: 1 });
  expect(await planned.evaluate()).toMatchObject({ rows: [['ann'], ['Bob']], counts: { work: { rowsScanned: 3 } } });
});

it('keeps the default size for the tables that "assume" does not name', async () => {
  const engine = { name: 'postgres', assume: { tables: { countries: 200 } } };
  const suite = await openSuite({ engine }, { 'schema.sql': SCHEMA });
  expect((await (await suite.plan('select from users, countries')).inputs()).sizes).toEqual({
    users: 1_000_000,
    countries: 200,
  });
});

it('leaves tables as they are under "assume: false"', async () => {
  const suite = await openSuite({ engine: { name: 'postgres', assume: false } }, { 'schema.sql': SCHEMA });
  expect((await (await suite.plan('select from users')).inputs()).sizes).toEqual({});
});

it.each([
  [{ engine: { name: 'postgres', counts: true } }, '"counts" cannot be had, since the config names no data'],
  [{ engine: { name: 'postgres', statistics: 's.json' }, data: 'data' }, '"data" is never loaded'],
  [{ engine: { name: 'duckdb', database: 'a.duckdb' } }, '"schema" is never applied'],
])('refuses %j, which would leave something unchecked', async (config, message) => {
  const statistics = {
    format: 'planlock-statistics',
    version: 1,
    server: '19',
    captured: '2025-01-01T00:00:00Z',
    settings: {},
    relations: [],
  };
  const files = { 'schema.sql': 'create table t (a int)', 's.json': JSON.stringify(statistics) };
  expect(await failureText(openSuite(config, files))).toContain(message);
});
