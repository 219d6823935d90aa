import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { failureText, openSuite, sharedSuite } from '../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../testing/server.js';

describe.skipIf(!SERVER_URL)("a server's own database", () => {
  const database = testDatabase(`
    create table keys (k text, n int); insert into keys values ('S3cret', -98765);
    create table docs (id int primary key, mac text, tenant int, open boolean);
    insert into docs select i, 'ann' || i % 50 || '@example.com', case when i % 2 = 0 then 7 else i end, i % 9 = 0
      from generate_series(1, 5000) i;
    create function app_key() returns text language plpgsql immutable as 'begin return (select k from keys); end';
    create function app_number() returns int language plpgsql immutable as 'begin return (select n from keys); end';
    create function twice(int) returns int language plpgsql immutable as 'begin return 2 * $1; end';
    create view signed as select * from docs where mac = upper(app_key()) and tenant <> 3;`);
  const suite = sharedSuite(() => ({ engine: { name: 'postgres', url: database.url } }));

  it.each([
    [
      "select id from docs where mac in (app_key(), 'x') and tenant = 41",
      /ANY \('\*\*\*'::text\[\]\), docs.tenant = 41/,
    ],
    ['select id from docs where tenant = app_number()', /docs.tenant = '\*\*\*'::integer/],
    ['select id from signed', /docs.tenant <> 3, docs.mac = '\*\*\*'/],
    ['select id from docs where tenant = twice(21) + 1', /docs.tenant = 43/],
  ])('masks only what came from its rows in %s', async (sql, shown) => {
    const text = await suite.text(sql);
    expect(text).toMatch(shown);
    expect(text).not.toMatch(/S3cret|98765/i);
  });

  it.each([
    ['channel_binding=require', 'without channel binding'],
    ['target_session_attrs=standby', 'the server is primary and read-write'],
    ['target_session_attrs=read-write', 'no failure'],
  ])('obeys %s', async (query, outcome) => {
    expect(await failureText(openSuite({ engine: { name: 'postgres', url: `${database.url}?${query}` } }))).toContain(
      outcome,
    );
  });

  it('gives statistics with frequencies, and values only on request', async () => {
    const gate = scratchSuite({
      'planlock.yaml': 'engine: { name: postgres, statistics: s.json }',
      'schema.sql': 'create table docs (id int primary key, mac text, tenant int, open boolean)',
      'queries/q.sql': 'select from docs a join docs b using (tenant)',
    });
    await gate.run('statistics', '--url', database.url, '--samples', '--output', 's.json');
    expect(gate.read('s.json')).toContain('@example.com');
    await gate.run('statistics', '--url', database.url, '--output', 's.json');
    expect(gate.read('s.json')).not.toMatch(/@example.com|S3cret/);
    expect(gate.read('s.json')).toContain('"most_common_vals": "{f,t}"');
    expect((await gate.json('update')).cases[0].warnings).toBeUndefined();
    // Half of the rows have one tenant.
    const [, rows] = /~rows=(\d+)/.exec(gate.read('golden/postgres/q.on.plan'));
    expect(Number(rows)).toBeGreaterThan(2500 ** 2);
  });
});
