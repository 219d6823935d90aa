import { testRule } from '../../harness/vitest/rule-tester.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { removeRedundantDistinct } from './remove-redundant-distinct.js';
import { KEYED } from './testing/keyed-tables.js';

testRule(removeRedundantDistinct, {
  ...KEYED,
  after: [pruneColumns, mergeProjects],
  rewrites: {
    'a primary key': {
      sql: 'select distinct id, price from item',
      hides: 'Aggregate',
    },
    'the keys of a grouping': {
      sql: 'select distinct a, count(*) from t group by a',
      becomes: `
        Result columns=[t.a AS a: integer?, count: bigint]
          Project columns=[t.a: integer?, count: bigint]
            Aggregate keys=[t.a: integer?] calls=[count(*) AS count: bigint]
              Scan table=t columns=[a: integer?]`,
    },
    'a key that a join to another key keeps': {
      sql: 'select distinct shop.id, size from shop left join town on town.id = shop.town',
      hides: 'Aggregate',
    },
  },
  leavesAlone: {
    'no key': 'select distinct price from item',
    'a unique column that may be NULL twice': 'select distinct code from item',
    'a key that a join repeats': 'select distinct item.id from item join sale on sale.item = item.id',
    "the padded side's key": 'select distinct item.id from t left join item on item.id = t.id',
    'the keys of a rollup': 'select distinct a from t group by rollup (a)',
  },
});
