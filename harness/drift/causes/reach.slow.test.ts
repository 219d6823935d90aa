import { expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';

/** Each case has its own tables, so that one migration makes all the changes. */
const CASES: Record<string, { schema: string; query: string; change: string; cause: string }> = {
  column: {
    schema: `create table cages (id int primary key);
      create table parcels (id int primary key, cage int references cages on delete cascade);
      create table alarms (parcel int references parcels);`,
    query: 'delete from cages',
    change: 'alter table parcels drop column cage;',
    cause: 'column parcels.cage was dropped (later.sql:1)',
  },
  key: {
    schema: 'create table shops (id int primary key); create table tills (id int primary key, shop int);',
    query: 'delete from shops',
    change: 'alter table tills add constraint tills_shop foreign key (shop) references shops;',
    cause: 'constraint tills_shop was added (later.sql:2)',
  },
  table: {
    schema: 'create table roads (id int primary key); create table signs (road int references roads);',
    query: 'delete from roads',
    change: 'drop table signs;',
    cause: 'table signs was dropped (later.sql:3), with 1 other change to the schema',
  },
  view: {
    schema: 'create table cats (id int); create table dogs (id int); create view pets as select id from cats;',
    query: 'select * from pets',
    change: 'create or replace view pets as select id from dogs;',
    cause: 'view pets was changed (later.sql:4)',
  },
  trigger: {
    schema: `create table doors (id int); create table visits (door int);
      create function visit() returns trigger language plpgsql as 'begin delete from visits; return new; end';
      create trigger opened after insert on doors for each row execute function visit();`,
    query: 'insert into doors values (1)',
    change: 'drop trigger opened on doors;',
    cause: 'trigger opened was dropped (later.sql:5)',
  },
};

it('names the change that put a table in or out of reach, and not the table', async () => {
  const cases = Object.entries(CASES);
  const suite = scratchSuite({
    'planlock.yaml': '{engine: {name: postgres, assume: false}, schema: [schema.sql, later.sql]}',
    'schema.sql': cases.map(([, { schema }]) => schema).join('\n'),
    'later.sql': '',
    ...Object.fromEntries(cases.map(([name, { query }]) => [`queries/${name}.sql`, query])),
  });
  await suite.run('update');
  suite.write({ 'later.sql': cases.map(([, { change }]) => change).join('\n') });
  const found = (await suite.json('check')).cases.map(({ id, drift }) => [id, drift?.explanation]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(cases.map(([name, { cause }]) => [name, cause])));
});
