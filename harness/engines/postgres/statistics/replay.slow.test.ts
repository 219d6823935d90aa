import { describe, expect, it } from 'vitest';
import type { PlanNode } from '../../../../src/base/tree.js';
import { nodesOf } from '../../../model/plan-tree/nodes.js';
import { scratchSuite } from '../../../testing/scratch-suite.js';
import { failureText, openSuite } from '../../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../../testing/server.js';

const SCHEMA = `
  create table customers (id integer primary key, country text, city text);
  create table products (id integer primary key, name text);
  create table orders (id integer primary key, customer integer, product integer, status text, placed timestamptz);
  create index orders_status on orders (status);
  create index orders_customer on orders (customer);
  create index orders_placed on orders (placed);
  create index products_name on products (lower(name));
  create statistics places on country, city from customers;`;

/** Nearly every order is shipped, and nearly every customer is from one country. */
const SKEWED_ROWS = `
  insert into customers select n, case when n % 200 = 0 then 'IS' else 'US' end, case when n % 200 = 0 then 'Vik' else 'c' || n % 9 end
    from generate_series(1, 20000) n;
  insert into products select n, 'Product ' || least(n, 1500) from generate_series(1, 3000) n;
  insert into orders select n, 1 + n * 7 % 20000, 1 + n % 3000,
      case when n % 5000 = 0 then 'lost' when n % 40 = 0 then 'open' else 'shipped' end, now() - n * interval '1 minute'
    from generate_series(1, 150000) n;
  alter table customers set (autovacuum_enabled = off);
  alter table products set (autovacuum_enabled = off);
  alter table orders set (autovacuum_enabled = off);`;

const JOIN = 'select * from orders o join customers c on c.id = o.customer join products p on p.id = o.product';
const QUERIES = [
  ...['lost', 'open', 'shipped'].map((status) => `select * from orders where status = '${status}'`),
  ...['lost', 'shipped'].map((status) => `${JOIN} where status = '${status}'`),
  `${JOIN} where country = 'IS'`,
  `${JOIN} where c.id = 7`,
  "select * from products where lower(name) = 'product 7'",
  "select * from products where lower(name) = 'product 1500'",
  'select customer from orders where customer between 5000 and 6000',
  "select * from orders where placed between now() - interval '11 days' and now() - interval '10 days'",
  "select * from customers where country = 'IS' and city = 'Vik'",
];

const shapeOf = ({ operator, attributes: { table, index }, children }: PlanNode): unknown[] => [
  operator,
  table,
  index,
  children.map(shapeOf),
];

describe.skipIf(!SERVER_URL)("a server's statistics", () => {
  const database = testDatabase(SCHEMA + SKEWED_ROWS);

  it.each([undefined, 19])(
    "give the server's join orders, scan types and estimates, on version %s",
    async (version) => {
      const { stdout, stderr } = await scratchSuite().run('statistics', '--url', database.url, '--samples');
      expect(stderr).toContain('sample values');
      const server = await openSuite({ engine: { name: 'postgres', url: database.url } });
      const replay = await openSuite(
        { engine: { name: 'postgres', statistics: 'statistics.json', version } },
        { 'schema.sql': SCHEMA, 'statistics.json': stdout },
      );
      const operators = new Set<string>();
      for (const sql of QUERIES) {
        const [real, replayed] = [await server.plan(sql), await replay.plan(sql)];
        expect(shapeOf(replayed.tree), sql).toEqual(shapeOf(real.tree));
        expect(replayed.tree.estimates!.rows! / real.tree.estimates!.rows!, sql).toBeCloseTo(1, 1);
        expect(replayed.warnings).toEqual([]);
        for (const { operator } of nodesOf(real.tree)) operators.add(operator);
      }
      expect([...operators]).toEqual(
        expect.arrayContaining(['Seq Scan', 'Index Scan', 'Index Only Scan', 'Hash Join', 'Nested Loop']),
      );
    },
  );
});

describe.skipIf(!SERVER_URL)('the statistics of a database with a collation and secrets', () => {
  const schema = `
    create table users (email text, active bool);
    create index on users (email);
    create table tickets (state text);
    alter table tickets enable row level security;`;
  const database = testDatabase(
    `${schema}
     insert into users select chr(65 + n % 2 * 32 + n % 26) || n || '@example.com', n % 10 > 0 from generate_series(1, 5000) n;
     insert into tickets select 'open' from generate_series(1, 5000);`,
    "template template0 locale_provider icu icu_locale 'en-US'",
  );
  const capture = async (url: string, ...flags: string[]): Promise<string> =>
    (await scratchSuite().run('statistics', '--url', url, ...flags)).stdout;
  const replay = (statistics: string, ddl = schema) =>
    openSuite({ engine: { name: 'postgres', statistics: 's.json' } }, { 'schema.sql': ddl, 's.json': statistics });

  it('keep the collation and the shares of labels when they leave out samples', async () => {
    expect(await capture(database.url, '--samples')).toContain('@example.com');
    const statistics = await capture(database.url, '--no-samples');
    expect(statistics).not.toMatch(/@example\.com|open/);
    const suite = await replay(statistics);
    expect(await suite.text("select * from users where email like 'b1%'")).toMatch(/^Seq Scan/);
    const planned = await suite.plan('select * from users where not active');
    expect([planned.tree.estimates?.rows, planned.warnings]).toEqual([500, []]);
  });

  it('say what they lack: a collation, a renamed column, and what row-level security hid', async () => {
    const statistics = await capture(`${database.url}?options=-c%20role%3Dpg_read_all_data`, '--samples');
    const withoutCollation = JSON.stringify({ ...JSON.parse(statistics), collation: undefined }).replace(
      '"histogram_bounds":"{',
      '$&zz,',
    );
    const suite = await replay(withoutCollation, `${schema} alter table users rename active to enabled`);
    expect(suite.engine.notes).toEqual([expect.stringContaining('collation is not en-US')]);
    expect((await suite.plan('select * from users where enabled')).warnings).toEqual([
      expect.stringMatching(/no statistics for users\.enabled.*renamed/),
    ]);
    expect((await suite.plan("select * from tickets where state = 'open'")).warnings).toEqual([
      expect.stringMatching(/no statistics for tickets\.state.*row-level security/),
    ]);
  });
});

describe('a statistics file', () => {
  const engine = { name: 'postgres', statistics: 'statistics.json' };
  const column = (name: string, figures: object) => ({ name, inherited: false, figures });
  const header = { format: 'planlock-statistics', version: 1 };

  it('makes a table of 8 GB, and says where the schema has moved on', async () => {
    const events = {
      ...{ schema: 'public', name: 'events', kind: 'table', extended: [] },
      ...{ pages: 1e6, relpages: 1e6, reltuples: 1e8, relallvisible: 0 },
      columns: [
        column('id', { n_distinct: '-1', avg_width: '4', null_frac: '0' }),
        column('kind', { n_distinct: '2', most_common_vals: '{a,b}', most_common_freqs: '{0.5,0.5}' }),
        column('dropped', { n_distinct: '1' }),
      ],
    };
    const settings = {
      work_mem: '4194304',
      seq_page_cost: '2',
      cpu_tuple_cost: '0',
      enable_seqscan: 'on',
      enable_indexscan: 'on',
    };
    const statistics = {
      ...header,
      server: '19.1',
      captured: '2024-05-06T07:08:09.000Z',
      settings,
      relations: [events],
    };
    const suite = await openSuite(
      { engine },
      {
        'schema.sql': 'create table events (id integer primary key, kind integer); create table added (id integer);',
        'statistics.json': JSON.stringify(statistics),
      },
    );
    expect((await suite.plan('select * from events')).tree.estimates).toEqual({ rows: 1e8, cost: 2e6 });
    expect(await suite.text('select * from events where id = 5')).toContain(
      'Index Scan table=events index=events_pkey',
    );
    expect(await suite.text("select 'today'::date")).toContain('2024-05-06');
    const planned = await suite.plan('select * from events, added');
    expect(planned.evaluate).toBeUndefined();
    expect(planned.warnings!.toSorted()).toEqual([
      'the statistics file does not hold added, so it is planned as a small table',
      'the statistics of events do not fit the schema: kind',
    ]);
  });

  it.each([
    ['{', 'statistics.json is not JSON'],
    [JSON.stringify({ ...header, version: 2 }), 'has format version 2, which needs a newer planlock'],
    [JSON.stringify(header), 'is not a statistics file (at server)'],
  ])('is refused if it is %s', async (text, message) => {
    expect(await failureText(openSuite({ engine }, { 'statistics.json': text }))).toContain(message);
  });
});
