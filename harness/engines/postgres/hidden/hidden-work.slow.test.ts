import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { PAGE_ROWS } from '../../../analysis/numbers.js';
import { openSuite, sharedSuite, type OpenSuite } from '../../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../../testing/server.js';

const SCHEMA = readFileSync(new URL('../fixtures/hidden-work.sql', import.meta.url), 'utf8');

/** With scans of whole tables discouraged, an index is used wherever it can be. */
const disable = ['enable_seqscan', 'enable_bitmapscan'];

function itShowsHiddenWork(suite: OpenSuite): void {
  const matches = async (sql: string, pattern: RegExp) => (await suite.text(sql, { disable })).match(pattern) ?? [];
  const warningsOn = async (sql: string) =>
    (await suite.plan(sql, { disable })).warnings!.filter((warning) => warning.includes('not planned'));
  const CONDITIONS = /(?:lookup|filter)=\[[^\]]*\]/g;

  it("shows a table's keys under each cascade that leads to it", async () => {
    expect(await matches('delete from teams where id = $1', /notes_card_fkey/g)).toHaveLength(2);
  });

  it.each([
    ['delete from codes', /lookup=\[by_char.code = \$1\]/],
    ['delete from codes', /filter=\[\(by_text.code\)::bpchar = \$1\]/],
    ['delete from labels', /lookup=\[labelled.label = \$1\]/],
    ['delete from orders', /subplan=Foreign Key parcels_year_reference_fkey table=parcels/],
    ['delete from orders', /subplan=Foreign Key refunds_year_reference_fkey table=refunds/],
    ["update labels set id = 'a'", /subplan=Foreign Key labelled_label_fkey .*on-update=cascade/],
    ["insert into labels values ('a') on conflict (id) do update set id = 'b'", /on-update=cascade/],
  ])('under %s, makes the lookup %s once', async (sql, lookup) => {
    expect(await matches(sql, new RegExp(lookup, 'g'))).toHaveLength(1);
  });

  it.each([
    "update labels set note = case when id is distinct from 'a' then id end",
    "insert into labels values ('a') on conflict (id) do update set id = excluded.id returning note",
    "insert into labels values ('a') on conflict (id) do update set id = labels.id, note = 'b'",
    'delete from orders where year = 3',
  ])('makes no lookup for %s', async (sql) => {
    expect(await suite.text(sql)).not.toContain('subplan=Foreign Key labelled');
    expect(await suite.text(sql)).not.toContain('refunds');
  });

  it.each([
    ['select * from teams limit 10 offset 20', ['count=10 offset=20']],
    ['select * from teams offset $1 rows fetch first row only', ['count=1 offset=$1']],
    ["select * from teams limit '5'::int for update", ['count=5']],
    [
      'select (select name from teams limit 1) from (select * from cards limit 7) c limit 3',
      ['count=3', 'count=1', 'count=7'],
    ],
    ['select 1 as limit from teams where exists (select from cards limit 1) limit 4', ['count=4']],
    ['select * from page(1, 2)', ['count=size offset=skip']],
    ['select * from first_teams', ['count=6']],
  ])('gives the numbers of %s', async (sql, numbers) => {
    expect(await matches(sql, /count=\S+(?: offset=\S+)?/g)).toEqual(numbers);
  });

  it.each([
    ['update cards set (team, board) = (1, 2), parent = null from teams, notes', 'assigns=[board, parent, team]'],
    ['with t as (update teams set name = null) update cards set team = 1', 'assigns=[name]'],
    ['select from teams for no key update skip locked', 'lock=[no key update, skip locked]'],
  ])('shows what only the text of %s says', async (sql, shown) => {
    expect(await suite.text(sql)).toContain(shown);
  });

  it('tells a join above partitions from a cross product', async () => {
    const from = 'select name from orders, teams where reference = $1';
    const options = { disable: ['enable_hashjoin', 'enable_mergejoin', 'enable_seqscan'] };
    expect(await suite.text(`${from} and teams.id = orders.team`, options)).toMatch(/^Nested Loop .*type=inner/);
    expect(await suite.text(from)).toMatch(/^Nested Loop .*type=cross/);
  });

  it.each([
    ['insert into lines values ($1, $2)', ['lookup=[teams.id = $1]']],
    ['update lines set team = 1', ['lookup=[teams.id = $1]', 'lookup=[boards.id = $2]']],
    ['update lines set amount = 1', []],
    ['delete from lines', ['lookup=[cards.id = $1]']],
    ['select by_number(1)', ['filter=[(teams.id)::numeric = $1]']],
    ['select in_sql(1, 2)', ['lookup=[cards.id = $1]', 'filter=[cards.team = cards.board]']],
    [
      'select walk(1)',
      ['lookup=[teams.id = $1]', 'lookup=[c.id = $1]', 'filter=[(boards.id)::numeric = $1]', 'lookup=[notes.id = $1]'],
    ],
    ['insert into vouchers values (1)', ['filter=[(teams.id)::numeric = $1]']],
    ['select tidies()', ['lookup=[notes.id = $1]']],
    ['select app.secret(1)', ['lookup=[v.id = $1]']],
  ])('plans the statements that %s sets off', async (sql, conditions) => {
    expect(await warningsOn(sql)).toEqual([]);
    expect(await matches(sql, CONDITIONS)).toEqual(conditions);
  });

  it('says how often each runs', async () => {
    expect(await suite.text('insert into batches values (1)')).toMatch(/subplan=Trigger batches_added .*runs=once/);
    expect(await matches('select * from by_number(1)', /subplan=Function by_number .*runs=once/g)).toHaveLength(1);
    const perRow = await matches('select by_number(id) + 1 from cards order by by_number(id)', /subplan=Function .*/g);
    expect(perRow).toEqual([expect.not.stringContaining('runs=')]);
    expect(await suite.text('select walk(1)')).toMatch(/\n {4}\w.*subplan=Function walk\n.*table=boards/);
  });

  it('names dynamic SQL and a statement that cannot be planned, and plans the rest', async () => {
    expect(await warningsOn('select partly()')).toEqual([
      expect.stringMatching(/function partly .*dynamic SQL/),
      expect.stringMatching(/function partly .*"gone" does not exist/),
    ]);
    expect(await suite.text('select partly()')).toContain('subplan=Function partly table=teams');
  });

  it("knows the objects of a trigger's statements, to name a cause", async () => {
    const { objects } = await (await suite.plan('delete from lines')).inputs();
    expect(Object.keys(objects!)).toEqual(
      expect.arrayContaining(['function check_line', 'trigger lines_checked', 'index cards_pkey']),
    );
  });
}

describe('in PGlite', () => {
  const newer = `
    create extension btree_gist;
    create table rooms (id int, during daterange, primary key (id, during without overlaps));
    create table stays (room int, during daterange, foreign key (room, period during) references rooms (id, period during));
    create table loose (code char(3) references codes not enforced);
    create function atomic(n int) returns text set search_path = '' begin atomic select name from teams where id = n; end;`;
  const suite = sharedSuite(() => ({ engine: { name: 'postgres' } }), { 'schema.sql': SCHEMA + newer });
  itShowsHiddenWork(suite);

  it("plans a function's LIMIT for a typical page", async () => {
    const { tree } = await suite.plan('select * from page(1, 2)');
    expect(tree.children[0]?.estimates?.rows).toBe(PAGE_ROWS);
  });

  it('follows what newer versions have', async () => {
    expect(await suite.text('delete from rooms')).toContain('stays.during && $2');
    expect(await suite.text('delete from codes')).not.toContain('loose');
    expect(await suite.text('select atomic(1)')).toMatch(/subplan=Function atomic table=teams .*id = \$1/);
    expect(
      await suite.text(
        'merge into boards b using teams t on t.id = b.id when matched and b.id > 1 then delete when matched then update set team = 1',
      ),
    ).toMatch(/assigns=\[team\] actions=\[matched: delete, matched: update\][^]*Foreign Key cards_board_fkey/);
  });
});

describe.skipIf(!SERVER_URL)('on a server', () => {
  const database = testDatabase(SCHEMA);
  const engine = () => ({ engine: { name: 'postgres', url: database.url } });
  itShowsHiddenWork(sharedSuite(engine));

  it("leaves a table's policies out of a key's lookup", async () => {
    await database.run(
      'alter table notes enable row level security, force row level security; create policy few on notes using (id < 3)',
    );
    const suite = await openSuite(engine());
    expect(await suite.text('delete from cards')).toMatch(/notes_card_fkey table=notes filter=\[notes.card = \$1\] /);
  });
});
