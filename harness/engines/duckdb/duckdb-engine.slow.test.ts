import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { snippetOf } from '../../../src/base/source.js';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { itKeepsTheContract, NOTES_DATA, NOTES_SCHEMA, WRITES } from '../testing/contract.js';
import { docExample } from '../testing/doc-example.js';
import { itSeesEveryEdit } from '../testing/mutation/it-sees-every-edit.js';
import { failureText, openSuite, sharedSuite, suiteFiles } from '../testing/open-suite.js';
import { DuckdbDatabase } from './duckdb-database.js';
import { runOnDuckdb } from './explain-case.js';

const installed = vi.hoisted(() => ({ name: '@duckdb/node-api' }));

vi.mock('./duckdb-version.js', async (original) => ({
  ...(await original<object>()),
  get DUCKDB_PACKAGE() {
    return installed.name;
  },
}));

const SCHEMA = `${NOTES_SCHEMA}
  create schema extra;
  create table extra.lists (id int, items varchar[], bytes blob, next int as (id + 1));
  create type mood as enum ('it''s', 'b');
  create table staff (id int primary key, boss int references staff (id), mood mood);
  create table unfilled (id int);
  create table many as select i::int as id, (i % 10)::int as kind from range(5000) r (i);
  create sequence counter;
  create view recent as select * from notes where day < current_date;
  create function twice(x bigint) returns bigint language sql immutable return x * 2;
  create function fickle(t text) returns text language sql return upper(t);`;

describe.each([
  ['1.5', 'duckdb-1.5'],
  ['2.0', '@duckdb/node-api'],
])('DuckDB %s', (version, name) => {
  beforeAll(() => {
    installed.name = name;
    return () => (installed.name = '@duckdb/node-api');
  });

  const suite = sharedSuite(() => ({ engine: { name: 'duckdb', counts: true }, data: 'data' }), {
    'schema.sql': SCHEMA,
    ...NOTES_DATA,
    'data/staff.csv': 'id,boss,mood\n3,2,b\n2,1,\n1,,b\n',
    'data/extra.lists.csv': 'id,items,bytes\n1,"{a,""b c"",NULL}",\\x00ff\n',
  });

  itKeepsTheContract(suite);
  itSeesEveryEdit({ name: 'duckdb' }, 40);

  it.each([
    ['create temp view shown as select id from early', 'early'],
    ['create schema late; create table late.shown as from early; use late', 'late.shown'],
  ])('gives the whole plan after "%s", which holds for one connection', async (setup, table) => {
    const schema = `create table early as from range(9) r (id); create table shown (id int); ${setup}`;
    const own = await openSuite({ engine: 'duckdb' }, { 'schema.sql': schema });
    expect(await own.text('select id + 1 as x from shown')).toMatch(new RegExp(`id \\+ 1 AS x.*table=${table}`, 's'));
  });

  it('is the version that is installed', () => {
    expect(suite.engine.version.slice(0, 3)).toBe(version);
  });

  it.each([
    ['select id + 1 as x from notes', 'notes.id + 1 AS x'],
    ['select id from notes order by price nulls first', 'keys=[notes.price ASC NULLS FIRST]'],
    ["select unnest(string_split(body, ';')) as part from notes", "unnest(string_split(notes.body, ';'))"],
    ['select kind, sum(id) from many group by kind order by 2', 'keys=[many.kind] calls=[sum_no_overflow(many.id)]'],
    [
      'select 1 from notes a join notes b on a.id = b.id + 1',
      /notes\.id = \(notes_2\.id \+ 1\)|\(notes_2\.id \+ 1\) = notes\.id/,
    ],
    ['select sum(id) over (order by day rows 2 preceding) as s from notes', 'ROWS BETWEEN 2 PRECEDING AND CURRENT ROW'],
    ['select list_transform(items, lambda item: lower(item)) as l from extra.lists', 'lower(item#0)'],
    [
      "select time '10:00:01.5' as t, uuid '80000000-0000-0000-0000-00000000000f' as u",
      /'10:00:01.500000'.*'80000000-0000-0000-0000-00000000000f'/,
    ],
    ['select 9007199254740993 as big', '9007199254740993'],
    ['select id from many using sample 10% (system, 7)', 'seed=7'],
    [
      'with k as materialized (select id, kind from many) select kind from k union all select kind from k',
      version === '1.5' ? 'reads=k columns=[id, kind]' : 'reads=k columns=[kind]',
    ],
    ['update extra.lists set id = id * 2', 'UPDATE target=extra.lists set=[id = (lists.id * 2)]'],
    ['delete from notes where id in (select id from tags)', /^DELETE target=notes[^]*JOIN[^]*table=tags/],
    ['insert into staff (id) values (9) on conflict do update set boss = 77', /^MERGE_INTO target=staff[^]*77/],
  ])('shows all of %s', async (sql, shown) => {
    const text = await suite.text(sql);
    expect(text).toMatch(shown);
    expect(text).not.toMatch(/source=|compress|[ ([]#\d/);
  });

  it('counts the rows examined, the pairs compared and the rows buffered', async () => {
    const workOf = async (sql: string) => (await (await suite.plan(sql)).evaluate!()).counts!.work;
    const join = 'select sum(m.id) from many m join range(10) r (i) on';
    expect(await workOf(`${join} i = kind`)).toMatchObject({ rowsExamined: 5000, pairsCompared: 0, rowsBuffered: 10 });
    expect(await workOf(`${join} i = kind or i = id`)).toMatchObject({ pairsCompared: 50_000, rowsBuffered: 0 });
    expect(await workOf('select id from many where kind = 3 order by id')).toMatchObject({
      rowsExamined: 5000,
      rowsBuffered: 500,
    });
  });

  it('names the parts of the schema, and the sizes of the tables', async () => {
    const { objects = {}, sizes } = await (
      await suite.plan('from recent, staff, unfilled', { disable: ['statistics_propagation'] })
    ).inputs();
    expect(Object.keys(objects)).toEqual(
      expect.arrayContaining(['view recent', 'table notes', 'column notes.day', 'constraint staff_id_pkey']),
    );
    expect(sizes).toEqual({ notes: 3, staff: 3 });
  });

  it('counts the same random rows every time, and counts no sample that it cannot pin', async () => {
    const planned = await suite.plan('select id, uuid() from many where random() < 0.5');
    expect(await planned.evaluate!()).toEqual(await planned.evaluate!());
    expect(await suite.plan('from many using sample 50% (bernoulli)')).toMatchObject({
      counted: false,
      warnings: [expect.stringMatching(/^rows are not counted: a sample without a seed/)],
    });
    expect(await suite.plan('from many using sample 50% (system, 1)')).toMatchObject({ counted: true });
  });

  it('refuses a parameter that has no value', async () => {
    expect(await failureText(suite.plan('delete from notes where id = :id'))).toMatch(
      /^q\.sql:1:30: parameter :id has no value/,
    );
  });

  it.each([
    ['select twice(i) + twice(i) from range(10) r(i)', [], { twice: 10 }],
    ['select twice(i) + twice(i) from range(10) r(i)', ['common_subexpressions'], { twice: 20 }],
    ['select case when i < 5 then twice(i) + twice(i) else 0 end from range(10) r(i)', [], { twice: 10 }],
    ['select fickle(i::text) || fickle(i::text) from range(3000) r(i)', [], { fickle: 6000 }],
    ['select i from range(10) r(i)', [], {}],
  ])('counts the calls in %s without %j', async (sql, disable, evaluations) => {
    expect((await (await suite.plan(sql, { disable })).evaluate!()).counts!.evaluations).toEqual(evaluations);
  });

  it('hands on what a counted function gives', async () => {
    expect(await suite.rows("select fickle(t) from (values ('é'), (null)) v(t)")).toEqual([['É'], [null]]);
    expect(await suite.text('select twice(id) from many')).toContain('counted_twice(');
  });

  it('loads and prints arrays and bytes, and takes a declared function', async () => {
    expect(await suite.rows('select twice(next), items, bytes from extra.lists')).toEqual([
      ['4', '{a,"b c",NULL}', '\\x00ff'],
    ]);
    expect(await suite.text('select id from extra.lists')).toBe('SEQ_SCAN table=extra.lists columns=[id]');
  });

  it('loads a table that refers to itself', async () => {
    expect(await suite.rows('select * from staff order by id')).toEqual([
      ['1', null, 'b'],
      ['2', '1', null],
      ['3', '2', 'b'],
    ]);
  });

  it('pins the clock, in views too', async () => {
    const text = await suite.text('select now(), localtimestamp, today(), current_time from recent', {
      disable: ['statistics_propagation'],
    });
    expect(text).toMatch(/< ?'2025-01-01'::DATE/);
    expect(await suite.rows("select now(), localtimestamp, today(), localtime, age(timestamp '2020-01-01')")).toEqual([
      ['2025-01-01 00:00:00+00', '2025-01-01 00:00:00', '2025-01-01', '00:00:00', '5 years'],
    ]);
  });

  it('renumbers generated names, so that wrapping a query does not change them', async () => {
    const sql = 'select id from notes n where price > (select min(price) from notes m where m.id < n.id)';
    const names = async (query: string) => (await suite.text(query)).match(/(?:defines|reads|delim)=\S+/g);
    expect(await names(sql)).toContain(version === '1.5' ? 'delim=1' : 'defines=__duckdb_delim_1');
    expect(await names(`select * from (select * from (${sql}))`)).toEqual(await names(sql));
  });

  it('says when the data cuts a plan short, or the query leaves nothing of it', async () => {
    expect((await suite.plan('select * from notes where id > 100')).warnings).toEqual([
      expect.stringContaining('EMPTY_RESULT'),
    ]);
    expect((await suite.plan('select * from notes where false union all from notes')).warnings).toEqual([]);
    expect((await suite.plan('from notes where false')).warnings).toEqual([expect.stringContaining('guards no scan')]);
    expect((await suite.plan('from unfilled', { disable: ['statistics_propagation'] })).warnings).toEqual([
      'unfilled has no data file, so no rows were loaded into it',
    ]);
  });

  it('lets a case reach no file and advance no sequence', async () => {
    const file = scratchSuite({ 'own.csv': 'a\n1\n' }).path('own.csv');
    expect(await failureText(suite.plan('select * from read_csv(:file)', { parameters: { file } }))).toContain(
      'disabled',
    );
    expect(await failureText(suite.rows("select nextval('counter')"))).toContain('read-only');
  });

  it('takes SQL that only DuckDB knows', async () => {
    expect(await suite.rows('pivot tags on tag using count(*) order by all')).toEqual([
      ['1', '0', '1'],
      ['3', '1', '0'],
    ]);
  });
});

it('holds against writes even without the check of their text', async () => {
  const database = await DuckdbDatabase.open(undefined);
  await database.run(`${NOTES_SCHEMA} insert into notes (id) values (1)`);
  for (const text of WRITES) {
    const query = { sql: snippetOf({ path: 'q.sql', text }), disabled: [] };
    expect(await failureText(runOnDuckdb(database, query)), text).not.toBe('no failure');
  }
  expect(await database.select('select id from notes')).toEqual([{ id: 1 }]);
  await database.stop();
});

it('keeps the plans of empty tables whole, and refuses to count on them', async () => {
  const suite = await openSuite({ engine: 'duckdb' }, { 'schema.sql': NOTES_SCHEMA });
  expect(await suite.text('select id from notes where id > 1')).toBe(
    'SEQ_SCAN table=notes columns=[id] filter=[id > 1]',
  );
  const counting = openSuite({ engine: { name: 'duckdb', counts: true } }, { 'schema.sql': NOTES_SCHEMA });
  expect(await failureText(counting)).toContain('"counts" cannot be had');
});

it('reads files where the settings allow it, and keeps their paths out of the plan', async () => {
  const engine = { name: 'duckdb', settings: { enable_external_access: true } };
  const suite = await openSuite({ engine }, { 'schema.sql': "create view own as from 'own.csv'", 'own.csv': 'a\n1\n' });
  expect(await suite.rows('from own')).toEqual([['1']]);
  expect(await suite.text('from own')).toMatch(/^READ_CSV\w* [^/]*$/);
});

it('stands the SQL in for a plan that DuckDB cannot serialize, and says how many files are read', async () => {
  const engine = { name: 'duckdb', settings: { enable_external_access: true } };
  const schema = "create view lake as select a + 1 as b, day from read_csv('lake/*/*.csv', hive_partitioning = true)";
  const files = { 'schema.sql': schema, 'lake/day=1/a.csv': 'a\n1\n', 'lake/day=2/a.csv': 'a\n2\n' };
  const suite = await openSuite({ engine }, files);
  const text = await suite.text('select b from lake where day = 1');
  expect(text).toMatch(/source=.*\(a \+ 1\) as b.*lake\/\*\/\*\.csv[^]*files-read=1 files-total=2/);
  expect(await suite.text('SELECT b -- why\nFROM lake WHERE day=1')).toBe(text);
});

it('says what no golden can guard', async () => {
  const schema = 'create table t as select 1 as a; create index t_a on t (a)';
  const suite = await openSuite({ engine: 'duckdb' }, { 'schema.sql': schema });
  expect(suite.engine.notes).toEqual([expect.stringContaining('picks an index only while a query runs')]);
  expect((await suite.plan('select count(*) from t')).warnings).toEqual([
    expect.stringContaining('in place of a scan'),
  ]);
});

it.each([
  [{ engine: 'duckdb' }, /^schema\.sql:2:23: syntax error/],
  [{ engine: { name: 'duckdb', settings: { thread: 1 } } }, /setting thread: .*threads/],
  [{ engine: { name: 'duckdb', database: 'absent.duckdb' }, schema: [] }, /cannot open the DuckDB database/],
])('says why %j does not open', async (config, message) => {
  expect(
    await failureText(openSuite(config, { 'schema.sql': 'create table t (a int);\ncreate table u (a int,,);' })),
  ).toMatch(message);
});

it('plans writes to a database file, leaves it unchanged, and does not apply the schema to it', async () => {
  const cases = WRITES.map((sql, index) => [`queries/write${index}.sql`, sql] as const);
  const files = {
    'schema.sql': 'drop table notes',
    'queries/read.sql': 'from notes',
    ...Object.fromEntries(cases.filter(([, sql]) => !sql.includes(';'))),
  };
  const suite = scratchSuite(
    suiteFiles({ engine: { name: 'duckdb', database: 'my-notes.duckdb' }, schema: undefined }, files),
  );
  const instance = await DuckDBInstance.create(suite.path('my-notes.duckdb'));
  const connection = await instance.connect();
  await connection.run('create table notes as select 1 as id');
  connection.closeSync();
  instance.closeSync();
  const before = readFileSync(suite.path('my-notes.duckdb'));

  expect((await suite.run('update', 'read', 'write0')).stdout).toContain(
    'a change to the schema or data files moves no plan',
  );
  expect(suite.read('golden/duckdb/write0.on.plan')).toContain('DELETE target=notes');
  expect(suite.read('golden/duckdb/read.on.plan')).toContain('SEQ_SCAN table=notes ');
  const { cases: results } = await suite.json('run');
  expect(results.filter(({ status }) => status !== 'error' && status !== 'skipped')).toMatchObject([
    { id: 'read', rows: [['1']] },
  ]);
  expect(readFileSync(suite.path('my-notes.duckdb')).equals(before)).toBe(true);
});

it("gates the page's example, and reports the impact of DuckDB's own rules", async () => {
  const suite = scratchSuite(docExample('engines/duckdb.md'));
  expect((await suite.run('update')).exitCode).toBe(0);
  expect((await suite.run('check')).exitCode).toBe(0);
  const { cases } = await suite.json('check', '--disable', 'filter_pushdown');
  expect(cases).toMatchObject([{ status: 'drift', drift: { causes: ['filter_pushdown'] } }]);
  expect((await suite.run('impact', '--rule', 'filter_pushdown')).stdout).toContain('big-orders');
});
