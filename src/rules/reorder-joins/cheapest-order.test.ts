import { testRule } from '../../../harness/vitest/rule-tester.js';
import { decorrelateSubqueries } from '../decorrelate-subqueries.js';
import { mergeProjects } from '../merge-projects.js';
import { pruneColumns } from '../prune-columns.js';
import { pushFilters } from '../push-filters.js';
import { reorderJoins } from '../reorder-joins.js';
import { KEYED } from '../testing/keyed-tables.js';
import { withStatistics } from '../testing/with-statistics.js';

const ROWS: Record<string, number> = { sale: 1_000_000, item: 5000, shop: 200, town: 50 };

const chain = (length: number, link: (table: number) => string): string =>
  `select s0.id from shop s0 ${Array.from({ length }, (_, table) => link(table + 1)).join(' ')} where s${length}.town = 2`;

testRule(
  withStatistics(reorderJoins, ({ name }) => ({ rows: ROWS[name] ?? 1000 })),
  {
    ...KEYED,
    after: [decorrelateSubqueries, pushFilters, pruneColumns, mergeProjects],
    rewrites: {
      'the smaller input, to be hashed': {
        sql: 'select amount from item join sale on sale.item = item.id',
        becomes: `
          Result columns=[sale.amount AS amount: integer]
            Join type=inner condition=[sale.item = item.id] columns=[sale.amount]
              Scan table=sale columns=[item: integer?, amount: integer]
              Scan table=item columns=[id: integer]`,
      },
      'two small tables before the large one': {
        sql: 'select amount from sale, shop, town where sale.shop = shop.id and shop.town = town.id and size = 900',
        shows: 'Join type=inner condition=[sale.shop = shop.id] columns=[sale.amount]\n    Scan table=sale',
      },
      'a left join and its filter, after a join that drops rows': {
        sql: 'select amount from sale left join u on u.a = sale.item join shop on shop.id = sale.shop where shop.town = 1 and u.c is null',
        shows: 'Filter filter=[u.c IS NULL]\n      Join type=left condition=[u.a = sale.item]\n        Join type=inner',
      },
      'a semi join, on the one table that it reads': {
        sql: 'select amount from sale, shop where sale.shop = shop.id and town in (select id from town where size = 100)',
        shows: 'Scan table=sale columns=[shop: integer?, amount: integer]\n    Join type=semi',
      },
      'a left join that reads another': `
        select amount, size from item join sale on item.id = sale.item
        left join shop on shop.id = sale.shop left join town on town.id = shop.town and price > 5`,
      'a left join that reads no column of its left input':
        'select amount, size from item left join town on size > 500 join sale on item.id = sale.item',
      'a division, still behind its guard':
        'select t.id from town join t on t.id = town.id join sale on t.b <> 0 and amount / t.b > sale.item',
      'more tables than the exact search takes': {
        sql: chain(
          63,
          (table) =>
            `${table % 4 === 2 ? 'left ' : ''}join shop s${table} on s${table}.id = s${(table >> 1) & ~3}.town`,
        ),
        hides: 'cross',
      },
    },
    leavesAlone: {
      'an order that ties with others': 'select x.id from shop x join shop y on x.id = y.id join shop z on x.id = z.id',
      'the sides of a left join': 'select amount from town left join sale on sale.shop = town.id',
      'a full join':
        'select amount from sale full join u on u.a = sale.item join shop on shop.id = sale.shop and shop.town = 1',
    },
  },
);
