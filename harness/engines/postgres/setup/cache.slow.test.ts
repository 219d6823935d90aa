import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runInProcess } from '../../../testing/run-in-process.js';
import { scratchSuite } from '../../../testing/scratch-suite.js';

it('gives the same goldens from each stage of the cache as without it', async () => {
  const suite = scratchSuite({
    'planlock.yaml': `
      engine: { name: postgres, counts: true, assume: { tables: { leases: 50000 } } }
      schema: migrations
      data: data
      encoding: latin1
      estimates: { tolerance: 0 }`,
    'migrations/1.sql': `
      create extension pg_trgm;
      create table items (id serial primary key, name text);
      create unlogged table leases (id int primary key, holder text);
      create unlogged table draws as select random() as share, gen_random_uuid() as id from generate_series(1, 2000);
      alter role postgres set enable_indexscan = off;`,
    'data/items.csv': Buffer.from('id,name\n1,caf\xe9\n2,tea\n', 'latin1'),
    'queries/all.sql': `
      select * from leases where id = 5;
      select * from draws where share < 0.3 and id < '80000000-0000-0000-0000-000000000000';
      select * from items where name % 'tea' and random() < 2;`,
  });
  const cache = join(suite.dir, 'cache');
  const run = (PLANLOCK_CACHE, ...argv) => runInProcess(argv, { cwd: suite.dir, env: { PLANLOCK_CACHE } });
  const entries = () => readdirSync(join(cache, 'pglite')).map((name) => join(cache, 'pglite', name));
  const expectSameAsUncached = async () => {
    await run('off', 'update', '--refresh');
    const { stdout } = await run(cache, 'update', '--refresh', '--format', 'json');
    expect(JSON.parse(stdout).cases.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass']);
  };

  await run(cache, 'check');
  const saved = entries().map((path) => [path, statSync(path).ino]);
  await expectSameAsUncached();
  expect(entries().map((path) => [path, statSync(path).ino])).toEqual(saved);

  suite.write({
    'migrations/2.sql': 'insert into draws select random(), gen_random_uuid() from draws; analyze draws;',
  });
  await expectSameAsUncached();
  expect(entries()).toHaveLength(saved.length + 3);

  suite.write({ 'data/items.csv': 'id,name\n1,tea\n2,tea\n' });
  expect((await run(cache, 'check')).stdout).toContain('the data changed');

  await run(cache, 'update');
  for (const path of entries()) truncateSync(path, 1000);
  expect((await run(cache, 'check')).exitCode).toBe(0);
});

it.each([
  [
    'a cache of sequence values',
    'create table t (a bigint generated always as identity (cache 100), b int); insert into t (b) values (1)',
    'insert into t (b) values (2)',
    'select max(a) from t',
  ],
  [
    'a setting of its own',
    'set app.tenant = 1',
    'create table t as select 1',
    "select current_setting('app.tenant', true) is null",
  ],
])('is not misled by a migration that leaves %s in the session', async (_, first, second, query) => {
  const suite = scratchSuite({
    'planlock.yaml': '{ engine: { name: postgres, assume: false }, schema: migrations }',
    'migrations/1.sql': first,
    'migrations/2.sql': second,
    'queries/q.sql': query,
  });
  const rows = async () => (await suite.json('run')).cases[0].rows;
  const fresh = await rows();
  suite.edit('migrations/2.sql', (text) => `${text} -- a comment`);
  expect([await rows(), fresh]).toEqual([fresh, [[expect.any(String)]]]);
});
