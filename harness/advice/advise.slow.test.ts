import { expect, it } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';

const SCHEMA = `
  create extension pg_trgm;
  create type stage as enum ('new', 'sent', 'done');
  create table depots (id int primary key);
  create table parcels (id bigint primary key, depot int not null references depots, code varchar(20) not null, sender text,
    stage stage not null, notes jsonb, labels text[], made timestamptz not null, "Due At" date);
  create table scans (day date not null, parcel bigint not null) partition by range (day);
  create table scans_1 partition of scans for values from ('2024-01-01') to ('2025-01-01');
  create table scans_2 partition of scans for values from ('2025-01-01') to ('2026-01-01');`;

const FIXES = {
  'select 1 from parcels where code = $1': 'ON parcels (code);',
  'select 1 from parcels where "Due At" = $1': 'ON parcels ("Due At");',
  'select id from parcels where depot = $1 order by made desc limit $2': 'ON parcels (depot, made);',
  'select 1 from parcels where lower(sender) = $1': 'ON parcels (lower(sender));',
  "select id from parcels where stage in ('new', 'sent') order by code limit 5":
    "(code) WHERE stage = ANY ('{new,sent}'::stage[]);",
  "select 1 from parcels where sender like $1 || '%'": '(sender text_pattern_ops);',
  'select 1 from parcels where sender ilike $1': 'USING gin (sender gin_trgm_ops);',
  'select 1 from parcels where notes @> $1': 'USING gin (notes jsonb_path_ops);',
  'select 1 from parcels where labels @> $1': 'USING gin (labels);',
  'delete from depots where id = $1': 'ON parcels (depot);',
  'select day from scans where parcel = $1': 'CREATE INDEX scans_parcel_idx ON scans (parcel);',
};

const queriesOf = (texts) =>
  Object.fromEntries(texts.map((sql, place) => [`queries/q${String(place).padStart(2, '0')}.sql`, sql]));

it('proves a fix of each kind, and the migration that it prints leaves no finding', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'engine: postgres',
    'schema.sql': SCHEMA,
    ...queriesOf(Object.keys(FIXES)),
  });
  const { cases, add } = await suite.json('advise');
  expect(cases.map(({ findings }) => findings.map(({ fix }) => fix))).toEqual(
    Object.values(FIXES).map((fix) => [expect.stringContaining(fix)]),
  );
  for (const { findings } of cases) expect(findings[0].work.after).toBeLessThan(findings[0].work.before / 10);
  expect(add.find(({ statement }) => statement.includes('(depot, made)')).cases).toEqual(['q02', 'q09']);
  expect(add).toHaveLength(cases.length - 1);

  suite.write({ 'schema.sql': SCHEMA + (await suite.run('advise', '--format', 'sql')).stdout });
  expect((await suite.run('advise')).stdout).toContain('No findings in 11 cases.');
});

it('lists the indexes that are unused or covered, and none that enforces something', async () => {
  const schema = `${SCHEMA}
    create index by_depot on parcels (depot); create index by_depot_made on parcels (depot, made);
    create index by_sender on parcels (sender); create unique index one_code on parcels (code);
    create index by_parcel on scans (parcel);`;
  const queries = queriesOf([
    'select id from parcels where depot = $1 order by made limit 5',
    'select day from scans where parcel = $1',
  ]);
  const suite = scratchSuite({ 'planlock.yaml': 'engine: postgres', 'schema.sql': schema, ...queries });
  expect(await suite.json('advise')).toMatchObject({
    add: [],
    unused: [{ statement: 'DROP INDEX CONCURRENTLY by_sender;' }],
    covered: [{ name: 'by_depot', by: 'by_depot_made' }],
  });
  expect((await suite.json('advise', 'q00')).unused).toEqual([]);
});

it('stops harm, and lets all else pass', async () => {
  const suite = scratchSuite({
    'planlock.yaml': '{ engine: postgres, fail-on: harm }',
    'schema.sql': `${SCHEMA} create index by_code on parcels (code);`,
    'queries/known.sql': 'select id from parcels where sender = $1',
    'queries/by-code.sql': 'select id from parcels where code = $1',
    'queries/old.sql': 'select 1',
  });
  const check = async (...flags) => {
    const { exitCode, cases } = await suite.json('check', ...flags);
    return [exitCode, ...cases.flatMap(({ id, findings }) => findings.map(({ fix }) => `${id} ${fix}`))];
  };
  expect((await check())[0]).toBe(1);
  expect((await suite.run('update')).stdout).toMatch(/Findings accepted.*known.*missing-index/s);

  suite.remove('queries/old.sql');
  suite.write({
    'queries/sum.sql': 'select count(*) from parcels',
    'queries/known.sql': 'select id, code from parcels where sender = $1',
  });
  expect(await check()).toEqual([0]);
  expect(await check('--fail-on', 'regressed')).toEqual([1]);

  suite.write({ 'schema.sql': SCHEMA, 'queries/new.sql': 'select id from parcels where made = $1' });
  expect(await check()).toEqual([
    1,
    'by-code CREATE INDEX CONCURRENTLY parcels_code_idx ON parcels (code);',
    'new CREATE INDEX CONCURRENTLY parcels_made_idx ON parcels (made);',
  ]);
});

it('leaves the plans of later cases as they were before a trial', async () => {
  const files = { 'planlock.yaml': 'engine: postgres', 'schema.sql': SCHEMA };
  const suite = scratchSuite({
    ...files,
    ...queriesOf([...Object.keys(FIXES).slice(0, 3), 'select count(*) from parcels']),
  });
  await suite.run('update');
  expect(suite.read('golden/postgres/q03.on.plan')).toContain('~rows=1000000');
  expect((await suite.json('check')).exitCode).toBe(0);
});
