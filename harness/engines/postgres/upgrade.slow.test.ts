import { expect, it } from 'vitest';
import { openSuite } from '../testing/open-suite.js';
import { SERVER_URL, testDatabase } from '../testing/server.js';

const SCHEMA = `
  create table t (id int primary key, "Name" text not null, day date);
  create view one as select id, (select max(id) from t u where u.id < a.id), a from t a where day > '2020-01-01' order by "Name";
  create view nested as with c as (select id from t) select s.id from (select id from c) s;
  create view joined as select a.id from t a join t b using (id), one;
  create materialized view kept as select g from generate_series(1, 3) g;`;

const database = SERVER_URL ? testDatabase(SCHEMA) : undefined;

it.skipIf(!database)("digests a schema alike on the server's version and on PGlite's", async () => {
  const suites = [
    await openSuite({ engine: { name: 'postgres', url: database?.url } }),
    await openSuite({ engine: { name: 'postgres', assume: false } }, { 'schema.sql': SCHEMA }),
  ];
  const [old, newest] = await Promise.all(
    suites.map(async (suite) => (await suite.plan('select from one, nested, joined, kept')).inputs()),
  );
  expect(newest?.objects).toEqual(old?.objects);
  expect(newest?.schema).toEqual(old?.schema);
});
