import { createServer, type AddressInfo, type Socket } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { itKeepsTheContract, NOTES_SCHEMA, WRITES } from '../testing/contract.js';
import { failureText, openSuite, sharedSuite, suiteFiles } from '../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../testing/server.js';
import { readOnly } from './read-only.js';
import { superviseServer } from './server.js';

const SETUP = `${NOTES_SCHEMA}
  insert into notes values (1, 'it''s a\\b', 1.5, '2020-02-29', true), (2, '', null, null, null), (3, 'Brand#12', -3, '1999-12-31', false);
  insert into tags values (1, 'red'), (3, 'blue');
  create table orders as select id, id % 500 as customer from generate_series(1, 5000) id;
  create index orders_id on orders (id);
  create function wipe() returns integer language sql as 'delete from notes returning id';
  create function sly() returns integer language sql immutable as 'select wipe()';`;

describe.skipIf(!SERVER_URL)('a PostgreSQL server', () => {
  const database = testDatabase(SETUP);
  const engine = () => ({ name: 'postgres', url: database.url });
  // Applying the file would break the contract's tests.
  const suite = sharedSuite(() => ({ engine: { ...engine(), counts: true }, schema: undefined }), {
    'schema.sql': 'drop table notes',
  });

  itKeepsTheContract(suite);

  it('holds against writes even without the check of their text', async () => {
    const server = superviseServer(database.url, 60);
    onTestFinished(() => server.close());
    for (const sql of [...WRITES, 'select wipe()', 'explain select sly()']) {
      const attempt = server.use((session) => readOnly(session, {}, () => session.query(sql)));
      expect(await failureText(attempt), sql).not.toBe('no failure');
    }
    expect(await database.run("select sum(id)::int, to_regclass('copied') from notes")).toEqual([[6, null]]);
  });

  it('plans a literal that reads the clock at a fixed time', async () => {
    expect(await suite.text("select id from notes where day < 'today'")).toContain("'2025-01-01'::date");
    expect(await suite.text("select id from notes where body = 'today'")).toContain("'today'::text");
  });

  it('fails a case that hangs or loses its connection, and goes on', async () => {
    const impatient = await openSuite({ engine: engine(), limits: { timeout: 2 } });
    expect(await failureText(impatient.rows('select pg_sleep(1000)'))).toMatch(/within 2 s|statement timeout/);
    expect(await failureText(impatient.rows('select pg_terminate_backend(pg_backend_pid())'))).toContain(
      'terminating connection',
    );
    expect(await impatient.rows('select 1')).toEqual([['1']]);
    const sleepers = "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";
    await expect.poll(() => database.run(sleepers), { timeout: 60_000 }).toEqual([]);
  });

  it('names a dropped index, new statistics and a setting as the cause of a drift', async () => {
    const gate = scratchSuite(
      suiteFiles({ engine: engine() }, { 'queries/q.sql': 'select * from orders where id = 7' }),
    );
    await gate.run('update');
    await database.run('drop index orders_id');
    expect((await gate.json('check')).cases).toMatchObject([
      {
        drift: {
          changes: expect.arrayContaining([expect.stringContaining('Index Scan → Seq Scan on orders')]),
          severity: 'regressed',
          causes: ['schema'],
        },
      },
    ]);
    await gate.run('update');
    await database.run('update orders set id = 7; analyze orders');
    expect((await gate.json('check')).cases).toMatchObject([{ drift: { causes: ['data'] } }]);
    await gate.run('update');
    gate.write(suiteFiles({ engine: { ...engine(), settings: { seq_page_cost: 50 } } }));
    expect((await gate.json('check')).cases).toMatchObject([{ drift: { causes: ['settings'] } }]);
  });

  it('keeps the password out of goldens and reports', async () => {
    const url = new URL(database.url);
    url.password ||= 'unasked-for-password';
    const files = { 'queries/good.sql': 'select * from tags', 'queries/bad.sql': 'select nope' };
    const gate = scratchSuite(suiteFiles({ engine: { name: 'postgres', url: url.href } }, files));
    const printed = [await gate.run('update'), await gate.run('statistics'), gate.contents('golden')];
    for (const format of ['json', 'html', 'junit']) printed.push(await gate.run('check', '--format', format));
    expect(JSON.stringify(printed)).toContain('Seq Scan table=tags');
    expect(JSON.stringify(printed)).not.toContain(url.password);
  });

  it('refuses a setting that the server does not know', async () => {
    expect(await failureText(openSuite({ engine: { ...engine(), settings: { work_men: '1MB' } } }))).toContain(
      '"work_men"',
    );
  });
});

describe('the password in a url', () => {
  /** Stands in for a server, and gives its address. */
  async function listen(serve: (socket: Socket) => void): Promise<string> {
    const server = createServer(serve);
    onTestFinished(() => void server.close());
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  function refuseWith(message: string): (socket: Socket) => void {
    const fields = Buffer.from(`SFATAL\0C28P01\0M${message}\0\0`);
    const header = Buffer.from([0x45, 0, 0, 0, fields.length + 4]);
    const asksForTls = (request: Buffer): boolean => request.length === 8;
    return (socket) =>
      socket.on('data', (request) =>
        asksForTls(request) ? socket.write('N') : socket.end(Buffer.concat([header, fields])),
      );
  }

  it.each([
    ['postgres://me:s3cr%40t-word@HOST/db', 'wrong password ***'],
    ['postgres://me@HOST/db?password=s3cr%40t-word', 'wrong password ***'],
    ['postgres://me:s3cr/t-word@HOST/db', 'with the password percent-encoded'],
    ['postgres://me:s3cr#t-word@HOST/db', 'with the password percent-encoded'],
  ])('shows in no error for %s', async (template, expected) => {
    const url = template.replace('HOST', await listen(refuseWith('wrong password s3cr@t-word')));
    const suite = scratchSuite(suiteFiles({ engine: { name: 'postgres', url } }, { 'queries/q.sql': 'select 1' }));
    for (const command of ['check', 'statistics']) {
      const { exitCode, stdout, stderr } = await suite.run(command);
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining(expected)]);
      expect(stdout + stderr).not.toMatch(/s3cr|t-word/);
    }
  });
});
