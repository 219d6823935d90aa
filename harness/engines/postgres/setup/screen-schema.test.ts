import { expect, it } from 'vitest';
import { splitStatements } from '../../../../src/sql/statements.js';
import { failureText } from '../../testing/open-suite.js';
import { screenSchema } from './screen-schema.js';

const screen = async (text: string) => [...(await screenSchema(splitStatements({ path: 's.sql', text }, 'postgres')))];

const KICK = 'create function kick() returns void language sql as $$ select pg_terminate_backend(1) $$';

it.each([
  'select pg_catalog . "pg_terminate_backend" /* all */ (pid) from pg_stat_activity',
  "select * from pg_create_logical_replication_slot('s', 'pgoutput')",
  "select dblink_exec('dbname=app', 'drop table t')",
  "copy (select 1) to program 'true'",
  "copy t to '/tmp/t'",
  'checkpoint',
])('leaves out %s', async (sql) => {
  expect(await screen(`create table t (a int); ${sql}`)).toMatchObject([{ text: sql }]);
});

it.each([
  ['do $$ begin perform pg_reload_conf(); end $$', 'calls pg_reload_conf'],
  ["do $$ begin execute 'select pg_cancel' || '_backend(1)'; end $$", 'calls pg_cancel_backend'],
  ["do $$ begin execute format('copy t to %L', 'x'); end $$", 'copies to'],
  ['do $$ begin create role r; commit; end $$', 'commits by itself'],
  ['create procedure p() language plpgsql as $$ begin grant a to b; commit; end $$; call p()', 'commits by itself'],
  ["do language plpython3u 'pass'", 'untrusted language plpython3u'],
  [`${KICK}; select kick()`, 'calls pg_terminate_backend'],
  [
    `create function a() returns void language plpgsql as 'begin perform kick(); end'; ${KICK}; select a()`,
    'calls pg_term',
  ],
  [`${KICK}; alter function kick rename to boot; create table t (a text default boot())`, 'calls pg_term'],
  [`${KICK} immutable`, 'calls pg_term'],
  [
    "create function run(s text) returns void language plpgsql as 'begin execute s; end'; select run('select lo_export(1, ''x'')')",
    'calls lo_export',
  ],
  ['create foreign table far (a int) server s; insert into far values (1)', 'foreign table'],
  ["begin; prepare transaction 'x'", 'prepares a transaction'],
  ['set track_counts = off', 'track_counts'],
])('refuses %s', async (sql, reason) => {
  expect(await failureText(screen(sql))).toMatch(new RegExp(`^s.sql:1:\\d+: this statement .*${reason}`));
});

it.each([
  `${KICK}; comment on function kick is 'pg_terminate_backend(pid)'; grant execute on function kick to app`,
  "create view far as select * from dblink('x', 'select 1') t (a int); alter view far owner to app",
  "insert into notes values ('never call pg_terminate_backend(pid)')",
  'do $$ begin update t set a = 1; commit; grant select on t to app; end $$',
  'do $$ begin create role app; exception when duplicate_object then null; end $$',
  'create foreign table far (a int) server s; alter foreign table far add b int',
  'create table checkpoint (http text, language text); create table s (copy int); drop table checkpoint',
  'create table http (a int); create index on http (a); select * from checkpoint',
  'begin; create role app; commit',
])('lets %s run', async (sql) => {
  expect(await screen(sql)).toEqual([]);
});
