import { testRule } from '../../harness/vitest/rule-tester.js';
import { inlineCtes } from './inline-ctes.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { pushFilters } from './push-filters.js';
import { reorderJoins } from './reorder-joins.js';
import { KEYED } from './testing/keyed-tables.js';

testRule(reorderJoins, {
  ...KEYED,
  after: [pushFilters, pruneColumns, mergeProjects],
  rewrites: {
    'a cross product that the order as written would make': {
      sql: 'select amount from item, shop, sale where sale.item = item.id and sale.shop = shop.id',
      becomes: `
        Result columns=[sale.amount AS amount: integer]
          Join type=inner condition=[sale.shop = shop.id] columns=[sale.amount]
            Join type=inner condition=[sale.item = item.id]
              Scan table=sale columns=[item: integer?, shop: integer?, amount: integer]
              Scan table=item columns=[id: integer]
            Scan table=shop columns=[id: integer]`,
    },
    'the filtered dimension first': {
      sql: 'select amount from sale, item, shop where sale.item = item.id and sale.shop = shop.id and shop.town = 2',
      becomes: `
        Result columns=[sale.amount AS amount: integer]
          Join type=inner condition=[sale.item = item.id] columns=[sale.amount]
            Join type=inner condition=[sale.shop = shop.id]
              Scan table=sale columns=[item: integer?, shop: integer?, amount: integer]
              Filter filter=[shop.town = 2]
                Scan table=shop columns=[id: integer, town: integer?]
            Scan table=item columns=[id: integer]`,
    },
    'a key join before one that multiplies rows': {
      sql: 'select amount from sale, u, item where sale.shop = u.a and sale.item = item.id',
      becomes: `
        Result columns=[sale.amount AS amount: integer]
          Join type=inner condition=[sale.shop = u.a] columns=[sale.amount]
            Join type=inner condition=[sale.item = item.id]
              Scan table=sale columns=[item: integer?, shop: integer?, amount: integer]
              Scan table=item columns=[id: integer]
            Scan table=u columns=[a: integer?]`,
    },
    'equalities before inequalities': {
      sql: 'select amount from sale, town, item, shop where amount < size and sale.item = item.id and shop.town = town.id',
      becomes: `
        Result columns=[sale.amount AS amount: integer]
          Join type=inner condition=[sale.amount < town.size] columns=[sale.amount]
            Join type=inner condition=[sale.item = item.id]
              Scan table=sale columns=[item: integer?, amount: integer]
              Scan table=item columns=[id: integer]
            Join type=inner condition=[shop.town = town.id]
              Scan table=shop columns=[town: integer?]
              Scan table=town columns=[id: integer, size: integer?]`,
    },
    'an inequality before a cross product': {
      sql: 'select amount from sale, shop, town where amount * 10 < size',
      becomes: `
        Result columns=[sale.amount AS amount: integer]
          Join type=cross columns=[sale.amount]
            Join type=inner condition=[sale.amount * 10 < town.size]
              Scan table=sale columns=[amount: integer]
              Scan table=town columns=[size: integer?]
            Scan table=shop`,
    },
    'through a CTE that renames columns': {
      sql: 'with d as (select item.id as i, price as cost, shop.id as s from item, shop) select d.cost from d, sale where sale.item = d.i and sale.shop = d.s',
      after: [inlineCtes, pushFilters],
      hides: 'cross',
      shows: 'AS d.cost',
    },
    'a term that may fail goes to the last join': {
      sql: 'select t.id from t, item, u where u.id = item.id and t.id = u.id and u.c is not null and 8 / t.b > 0',
      becomes: `
        Result columns=[t.id AS id: integer]
          Join type=inner condition=[u.id = item.id, 8 / t.b > 0] columns=[t.id]
            Join type=inner condition=[t.id = u.id]
              Scan table=t columns=[id: integer, b: integer?]
              Filter filter=[u.c IS NOT NULL]
                Scan table=u columns=[id: integer, c: integer?]
            Scan table=item columns=[id: integer]`,
    },
    'inside a subquery': {
      sql: 'select id from t where a in (select amount from item, shop, sale where sale.item = item.id and sale.shop = shop.id)',
      hides: 'cross',
    },
  },
  leavesAlone: {
    'an order that is already good':
      'select amount from sale join shop on sale.shop = shop.id join town on shop.town = town.id',
    'conditions that are still in a filter': {
      sql: 'select amount from item, shop, sale where sale.item = item.id and sale.shop = shop.id',
      after: [],
    },
    'an outer join': 'select amount from item left join sale on sale.item = item.id',
    'a volatile condition': 'select amount from item join sale on sale.item = item.id and random() < 2',
  },
});
