import { expect, test } from 'vitest';
import { loadPostgresLibrary } from '../../src/sql/postgres/grammar.js';
import { IndexLiterals } from './index-literals.js';
import { nodesUnder } from './parse-tree.js';
import { queriesOf, type Query } from './queries.js';
import { printShape } from './shape.js';

async function captured(...texts: string[]): Promise<readonly Query[]> {
  return (await queriesOf([texts.map((sql) => ({ sql, calls: 1 }))])).queries;
}

const oneLine = ({ shape }: Query): string => printShape(shape).sql.replaceAll('\n', ' ');

test.each([
  [
    `select 'é', E'a\\'b', $x$c$x$, U&'d!0061' uescape '!', x'ff', b'01', 'e'\n'f', 1.5e3, .5, true, null from t`,
    'select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 from t',
  ],
  ['select a -5, -5, - 2.5, -(7), a from t limit-1', 'select a -$1, $2, $3, $4, a from t limit $5'],
  [`select a from t where a like'x'and b=$2 and c=$2`, 'select a from t where a like $1 and b=$2 and c=$2'],
  [
    'select a::numeric(5,2), b::int[3], current_timestamp(3) from t where a is null and b is true order by 1 limit all',
    'select a::numeric(5,2), b::int[3], current_timestamp(3) from t where a is null and b is true order by 1 limit all',
  ],
  [
    `select interval $1, interval '1' day, date $2, timestamp with time zone 'now', cast('1' as int) from t`,
    'select $1::interval, $2::interval day, $3::date, $4::timestamp with time zone, cast($5 as int) from t',
  ],
  [
    'select extract($1 from a), extract(year from a) from t',
    'select pg_catalog.extract($1, a), extract(year from a) from t',
  ],
  [
    `select date_trunc($1, a), count(*) from t group by date_trunc('day', a) order by date_trunc($2, a), 2`,
    'select date_trunc($1, a), count(*) from t group by date_trunc($1, a) order by date_trunc($1, a), 2',
  ],
  ['select a + 1 as b from t group by 1 having a + 1 > 2', 'select a + $1 as b from t group by 1 having a + $1 > $2'],
  [
    'select a from t union select b from u group by rollup (1)',
    'select a from t union select b from u group by rollup (1)',
  ],
  [
    `insert into t (a) values (1) on conflict (a) where b = 'open' do update set c = 'x'`,
    `insert into t (a) values ($1) on conflict (a) where b = $2 do update set c = $3`,
  ],
  [
    'select a from t where a in (b, 1) and array[a + 1] = c',
    'select a from t where a in (b, $1) and array[a + $2] = c',
  ],
  [`select a from t where b = 'x\0\x01y'`, 'select a from t where b = $1'],
  ['select a from t where a in (select 1)', 'select a from t where a in (select $1)'],
  [
    `declare c no scroll cursor with hold for select a from t where b = 'x' for update`,
    'select a from t where b = $1 for update',
  ],
  ['prepare p (int) as select a as b from t where b = $1', 'select a as b from t where b = $1'],
  ['select * from search(1) /* token=abc */ -- more', 'select * from search($1)'],
])('%s', async (sent, written) => {
  expect((await captured(sent)).map(oneLine)).toEqual([written]);
});

test.each([
  [
    'select a from t where a in ($1, $2)',
    'select a from t where a in (7)',
    'SELECT a\nFROM t WHERE a IN ($1 /*, ... */)',
    'select a from t where a in (1,2,3)',
  ],
  ['select a from t where (a, b) in (($1, $2), ($3, $4))', 'select a from t where (a, b) in ((1, 2))'],
  ['select a from t where a = any(array[$1::int, $2::int])', `select a from t where a = any(array['1'::int])`],
  ['insert into t values ($1, default) returning a', 'insert into t values (1, default), (2, 3) returning a'],
  ['select a from t, (values ($1, $2), ($3, $4)) v', 'select a from t, (values (1, 2), (3, 4), (5, 6)) v'],
])('lists of any length are one shape: %s', async (written, ...sent) => {
  const queries = await captured(...sent, written);
  expect(queries.map(({ calls }) => calls)).toEqual([sent.length + 1]);
  expect(queries.map(oneLine)).toEqual([written]);
});

test('what has no plan, or reads no table of the application, is left out', async () => {
  const noise = [
    'begin; savepoint a; set x = 1; commit',
    'create table t as select * from u',
    'explain select * from t',
    'select 1; select version(); select * from pg_catalog.json_each_text($1)',
    'with t as (select * from pg_class) select * from t, information_schema.tables, unnest($1) for update of x',
    'insert into schema_migrations values (1)',
  ];
  expect(await captured(...noise)).toEqual([]);
});

test('an id names the table, the verb and the lookup', async () => {
  const sent = `begin; update "OrderItem" set a = 1 where "orderId" = 2; select (select 1 from x) from pg_search_documents;
    delete from "../con" where "a/b" = 1; commit`;
  expect((await captured(sent)).map(({ id }) => id)).toEqual([
    expect.stringMatching(/^con_\/delete-by-a-b-[\da-f]{8}$/),
    'order_item/update-by-order_id-12966c98',
    expect.stringMatching(/^pg_search_documents\/select-[\da-f]{8}$/),
  ]);
});

test('of a comment, only the call site is kept', async () => {
  const [query] = await captured(
    `select a from t /*action='show',controller='orders',route='%2Fv2%2Fa%2F%3Aid',file='a%0A--%20skip%3A',traceparent='00-5bd6'*/`,
    'select a from t; /*application:Shop,job:Mailer,request_id:77*/',
    `select a from t /* job: mail bob */ /*route='/users/71',action='a@b.c',func='tok_9f8e7d'*/`,
    '-- name: ListA :many\nselect a from t',
  );
  expect([...query!.callSites]).toEqual([
    'application=Shop job=Mailer',
    'controller=orders action=show route=/v2/a/:id',
    'name=ListA',
  ]);
});

test('all that is left out is counted, and named without its text', async () => {
  const texts = [`select a from t where b = 'x`, 'begin', 'savepoint a; commit', 'select 1', 'select 2'];
  const { leftOut } = await queriesOf([texts.map((sql, index) => ({ sql, calls: 1, place: `log:${index + 1}` }))]);
  expect(Object.fromEntries(leftOut)).toEqual({
    unreadable: { calls: 1, names: new Set(['log:1']) },
    planless: { calls: 3, names: new Set(['BEGIN', 'SAVEPOINT', 'COMMIT']) },
    system: { calls: 2, names: new Set() },
  });
});

test('statements that differ in a number that is syntax stay apart', async () => {
  const queries = await captured(...[1, 2, 1].map((by, id) => `select 'é', b from t where a = ${id} order by ${by}`));
  expect(queries.map((query) => [oneLine(query).slice(-10), query.calls]).sort()).toEqual([
    ['order by 1', 2],
    ['order by 2', 1],
  ]);
});

const INDEXES = `create index on t (((meta ->> 'ref'::text)));
  create index on t using gin (to_tsvector('english'::regconfig, code));
  create index on t (weight) where not gone;
  create unique index on t (due) where ((state)::text = any ((array['new'::varchar, 'Late'::varchar])::text[]))`;

async function keptOf(...sent: (readonly [sql: string, bound?: string])[]): Promise<string[]> {
  const literals = new IndexLiterals(nodesUnder('IndexStmt', (await loadPostgresLibrary()).parseSync(INDEXES)));
  const sightings = sent.map(([sql, bound]) => ({ sql: `select a from t where ${sql}`, bound, calls: 1 }));
  const { queries } = await queriesOf([sightings], literals);
  return queries.map((query) => oneLine(query).replace(/.* where /, '') + (query.isAssumed ? ' (assumed)' : '')).sort();
}

test.each<[string, string, string?]>([
  [`t.meta->>'ref' = 'ref'`, `t.meta->>'ref' = $1`],
  [`meta->>'other' = 'x' and code = 'new'`, 'meta->>$1 = $2 and code = $3'],
  [`to_tsvector('english', code) @@ 'x'`, `to_tsvector('english', code) @@ $1`],
  ['gone = false and b = false', 'gone = false and b = $1'],
  [`'Late' = state and state in ('new', 'Late')`, `'Late' = state and state in ('new', 'Late')`],
  [`state in ('new', 'secret', 'x')`, 'state in ($1, $2)'],
  ['gone = $1 and state = $2', 'gone = false and state = $1', `$1 = 'f', $2 = 'secret'`],
  ['meta->>$1 = $2', `meta->>'ref' = $1 (assumed)`],
  ['state = $1 and due < $2', `state = 'new' and due < $1 (assumed)`],
  ['state = $1 and id = $2', 'state = $1 and id = $2'],
])('it keeps the literals of indexes, and no others: %s', async (sql, written, bound) => {
  expect(await keptOf([sql, bound])).toEqual([written]);
});

test("a call with an index's literal is another case than one without", async () => {
  const sent = await keptOf(
    [`state = 'a'`],
    [`state = 'new'`],
    ['state = $1', `$1 = 'b'`],
    ['state = $1', `$1 = 'Late'`],
  );
  expect(sent).toEqual(['state = $1', `state = 'Late'`, `state = 'new'`]);
});
