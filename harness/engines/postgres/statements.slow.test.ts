import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Case } from '../../model/case.js';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { itSeesEveryEdit } from '../testing/mutation/it-sees-every-edit.js';
import { failureText, openSuite, sharedSuite, suiteFiles, type OpenSuite } from '../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../testing/server.js';

const BLOG = readFileSync(new URL('fixtures/blog.sql', import.meta.url), 'utf8');

function itPlansTheBlog(suite: OpenSuite): void {
  const warningsOn = async (sql: string) => (await suite.plan(sql)).warnings!.join('\n');
  const countsOf = async (sql: string) => (await (await suite.plan(sql)).evaluate!()).counts!;

  it.each([
    ['select name from users where id = :id', /^Index Scan plan=generic .* lookup=\[users.id = \$1\]/],
    ['select id from users where $1 is null or id = $1', /filter=\[\(\$1 IS NULL\) OR \(users.id = \$1\)\]/],
    ['select concat($1, name) from users limit $2', /concat\(\$1, name\)/],
    ['insert into users (id, login) values ($1, $2)', /^Insert plan=generic target=users/],
    ['select post from likes where day = $1', /table=likes_2020 .*\n.*table=likes_2021 /],
    ["select post from likes where day = $1 and day < '2021-01-01'", /^(?!.*likes_2021).*table=likes_2020 /s],
  ])('gives the generic plan of %s', async (sql, plan) => {
    expect(await suite.text(sql)).toMatch(plan);
    expect(await suite.plan(sql)).not.toHaveProperty('evaluate');
  });

  it('points to the place of an error in a generic statement, and goes on', async () => {
    expect(await failureText(suite.plan('select 1 from users where id = :a + :b'))).toMatch(
      /^q\.sql:1:35: .*add a cast/,
    );
    expect(await failureText(suite.plan('select $1::int,\n nope from users'))).toMatch(/^q\.sql:2:2: .*nope/);
    expect(await suite.rows('select count(*) from pg_prepared_statements')).toEqual([['0']]);
  });

  it.each<[string, Case['parameters'][string], string]>([
    ['name = $1', 42, "'42'::text"],
    ['id = $1', 42, 'users.id = 42'],
    ['id = any($1)', [1, 2], "'{1,2}'::integer[]"],
    ['tags && $1', ['a b'], `'{"a b"}'::text[]`],
    ['doc @> $1', { a: 1 }, `'{"a": 1}'::jsonb`],
    ['doc @> $1', ['a'], `'["a"]'::jsonb`],
  ])('reads the value in %s, %j, by its place', async (condition, value, shown) => {
    const { tree } = await suite.plan(`select id from users where ${condition}`, { parameters: { 1: value } });
    expect([tree.attributes.filter, tree.attributes.lookup].join()).toContain(shown);
  });

  it("shows each foreign key's lookup under a DELETE, through cascades", async () => {
    const sql = 'delete from users where id = 7';
    expect(await suite.text(sql)).toMatch(
      new RegExp(
        String.raw`\n  \w.* subplan=Foreign Key posts_author_fkey table=posts .*on-delete=cascade` +
          String.raw`(?:.*\n)*    Append subplan=Foreign Key likes_post_fkey on-delete=no action\n.*likes_2020 .*post = \$1`,
      ),
    );
    expect((await (await suite.plan(sql)).inputs()).objects).toHaveProperty(['index posts_author']);
    expect(await suite.text('update users set name = null')).not.toContain('Foreign Key');
  });

  it.each([
    ["select * from likes where day = '1999-01-01'", /down to false, so it reads no table/],
    ['select name from moods where id = 3', /^moods has 20 rows, too few for an index to matter/],
    ['select is_busy(1)', /^$/],
    ['select twice(id), (select count(*) from moods) from users where id = 3', /^$/],
  ])('says what the golden of %s does not guard', async (sql, warning) => {
    expect(await warningsOn(sql)).toMatch(warning);
  });

  it('counts what is costly', async () => {
    const calls = await countsOf('select twice(id) from moods');
    expect(calls).toMatchObject({ evaluations: { twice: 20 }, work: { callCost: 800 } });
    expect((await (await suite.plan('select 1')).evaluate!()).watched).toContain('twice');
    const { work } = await countsOf('select a.id from moods a join moods b on a.id < b.id order by a.name');
    expect(work).toMatchObject({ pairsCompared: 400, rowsBuffered: expect.toBeOneOf([20, 190]) });
    expect((await countsOf('select id from posts where score = 3')).work.rowsExamined).toBe(4000);
  });

  it('gives the sizes of the tables that it scans', async () => {
    expect((await (await suite.plan('select * from posts')).inputs()).sizes).toEqual({
      posts: 4000,
    });
  });

  it('counts the same in every run, or says why it does not count', async () => {
    const sql = 'select id from posts where random() < 0.5';
    expect(await countsOf(sql)).toEqual(await countsOf(sql));
    const sample = 'select id from posts tablesample bernoulli (10)';
    expect(await suite.plan(sample)).toMatchObject({
      counted: false,
      warnings: [expect.stringContaining('REPEATABLE')],
    });
    expect(await suite.plan(`${sample} repeatable (4)`)).toMatchObject({ counted: true, warnings: [] });
    expect(await suite.text(`${sample} repeatable (4)`)).toMatch(
      /sampling-parameters=\['10'::real\] repeatable-seed=.*4/,
    );
  });
}

describe('in PGlite', () => {
  itPlansTheBlog(sharedSuite(() => ({ engine: { name: 'postgres', counts: true } }), { 'schema.sql': BLOG }));
  itSeesEveryEdit({ name: 'postgres' }, 100);
});

describe.skipIf(!SERVER_URL)('on a server', () => {
  const database = testDatabase(BLOG);
  const engine = (more: object = {}) => ({ engine: { name: 'postgres', url: database.url, counts: true, ...more } });

  itPlansTheBlog(sharedSuite(engine));

  it('plans and runs a case that has values by the generic plan, on request', async () => {
    const suite = await openSuite(engine({ settings: { plan_cache_mode: 'force_generic_plan' } }));
    const [sql, parameters] = ['select id from users where name = :name and id = any(:ids)', { name: 7, ids: [7, 8] }];
    expect(await suite.text(sql, { parameters })).toMatch(/plan=generic[^]*ANY \(\$2\)/);
    expect(await suite.rows(sql, { parameters })).toEqual([['7']]);
  });

  it('only explains a write, whatever the command', async () => {
    const [[version]] = (await database.run("select current_setting('server_version_num')::int")) as [[number]];
    const merge = 'merge into users using moods on users.id = moods.id when matched then delete';
    const writes = [
      "insert into log (note) values ('new')",
      'insert into log (note) values ($1)',
      "insert into moods select id, name from users on conflict (id) do update set name = 'taken'",
      "update moods set name = 'changed' returning id",
      'delete from likes',
      'delete from users where id = :id',
      'with gone as (delete from likes returning post) select count(*) from gone',
      "with added as (insert into log (note) values ('unread')) select 1",
      'select * into copied from users',
      'select id from users for update',
      ...(version >= 150_000 ? [merge] : []),
    ];
    const tables = ['users', 'posts', 'likes', 'moods', 'log', 'log_id_seq', 'pg_class'];
    const digests = tables.map((table) => `(select md5(array_agg((xmin, xmax)::text)::text) from ${table})`);
    const state = () => database.run(`select ${digests.join()}, (select is_called from log_id_seq)`);
    const before = await state();
    const queries = Object.fromEntries(writes.map((sql, index) => [`queries/w${index}.sql`, sql]));
    const gate = scratchSuite(suiteFiles(engine(), queries));
    const statuses = { update: 'written', check: 'pass', run: 'skipped', verify: 'skipped' };
    for (const [command, status] of Object.entries(statuses)) {
      expect((await gate.json(command)).cases, command).toMatchObject(writes.map(() => ({ status })));
    }
    expect(await state()).toEqual(before);
  });

  it("does not fail when only the server's clock has moved, and still guards the plan", async () => {
    await database.run(
      "create table ticks as select now() + i * interval '1 ms' as at from generate_series(1, 5000) i; analyze ticks",
    );
    const gate = scratchSuite(suiteFiles(engine(), { 'queries/q.sql': 'select * from ticks where at > now()' }));
    await gate.run('update');
    await database.run("update ticks set at = at - interval '1 day'; analyze ticks");
    expect((await gate.json('check')).cases).toMatchObject([
      { status: 'pass', warnings: expect.arrayContaining(["estimates are not compared: it reads the server's clock"]) },
    ]);
    await database.run('create index on ticks (at)');
    expect((await gate.json('check')).cases).toMatchObject([{ status: 'drift' }]);
  });

  it("masks the url's password in a plan", async () => {
    const url = new URL(database.url);
    url.password ||= 'unasked-for-password';
    const suite = await openSuite(engine({ url: url.href }));
    expect(await suite.text(`select 'host=here password=${url.password}'`)).toContain('host=here password=***');
  });
});
