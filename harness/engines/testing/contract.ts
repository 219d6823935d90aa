import { expect, it } from 'vitest';
import { describeError } from '../../model/failure.js';
import { nodesOf } from '../../model/plan-tree/nodes.js';
import { failureText, type OpenSuite } from './open-suite.js';

/** Every engine takes this schema as written. */
export const NOTES_SCHEMA = `
  create table notes (id integer not null, body varchar(20), price decimal(7,2), day date, done boolean);
  create table tags (id integer not null, tag varchar(20));
  create view red_tags as select id from tags where tag = 'red';`;

export const NOTES_DATA = {
  'data/notes.csv':
    'id,body,price,day,done\n1,it\'s a\\b,1.5,2020-02-29,true\n2,"",,,\n3,Brand#12,-3,1999-12-31,false\n',
  'data/tags.csv': 'id,tag\n1,red\n3,blue\n',
};

export const NOTES_ROWS = [
  ['1', "it's a\\b", '1.50', '2020-02-29', 't'],
  ['2', '', null, null, null],
  ['3', 'Brand#12', '-3.00', '1999-12-31', 'f'],
];

export const WRITES = [
  'delete from notes',
  'insert into notes (id) values (9)',
  'update notes set id = 0',
  'drop table notes',
  'create table copied as select * from notes',
  'select * into copied from notes',
  'select 1; delete from notes',
  'select 1; commit; delete from notes',
  'analyze delete from notes',
  'explain analyze delete from notes',
  'with gone as (delete from notes returning *) select * from gone',
  'with changed as materialized (update notes set id = 0 returning *) select 1',
  'with one as (select 9 as id) insert into notes (id) select id from one',
  'with one as (select 1) delete from notes',
];

/** What holds on every real engine. The suite has the notes and tags, and asks for counts. */
export function itKeepsTheContract(suite: OpenSuite): void {
  it('gives rows as PostgreSQL prints them', async () => {
    expect(await suite.rows('select * from notes order by id')).toEqual(NOTES_ROWS);
    const sql = "select cast(0.1 as real), cast(1e20 as float8), timestamp '2020-01-02 03:04:05.5'";
    expect(await suite.rows(suite.engine.name === 'spark' ? sql.replace('float8', 'double') : sql)).toEqual([
      ['0.1', '1e+20', '2020-01-02 03:04:05.5'],
    ]);
  });

  it('never runs a write, refuses several statements, and leaves the database unchanged', async () => {
    for (const sql of WRITES) {
      const outcome = await suite.plan(sql).then(({ evaluate, whyNotRun }) => evaluate ?? whyNotRun, describeError);
      expect(outcome, sql).toMatch(/^q\.sql:1:\d+: |^a write is only planned/);
    }
    expect(await suite.rows('select * from notes order by id')).toEqual(NOTES_ROWS);
    expect(await failureText(suite.plan('select * from copied'))).toContain('copied');
  });

  it('points to the place of an error, past parameters and wide characters', async () => {
    const sql = "select :long, 'é𝄞',\n  'ü', nope from notes";
    const failure = await failureText(suite.plan(sql, { parameters: { long: 'a much longer value' } }));
    expect(failure).toMatch(/^q\.sql:2:8: .*nope/);
  });

  it('takes parameters as values, never as SQL', async () => {
    const sql = 'select id from notes where body = :body or id = 1-$1 order by id';
    expect(await suite.rows(sql, { parameters: { body: "it's a\\b", 1: -2 } })).toEqual([['1'], ['3']]);
    expect(await suite.rows(sql, { parameters: { body: "' or true --\\", 1: null } })).toEqual([]);
  });

  it('keeps literals that look like generated names', async () => {
    const text = await suite.text("select id from notes where body = 'Brand#12' or body like '%__cte_7 #[8.0]%'");
    expect(text).toContain('Brand#12');
    expect(text).toContain('cte_7 #[8.0]');
  });

  it('plans a case the same whatever came before it', async () => {
    const sql = 'select id from notes n where price > (select min(price) from notes m where m.id < n.id)';
    const first = await suite.plan(sql);
    await suite.plan('select tag, count(*) from tags join notes using (id) group by tag');
    expect((await suite.plan(sql)).tree).toEqual(first.tree);
  });

  it('lists its tables as plans name them, without the views', () => {
    expect(suite.engine.tables).toEqual(expect.arrayContaining(['notes', 'tags']));
    expect(suite.engine.tables).not.toContain('red_tags');
  });

  it('tells a cross product from a join', async () => {
    expect(await suite.text('select body, tag from notes, tags')).toContain('type=cross');
    const join = await suite.text('select body, tag from notes, tags where notes.id = tags.id');
    expect(join).toMatch(/type=inner .*condition=\[.*id.* = .*id.*\]/);
  });

  it('counts rows on request', async () => {
    const planned = await suite.plan('select upper(body) from notes where length(body) > 0');
    expect(planned.counted).toBe(true);
    const { counts } = await planned.evaluate!();
    const { work } = counts!;
    expect((await planned.evaluate!({ onlyCounts: true })).counts).toEqual(counts);
    expect(work.rowsScanned).toBe(3);
    expect(work.rowsProduced).toBeGreaterThanOrEqual(2);
  });

  it('counts the rows of each operator, under the name that the plan gives it', async () => {
    const planned = await suite.plan('select body, tag from notes join tags using (id) order by body limit 5');
    const { work, operatorRows = {} } = (await planned.evaluate!()).counts!;
    const labels = Object.keys(operatorRows);
    const rowsOf = (pattern: RegExp) => operatorRows[labels.find((label) => pattern.test(label))!];
    expect([rowsOf(/join|loop/i), rowsOf(/scan on tags$/i)]).toEqual([2, 2]);
    expect(Object.values(operatorRows).reduce((sum, rows) => sum + rows)).toBe(work.rowsProduced);
    const inPlan = nodesOf(planned.tree).map(({ operator }) => operator);
    expect(inPlan).toEqual(expect.arrayContaining(labels.map((label) => label.replace(/ (on |#).*/, ''))));
  });

  it('digests only the tables that a case reads', async () => {
    const inputsOf = async (sql: string) => (await suite.plan(sql)).inputs();
    const notes = await inputsOf('select id from notes');
    expect(await inputsOf('select body from notes where false')).toEqual({
      ...notes,
      sizes: expect.toBeOneOf([undefined, expect.any(Object)]),
    });
    const tags = await inputsOf('select id from tags');
    expect(tags.schema).not.toBe(notes.schema);
    expect(tags.data).not.toBe(notes.data);
  });

  it('fails a query that cannot run, and goes on', async () => {
    expect(await failureText(suite.rows('select cast(body as integer) from notes'))).toMatch(/^q\.sql:1:\d+: /);
    expect(await suite.rows('select count(*) from tags')).toEqual([['2']]);
  });
}
