import fc from 'fast-check';
import { Dice } from '../../../harness/fuzz/dice.js';
import { print } from '../../../harness/fuzz/fragment.js';
import { generateQuery } from '../../../harness/fuzz/generate/query.js';
import { createWorld, userFunctionsOf } from '../../../harness/fuzz/world.js';
import { resolveCall } from '../../catalog/resolve.js';
import { typeFromName } from '../../catalog/type-names.js';
import { parseValue } from '../../catalog/values/parse.js';
import type { Expr } from '../../plan/expressions.js';
import { DEFAULT_FRAME, literal, refTo } from '../../plan/make-expr.js';
import type { Plan, Query, Values } from '../../plan/operators.js';
import { columnOf } from '../../plan/schema.js';
import { sameType, typeName } from '../../plan/types.js';
import { db, refusalOf } from './sample.js';

// What every round trip must survive.

const ODD = 'sales."Odd Names"';

export const QUERIES = [
  'select 1',
  'select from t',
  'select * from t where false',
  'select a, a, a + 1 from t order by b desc nulls last, id limit 3 offset 1',
  'select x.a, y.a from (select a from t) x join (select a from t) y on x.a < y.a',
  'select * from t full join u using (id)',
  'select t.id, c from t right join u on t.a = u.a, n',
  'select id from t where a in (select a from u) and not exists (select from u where u.c = t.b * 10)',
  'select id, a > all (select a from u where a > 2), (id, a) not in (select id, a from u) from t',
  'select (select max(c) from u where exists (select from n where n.id = t.id and n.big = u.a)) from t',
  'select t.id from t left join u on t.a = u.a and exists (select from n where n.id = t.id + u.id - 1)',
  'select id from n where cents in (select id from u)',
  'select a, s, grouping(a, s), count(*), sum(b) filter (where b > 0) from t group by cube (a, s)',
  'select a, grouping(a), count(distinct b) from t group by a',
  'select a, grouping(a), count(*) from t group by grouping sets (a, (), a, ()) order by 1, 2',
  `select coalesce("Mixed", coalesce("Mixed", null)), case when false then 'a' else coalesce("order", "order") end from ${ODD}`,
  'select count(*) from (select max(a) from t) x',
  "select string_agg(s, '-' order by id desc), array_agg(a order by id), avg(a), sum(id::bigint) from t",
  'select distinct a, s from t',
  'select id, rank() over (partition by s order by a), sum(a) over (order by id rows between 1 preceding and 2 following) from t',
  'select id, count(*) filter (where b > 0) over (order by a range between 3 preceding and current row), lag(a, 2, 0) over (order by id) from t',
  `select count(*) over (order by day range between interval '1 day' preceding and current row) from ${ODD}`,
  'select id, unnest(array[a, b]), generate_series(1, id) from t',
  'select transform(array[a, b], x -> x + id), a = any (array[2, b]) from t',
  `select transform(array[v1], x -> transform(array[x], y -> y + o.x)::text), udf(v1) between v1 and x from ${ODD} o`,
  'select nullif(udf(a), 2), nullif(10 / b, 2), case a + 1 when 3 then 1 when 6 then 2 end from t where b <> 0',
  'select case when b <> 0 then 12 / b + 12 / b end, nullif(random(), 2) < 1 from t',
  `select ${'nullif('.repeat(30)}12 / id${', 1)'.repeat(30)} from t`,
  'select a from t union all select c from u union all select big from n',
  '(select a from t except all select a from u) union (select id from t intersect select id from u)',
  'select a from t intersect all select a from u except select 2',
  'with c as (select id, a from t) select * from c x join c y using (a) where x.id in (select id from c)',
  'with c as materialized (select a from t), d as (with c as (select 1 as a) select * from c) select * from c, d',
  'with "1" as materialized (select random() as r) select x.r = y.r from "1" x, "1" y',
  "select * from (values (1, 'a', null), (2.5, null, date '2020-01-01')) v(x, y, z)",
  `select * from ${ODD} where "order" in ('ab ', 'x') or "order" = 'cd '::text or "Mixed" = "order"`,
  `select 'a'::char(3), 'a'::varchar(5), "order" || '|', coalesce("order", 'none'), '{"a": 1}'::jsonb from ${ODD}`,
  "select -2147483648, 9007199254740993, -0.050, 1e45, '-0'::float8, 'NaN'::real, 1.5::decimal(5,2), 7::smallint",
  "select time '01:02:03.5', timestamp '1960-01-01 00:00:00.000001', interval '-1 year 2 days -00:00:03.25', '{1,NULL}'::int[], '{}'::text[]",
  `select extract(year from day), extract(month from day), extract(dow from day), day + interval '1 month', day - 1 from ${ODD}`,
  "select s like 'p%', s ilike 'P', s like 'p' escape '!', position('p' in s), trim(s), 'it''s\n\\' from t",
  'select cents > 1, cents = mills, round(mills), f::int, span * 2, a is distinct from null from n, (select 1 as a) x',
];

const world = await createWorld(db.catalog, new Dice('round trips'));
const functions = userFunctionsOf(db.catalog);

export const arbitrarySql = fc
  .nat()
  .map((seed) => print(generateQuery(new Dice(String(seed)), world.relations, functions)));

const SAMPLES = Object.entries({
  integer: '2',
  bigint: '3',
  decimal: '1.50',
  double: '0.5',
  text: 'year',
  boolean: 'true',
  date: '2024-02-29',
  time: '01:02:03',
  timestamp: '2024-02-29 01:02:03.5',
  timestamptz: '2024-02-29 01:02:03+00',
  interval: '1 day',
  'integer[]': '{1,2}',
}).map(([name, text]) => literal(parseValue(text, typeFromName(name)), typeFromName(name)));

const ONE_ROW: Values = {
  kind: 'values',
  columns: SAMPLES.map(({ type }, index) => ({ id: index + 1, name: `c${index}`, type, nullable: false })),
  rows: [SAMPLES],
};

function queryCalling(name: string, given: readonly Expr[]): Query {
  const { fn, args, type } = resolveCall(db.catalog.functions, name, given);
  const named = { id: 100, name: 'x' };
  const operator = (): Plan => {
    const input = ONE_ROW;
    switch (fn.kind) {
      case 'scalar':
        return { kind: 'project', input, items: [{ ...named, expr: { kind: 'call', fn, args, type } }] };
      case 'generator':
        return { kind: 'generate', input, calls: [{ ...named, expr: { kind: 'generator-call', fn, args, type } }] };
      case 'aggregate': {
        const expr = { kind: 'aggregate-call', fn, args, type, distinct: false, order: [] } as const;
        return { kind: 'aggregate', input, keys: [], groupings: [], calls: [{ ...named, expr }] };
      }
      case 'window': {
        const expr = { kind: 'window-call', fn, args, type, partition: [], order: [], frame: DEFAULT_FRAME } as const;
        return { kind: 'window', input, calls: [{ ...named, expr }] };
      }
    }
  };
  const input = operator();
  return { shared: [], root: { kind: 'result', input, columns: [{ name: 'x', expr: refTo(columnOf(input, 100)) }] } };
}

/** A query for each function of the registry, and each list of up to three sample types that it takes as they are. */
export function everyCall(most = 4): [call: string, query: Query][] {
  const { functions: registry } = db.catalog;
  const columns: Expr[] = ONE_ROW.columns.map(refTo);
  const extend = (lists: Expr[][]) => lists.flatMap((list) => columns.map((column) => [...list, column]));
  const lists = [[], ...extend([[]]), ...extend(extend([[]])), ...extend(extend(extend([[]])))];
  const typeLists = lists.map((list) => list.map(({ type }) => type));
  return [...registry.names()].flatMap((name) =>
    registry.overloads(name).flatMap((overload) => {
      const taken = lists.filter((list, index) => {
        const parameters = overload.signatureFor(typeLists[index]!)?.parameters;
        return parameters?.length === list.length && parameters.every((type, at) => sameType(type, list[at]!.type));
      });
      const callable = taken.slice(0, most).filter((args) => !refusalOf(() => queryCalling(name, args)));
      return callable.map((args): [string, Query] => [
        `${name}(${args.map(({ type }) => typeName(type))})`,
        queryCalling(name, args),
      ]);
    }),
  );
}
