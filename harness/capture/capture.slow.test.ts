import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SERVER_URL, testDatabase } from '../engines/testing/server.js';
import { scratchSuite } from '../testing/scratch-suite.js';

const SHOP = `create type mood as enum ('good', 'bad');
create table orders (id bigint primary key, token uuid, total numeric, placed timestamptz, paid boolean, mood mood, extra jsonb, note text);`;

/** None of these plans once its constants are bare parameters. */
const AWKWARD = [
  `select id from orders where placed > now() - interval '3 days' and placed < date '2031-01-01'`,
  `select id from orders where placed > now() - '3 days'::interval * 7031`,
  'select extract(year from placed), round(avg(total), 2) from orders group by extract(year from placed)',
  `select date_trunc('day', placed), count(1) from orders group by date_trunc('day', placed) order by 1`,
  `select sum(case when note = 'secret' then 1 else 0 end), max(case when paid then 7031 end) + 1 from orders`,
  `select json_build_object('a', id, 'b', 7031, 'c', concat('secret', note)), 1 + 2 from orders`,
  'select id from orders where id = any(array[7031, 2]) and total > 2 * 3',
  `select id from orders o join (values (7031, 1.5, true), (2, 2.5, false)) v (n, total, paid) on v.n = o.id and v.total = o.total and v.paid`,
  `update orders set mood = case when paid then 'good'::mood else 'bad' end, paid = case id when 1 then true else false end`,
  'select n from generate_series(1, 7031) n left join orders on id = n',
  'select 7031, null from orders union all select id, placed from orders',
  'select 7031 as n from orders union select 2 union select id from orders',
  `select id from orders where extra ->> 'secret' = 'x' and extra ? 'k' and extra -> 'a' @> '1' and id % 2 = 0`,
  `select id from orders where coalesce(null, 7031) = id and (null is null or token = gen_random_uuid())`,
];

const CONFIG = 'engine: postgres\nschema: schema.sql\n';
const logOf = (statements: readonly string[]): string => statements.map((sql) => `LOG:  statement: ${sql}\n`).join('');

test('what it writes from a log plans, and holds no value', async () => {
  const others = [
    'select 1 from sessions',
    'select secret from orders',
    'select id from orders group by note',
    'select secret.id from orders',
  ];
  const suite = scratchSuite({
    'planlock.yaml': CONFIG,
    'schema.sql': SHOP,
    'pg.log.gz': gzipSync(logOf([...AWKWARD, ...others])),
  });
  const { exitCode, stdout } = await suite.run('capture', '--log', 'pg.log.gz');
  expect(stdout).toContain('Left out 1 query on what the schema lacks: sessions.');
  expect(stdout).toContain('which may be a value: pg.log.gz:');
  expect(exitCode).toBe(0);
  expect(Object.values(suite.contents('queries')).join('')).not.toMatch(/secret|7031|2031|'/);
  const { cases } = await suite.json('update');
  expect(cases.filter(({ status }) => status !== 'written').map(({ status, message }) => [status, message])).toEqual([
    ['skipped', expect.stringMatching(/^it does not plan: .*GROUP BY/)],
  ]);
  expect(cases).toHaveLength(AWKWARD.length + 1);
});

test('a second capture keeps what is there, with its edits', async () => {
  const suite = scratchSuite({ 'a.log': logOf(['select a from t where a = 1', 'select a from t where a = 2']) });
  await suite.run('capture', '--log', 'a.log');
  const [file] = suite.list('queries');
  expect(suite.read(`queries/${file}`)).toBe('-- calls: 2\nselect a\nfrom t\nwhere a = $1;\n');
  suite.edit(`queries/${file}`, (text) => `-- parameters: [5]\n${text}`);
  const edited = suite.contents('queries');
  expect((await suite.run('capture', '--log', 'a.log')).stdout).toContain('0 new, 1 already in queries/captured');
  expect(suite.contents('queries')).toEqual(edited);
});

const MEMBERS = 'create table members (id bigint primary key, login text unique, meta jsonb);';
const BY_LOGIN = `select id from members where login = 'a'`;
const BY_REF = `select id from members where meta->>'ref' = 'a'`;

test('an edited query meets its golden, a lost index is named, and a stale case is pruned', async () => {
  const suite = scratchSuite({
    'planlock.yaml': CONFIG,
    'schema.sql': `${MEMBERS} create index by_ref on members ((meta->>'ref'));`,
    'queries/captured/mine.sql': 'select 1',
    'a.log': logOf([BY_LOGIN, BY_REF, 'delete from members where id = 1']),
    'b.log': logOf([BY_LOGIN.replace('login', 'upper(login)'), BY_REF]),
  });
  await suite.run('capture', '--log', 'a.log');
  await suite.run('update');
  suite.write({ 'schema.sql': MEMBERS });
  const { stdout } = await suite.run('capture', '--log', 'b.log', '--prune');
  expect(stdout).toMatch(
    /^edited .*select-by-login.*\npruned .*delete-by-id.*\nCaptured 2 queries: 0 new, 1 edited, 1 already/,
  );
  const { cases } = await suite.json('check');
  expect(cases.filter(({ drift }) => drift?.severity === 'regressed')).toHaveLength(2);
  const files = suite.contents('queries');
  expect(Object.keys(files)).toHaveLength(3);
  await suite.run('capture', '--log', 'b.log', '--prune');
  expect(suite.contents('queries')).toEqual(files);
}, 120_000);

test('without --prune, the query before an edit keeps its text, in a new file', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'schema: schema.sql',
    'schema.sql': MEMBERS,
    'a.log': logOf([BY_LOGIN]),
    'b.log': Buffer.from(`\ufeff${logOf([`${BY_LOGIN} limit 1`])}`, 'utf16le'),
  });
  await suite.run('capture', '--log', 'a.log');
  const [file = ''] = suite.list('queries');
  const before = suite.read(`queries/${file}`);
  suite.write({ [`golden/builtin/${file.replace('.sql', '.on.plan')}`]: '' });
  await suite.run('capture', '--log', 'b.log');
  expect(suite.read(`queries/${file}`)).toContain('limit $2');
  expect(suite.read(`queries/${file.replace('.sql', '-2.sql')}`)).toContain(before);
  expect((await suite.run('capture', '--log', 'a.log', '--log', 'b.log')).stdout).toContain('0 new, 2 already');
});

test.each([
  [[], 'name the server with --url, or its log with --log'],
  [['--log', 'noise.log', 'more.log'], 'repeat --log'],
  [['--log', 'gone.log'], 'cannot read gone.log'],
  [['--log', 'noise.log'], 'found no query on a table of the application'],
])('with %j it writes nothing', async (flags, message) => {
  const suite = scratchSuite({ 'noise.log': logOf(['begin']) });
  expect(await suite.run('capture', ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(suite.list('.')).toEqual(['noise.log']);
});

describe.skipIf(!SERVER_URL)('on a server', () => {
  const shop = testDatabase(`create extension pg_stat_statements; ${SHOP}`);
  const bare = testDatabase('select 1');

  test('what it writes from pg_stat_statements plans, and nothing is reset', async () => {
    for (const sql of AWKWARD) await shop.run(sql);
    await bare.run('create table elsewhere (a int); select a from elsewhere');
    const suite = scratchSuite({ 'planlock.yaml': CONFIG, 'schema.sql': SHOP });
    expect((await suite.run('capture', '--url', shop.url)).stdout).not.toMatch(/skipped|schema lacks/);
    expect((await suite.run('capture', '--url', shop.url)).stdout).toMatch(/Left out .* of other databases: /);
    const { cases } = await suite.json('update');
    expect(cases.map(({ status, calls }) => [status, calls])).toEqual(AWKWARD.map(() => ['written', 1]));
    expect(
      await shop.run(`select count(*)::int from pg_stat_statements where query like '%generate_series%orders%'`),
    ).not.toEqual([[0]]);
  });

  test('without the extension, it says how to get it before it runs the command', async () => {
    const suite = scratchSuite();
    const { exitCode, stderr } = await suite.run('capture', '--url', bare.url, '--', 'touch', 'ran');
    expect(stderr).toMatch(/shared_preload_libraries.*CREATE EXTENSION pg_stat_statements/);
    expect([exitCode, suite.list('.')]).toEqual([2, []]);
  });

  test.each([
    [['no-such-program'], 'cannot run no-such-program: there is no such program'],
    [[process.execPath, '-e', 'process.exit(3)'], 'ended with exit code 3'],
    [[process.execPath, '-e', ''], 'found no query'],
  ])('the command %j is no success', async (command, message) => {
    const result = await scratchSuite().run('capture', '--url', shop.url, '--', ...command);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  });
});
