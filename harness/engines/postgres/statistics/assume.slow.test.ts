import { expect, it } from 'vitest';
import { printTree } from '../../../golden/tree-text.js';
import { openSuite } from '../../testing/open-suite.js';

const SCHEMA = `
  create extension pg_trgm;
  create table firms (id int primary key);
  create table jobs (id bigint primary key, firm int not null references firms, state text not null, name text, title text,
    urgent boolean not null, args jsonb, tags text[], made timestamptz, expires_at timestamptz, deleted_at timestamptz);
  create index by_firm on jobs (firm, made); create index by_state on jobs (state); create index by_made on jobs (made);
  create index by_expiry on jobs (expires_at); create index if_urgent on jobs (name) where urgent;
  create index by_lower on jobs (lower(name)); create index by_prefix on jobs (name text_pattern_ops);
  create index by_trigram on jobs using gin (title gin_trgm_ops);
  create index by_args on jobs using gin (args); create index by_tags on jobs using gin (tags);`;

it('brings out the plans of a large database', async () => {
  const suite = await openSuite({ engine: 'postgres' }, { 'schema.sql': SCHEMA });
  const SHOWN = {
    "made > now() - interval '1 hour'": 'index=by_made',
    'expires_at < now()': 'index=by_expiry',
    "state = 'failed'": 'index=by_state',
    urgent: 'index=if_urgent',
    'lower(name) = $1 order by id limit 1': 'index=by_lower',
    'firm = $1 and deleted_at is null order by made limit $2': /Limit.*\n +Index Scan.*index=by_firm/,
    'name like $1': /index=by_prefix.*filter=\[jobs.name ~~ \$1\]/,
    "title ilike '%' || $1 || '%' order by id limit 20": /index=by_trigram lookup=\[jobs.title ~~\* '%\$1%+'/,
    'args @> $1 order by id limit 20': 'index=by_args lookup=[jobs.args @> $1]',
    'tags && $1 order by id limit 20': 'index=by_tags lookup=[jobs.tags && $1]',
    '$1::text is null or name like $1': '($1 IS NULL) OR',
    'args @> $1::text::jsonb': 'by_args',
  };
  for (const [condition, shown] of Object.entries(SHOWN)) {
    expect.soft(await suite.text(`select id from jobs where ${condition}`), condition).toMatch(shown);
  }
});

it('takes a table to be small only where several signs agree', async () => {
  const TABLES = {
    'currencies (code text primary key, name text)': 100,
    '"OrderType" (id int primary key, "displayName" text)': 100,
    'categories (id int primary key, name text, parent_id int references categories)': 100,
    'sizes (id smallint primary key)': 100,
    'moods (mood mood primary key)': 3,
    'pollers (id uuid primary key, "lastHeartbeatAt" timestamptz)': 20,
    'countries (id int primary key, name text)': 1e6,
    'people (id int primary key, name text)': 1e6,
    'job_status (id int primary key, status text)': 1e6,
    'team_roles (id int primary key, name text, team_id int)': 1e6,
    'meal_plans (id int primary key, name text, person int references people)': 1e6,
    'devices (id int primary key, owner_id int, heartbeat timestamptz)': 1e6,
    'offers (id int primary key, best boolean not null); create unique index on offers (best) where best': 1e6,
    'heartbeats (server text, heartbeat_at timestamptz)': 1e6,
  };
  const schema = Object.keys(TABLES).map((table) => `create table ${table};`);
  const suite = await openSuite(
    { engine: { name: 'postgres', assume: { tables: { countries: 1e6 } } } },
    { 'schema.sql': `create type mood as enum ('low', 'fair', 'high'); ${schema.join('')}` },
  );
  for (const [table, rows] of Object.entries(TABLES)) {
    const { tree } = await suite.plan(`select * from ${table.split(' ')[0]}`);
    expect.soft(printTree(tree)[0], table).toContain(`~rows=${rows} `);
  }
});

it('looks up the rows under an owner that only refers to a list', async () => {
  const schema = `
    create table plans (id int primary key, name text);
    create table shops (id int primary key, plan int not null references plans);
    create table items (id int primary key, shop int not null references shops, made timestamptz);
    create table sales (id int primary key, item int not null references items);
    create index paged on items (shop, made); create index by_item on sales (item);`;
  const suite = await openSuite({ engine: 'postgres' }, { 'schema.sql': schema });
  const page = await suite.text('select id from items where shop = $1 order by made limit 50 offset 100');
  expect(page).toMatch(/Limit.*\n +Index Scan.*index=paged/);
  expect(await suite.text('select s.id from items i join sales s on s.item = i.id where shop = $1')).toContain(
    'by_item',
  );
});
