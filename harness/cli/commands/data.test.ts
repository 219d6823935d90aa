import { describe, expect, test } from 'vitest';
import { scratchSuite, type ScratchSuite } from '../../testing/scratch-suite.js';

const SCHEMA = `
  create type tier as enum ('gold', 'plain');
  create table customer (id int primary key, name varchar(20) not null, email text unique, tier tier,
    referrer int references customer, token uuid);
  create table sale (id bigint primary key, customer int not null references customer, day date not null,
    total numeric(7, 2) check (total >= 0), status char(4) not null check (status = any (array['new', 'paid'])));
  create table line (sale bigint references sale, n smallint, quantity int, primary key (sale, n));
  create table calendar (day date, week int, holiday boolean);
  create table note (body text, tags int[]);
  create unique index on sale (customer) where status = 'new';`;

const WANTED = {
  constants: `select * from customer where id = 4711 and name like 'Mc%son_' and lower(email) = 'a@b.c' and tier = 'gold'`,
  joins: `select * from customer c, sale s, line l where c.id = s.customer and s.id = l.sale
    and s.day between date '1999-02-01' and date '1999-02-03' and l.quantity in (77, 78) and s.total * 2 > 15000`,
  having: `select customer from sale where extract(year from day) = 1987 group by 1 having count(*) = 9 and sum(total) > 9000`,
  'self-join': `select 1 from customer a join customer b on a.referrer = b.id where b.name = 'Root' and a.email is null`,
  'anti-join': `select 1 from customer c left join sale s on s.customer = c.id where s.id is null and c.name = 'Idle'`,
  exists: `select 1 from sale s where total = 1.23 and exists (select 1 from line where sale = s.id and n = 3)
    and not exists (select 1 from line where sale = s.id and n = 4)`,
  scalar: `select 1 from calendar where holiday and week = (select week from calendar where day = date '2001-01-01')`,
  ratio: `with yearly as (select customer, extract(year from day) y, sum(total) t from sale group by 1, 2)
    select 1 from yearly a join yearly b using (customer) where a.y = 1990 and b.y = 1991 and b.t / a.t > 3`,
  offset: 'select 1 from line where quantity = 4242 and n > 100 limit 1 offset 10',
  arrays: 'select 1 from note where 7777 = any (tags)',
  sets: `select name from customer where id > 9000 intersect select body from note`,
};

const suiteOf = (queries: Record<string, string>, schema = SCHEMA): ScratchSuite =>
  scratchSuite({
    'planlock.yaml': 'data: data',
    'schema.sql': schema,
    'queries/q.sql': Object.entries(queries)
      .map(([name, sql]) => `-- name: ${name}\n${sql};`)
      .join('\n'),
  });

async function answers(suite: ScratchSuite, queries: readonly string[]): Promise<unknown[]> {
  suite.write({ 'queries/ask.yaml': JSON.stringify(queries.map((sql) => ({ sql }))) });
  const { cases } = await suite.json('run', 'ask', '--variant', 'on');
  return cases.map(({ rows, message }) => rows?.[0]?.[0] ?? message);
}

describe.each(['1', '2'])('with seed %s', (seed) => {
  test('every case returns rows from the files, which keep every constraint', async () => {
    const suite = suiteOf(WANTED);
    expect(await suite.run('data', '--seed', seed)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('11 of 11'),
    });
    const { cases } = await suite.json('run', '--variant', 'on');
    expect(cases.filter(({ rows }) => !rows?.length)).toEqual([]);
    const violations = [
      'select count(*) from sale where customer not in (select id from customer)',
      'select count(*) from line where sale not in (select id from sale)',
      'select count(*) from customer where referrer not in (select id from customer)',
      "select count(*) from customer where tier::text not in ('gold', 'plain')",
      "select count(*) from sale where total < 0 or status not in ('new', 'paid')",
      "select count(*) - count(distinct customer) from sale where status = 'new'",
    ];
    expect(await answers(suite, violations)).toEqual(violations.map(() => '0'));
    const variety = ['select count(*) > count(body) from note', 'select count(body) > count(distinct body) from note'];
    expect(await answers(suite, variety)).toEqual(['t', 't']);
  });
});

test('it overwrites nothing without --force, and the seed decides the rows', async () => {
  const suite = suiteOf({ a: WANTED.joins });
  suite.write({ 'data/note.tsv': 'mine' });
  expect(await suite.run('data')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('data/note.tsv exists'),
  });
  expect(suite.contents('data')).toEqual({ 'note.tsv': 'mine' });
  await suite.run('data', '--force');
  const first = suite.contents('data');
  expect(Object.keys(first)).toEqual(['calendar.csv', 'customer.csv', 'line.csv', 'note.csv', 'sale.csv']);
  await suite.run('data', '--force');
  expect(suite.contents('data')).toEqual(first);
  await suite.run('data', '--force', '--seed', '2');
  expect(suite.contents('data')).not.toEqual(first);
});

test('it says what fell short, and how to use the data', async () => {
  const queries = {
    empty: 'select 1 from t where a > 5 and a < 3',
    fails: 'select a / (a - a) from t',
    typo: 'select z from t',
  };
  const suite = suiteOf(
    queries,
    "create table t (a int not null, b text constraint shape check (b ~ '^[0-9]{5}$' and b is not null))",
  );
  suite.write({ 'planlock.yaml': '' });
  const { exitCode, stdout } = await suite.run('data');
  expect(exitCode).toBe(2);
  expect(stdout).toContain('Still empty:\n  q/empty\n');
  expect(stdout).toContain('q/fails: division by zero');
  expect(stdout).toContain('q/typo: queries/q.sql:6:8: column "z" does not exist');
  expect(stdout).toContain('may break:\n  shape\n');
  expect(stdout).toContain('set this in planlock.yaml:\n  data: data\n');
});

test('it avoids rows on which a case would fail', async () => {
  const suite = suiteOf(
    { a: 'select 10 / (a - b) from t', b: 'select 1 from t where a = 3' },
    'create table t (a int, b int)',
  );
  expect((await suite.run('data')).stdout).toContain('2 of 2');
});

test('tables that must refer to each other get rows', async () => {
  const schema = `create table a (id int primary key, b int not null); create table b (id int primary key, a int not null references a);
    alter table a add foreign key (b) references b`;
  const suite = suiteOf({ a: 'select 1 from a where id = 50' }, schema);
  expect((await suite.run('data')).stdout).toContain('1 of 1');
  expect(await answers(suite, ['select count(*) from a where b not in (select id from b)'])).toEqual(['0']);
});
