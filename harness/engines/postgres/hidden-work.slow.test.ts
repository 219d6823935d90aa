import { describe, expect, it } from 'vitest';
import { sharedSuite } from '../testing/open-suite.js';

const SCHEMA = `
  create table teams (id int primary key, name text);
  create table boards (id int primary key, team int references teams on delete cascade);
  create table cards (id int primary key, team int references teams on delete cascade,
    board int references boards on delete cascade, parent int references cards on delete cascade);
  create table notes (id int primary key, card int references cards);
  create table orders (year int, reference text, team int) partition by list (year);
  create table orders_a partition of orders for values in (1);
  create table orders_b partition of orders for values in (2);
  create index on orders (reference);`;

describe('in PGlite', () => {
  const suite = sharedSuite(() => ({ engine: { name: 'postgres' } }), { 'schema.sql': SCHEMA });
  const linesWith = async (sql: string, pattern: RegExp) => (await suite.text(sql)).match(pattern) ?? [];

  it("shows a table's keys under each cascade that leads to it", async () => {
    expect(await linesWith('delete from teams where id = $1', /notes_card_fkey/g)).toHaveLength(2);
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
  ])('gives the numbers of %s', async (sql, numbers) => {
    expect(await linesWith(sql, /count=\S+(?: offset=\S+)?/g)).toEqual(numbers);
  });

  it('tells a join above partitions from a cross product', async () => {
    const from = 'select name from orders, teams where reference = $1';
    expect(await suite.text(`${from} and teams.id = orders.team`)).toMatch(/^Nested Loop .*type=inner/);
    expect(await suite.text(from)).toMatch(/^Nested Loop .*type=cross/);
  });
});
