import { describe, expect, it } from 'vitest';
import type { Plan, PlanKind, PlanOf, Query } from '../plan/operators.js';
import { columnOf } from '../plan/schema.js';
import { expressionsOf, inputsOf } from '../plan/walk-plan.js';
import { visitPlan } from '../plan/walk-query.js';
import { openShop } from './testing/shop.js';

const shop = await openShop('postgres', 'create table sales.orders (id int, region text);');

const shapeOf = (plan: Plan): string =>
  inputsOf(plan).length === 0 ? plan.kind : `${plan.kind}(${inputsOf(plan).map(shapeOf).join(', ')})`;

function find<Kind extends PlanKind>(query: Query, kind: Kind): PlanOf<Kind> {
  const found: Plan[] = [];
  visitPlan(query.root, (plan) => plan.kind === kind && found.push(plan));
  return found[0] as PlanOf<Kind>;
}

describe('the shape of a bound plan', () => {
  it.each([
    ['select 1 from t, u where t.a = u.a', 'project(filter(join(scan, scan)))'],
    ['select distinct a from t order by a limit 1', 'limit(sort(aggregate(project(scan))))'],
    ['select rank() over (order by sum(b)) from t group by a having a > 1', 'project(window(filter(aggregate(scan))))'],
    ['select 1 union all select 2 union all select 3', 'set(project(values), project(values), project(values))'],
    ['select id from range(3)', 'project(generate(values))'],
    ['select 1 from t, generate_series(1, 2)', 'project(join(scan, generate(values)))'],
    ['select 1 from t, generate_series(1, a)', 'project(generate(scan))'],
  ])('%s', (sql, shape) => expect(shapeOf(shop.bind(sql).root.input)).toBe(shape));

  it('passes a repeated or renamed column through once', () => {
    const query = shop.bind('select a, a as x from t');
    expect(find(query, 'project').items.map((item) => item.id)).toEqual([find(query, 'scan').columns[0]!.id]);
    expect(query.root.columns.map((column) => column.name)).toEqual(['a', 'x']);
  });

  it('computes equal calls once unless they are volatile, and names them', () => {
    const { calls } = find(
      shop.bind('select sum(a) + 1, SUM(t.a) as total, count(*), max(b), max(random()), max(random()) from t'),
      'aggregate',
    );
    expect(calls.map((call) => call.name)).toEqual(['total', 'count', 'max_b', 'max', 'max']);
  });

  it.each([
    ['a between 1 and 2', 'and'],
    ['a + 1 between 1 and 2', 'with'],
    ['nullif(a, 1)', 'case'],
    ['nullif(a + 1, 1)', 'with'],
    ['case a + 1 when 1 then 2 end', 'with'],
  ])('%s is bound as %s', (expr, kind) => {
    expect(expressionsOf(find(shop.bind(`select ${expr} from t`), 'project'))[0]!.kind).toBe(kind);
  });

  it.each([
    ['select u.a from t join u on true', false],
    ['select u.a from t left join u on true', true],
    ['select a from u group by a', false],
    ['select a from u group by rollup (a)', true],
    ['select sum(a) from u group by c', false],
    ['select sum(a) from u', true],
    ['select generate_series(1, 2)', false],
    ['select generate_series(1, 2), generate_series(1, 3)', true],
  ])('declares the true nullability: %s', (sql, nullable) => {
    expect(find(shop.bind(sql), 'project').items[0]!.expr).toMatchObject({ kind: 'column', nullable });
  });
});

describe('CTEs', () => {
  it.each([
    ['with w as (select 1), unused as (select * from w) select 1', []],
    ['with v as (select 1), w as materialized (select * from v) select * from w', ['v', 'w pinned']],
    ['with w as not materialized (select a from t) select 1 from w p, w q', []],
    ['with w as not materialized (select random()) select 1 from w p, w q', ['w']],
    ['select (with w as (select t.a) select 1 from w p, w q), (with v as (select 1) table v) from t', ['v']],
  ])('%s', (sql, shared) => {
    expect(shop.bind(sql).shared.map(({ name, pinned }) => (pinned ? `${name} pinned` : name))).toEqual(shared);
  });
});

describe('a materialized view', () => {
  it.each([
    ['select count(*) from orders group by customer, qty', ['customer', 'qty']],
    ['select name, total from customers c join orders o on o.customer = c.id where vip', ['id', 'id']],
    ['select a from t', []],
    ['select id from orders union all select id from customers', []],
  ])('over %s has its key', (sql, key) => {
    const { root } = shop.bind(`create materialized view public.v (first) as ${sql}`);
    expect([root.view!.name, root.columns[0]!.name]).toEqual(['v', 'first']);
    expect(root.view!.key.map((part) => part.kind === 'column' && columnOf(root, part.id).name)).toEqual(key);
  });
});

it('tells tables of one name apart by their schemas', () => {
  const { root } = shop.bind('select sales.orders.id, public.orders.id, region from sales.orders, orders');
  expect(root.columns.map(({ expr }) => 'nullable' in expr && expr.nullable)).toEqual([true, false, true]);
});

it('takes parameters, but not from strings, comments or casts', () => {
  const sql =
    "select :n::text || ' :n' /* :x */, $1 + 0.5, :flag, :nothing + 1 from customers where joined = :day limit $1";
  expect(shop.rows(sql, { n: 7, 1: 1, flag: true, nothing: null, day: '2020-01-31' })).toEqual([
    ['7 :n', '1.5', 't', null],
  ]);
});

it.each([
  ['x -> x + a', '{2,3}'],
  ['x -> x > 1', '{f,t}'],
  ["x -> x || 'a' || 'b'", '{1ab,2ab}'],
  ['x -> x > 1 and x < 3 or x is null', '{f,t}'],
  ['x -> not x = 1', '{f,t}'],
  ['x -> x not in (1)', '{f,t}'],
  ['a -> cardinality(transform(array[a, t.a], y -> y + a)) + a', '{3,4}'],
])('reads the lambda %s', (lambda, array) => {
  expect(shop.rows(`select transform(array[1, 2], ${lambda}) from t where a = 1 limit 1`)).toEqual([[array]]);
});
