import { testRule } from '../../harness/vitest/rule-tester.js';
import { decorrelateSubqueries } from './decorrelate-subqueries.js';
import { mergeProjects } from './merge-projects.js';
import { pruneColumns } from './prune-columns.js';
import { KEYED } from './testing/keyed-tables.js';

testRule(decorrelateSubqueries, {
  ...KEYED,
  after: [pruneColumns, mergeProjects],
  rewrites: {
    EXISTS: {
      sql: 'select id from t where exists (select 1 from u where u.a = t.a and u.c > 0)',
      becomes: `
        Result columns=[t.id AS id: integer]
          Join type=semi condition=[u.a = t.a]
            Scan table=t columns=[id: integer, a: integer?]
            Filter filter=[u.c > 0]
              Scan table=u columns=[a: integer?, c: integer?]`,
    },
    'NOT EXISTS with an inequality and a limit': {
      sql: 'select id from t where not exists (select 1 from u where u.a > t.a limit 1)',
      shows: 'type=anti condition=[u.a > t.a]',
    },
    IN: {
      sql: 'select id from t where a in (select a from u)',
      shows: 'type=semi condition=[t.a = u.a]',
    },
    'IN over a row': {
      sql: 'select id from t where (id, a) in (select id, a from u)',
      shows: 'type=semi condition=[t.id = u.id, t.a = u.a]',
    },
    'NOT IN where nothing is NULL': {
      sql: 'select id from t where id not in (select id from u)',
      shows: 'type=anti',
    },
    'a correlation under a join and a grouping': {
      sql: 'select id from t where id in (select count(*) from u join n on n.big = u.a where u.a = t.a group by n.id)',
      shows: 'type=semi',
      hides: 'Subquery',
    },
    'nested subqueries, in one pass': {
      sql: 'select id from t where exists (select 1 from u where u.a = t.a and not exists (select 1 from n where n.id = u.id))',
      hides: 'Subquery',
    },
    'a subquery that guards a division': {
      sql: 'select id from t where b in (select id + 3 from u) and 8 / b > 0',
      shows: ['type=semi', 'filter=[8 / t.b > 0]'],
    },
    'a shared subplan that cannot fail': {
      sql: 'with w as materialized (select b from t) select id from u where a in (select b + 1 from w)',
      shows: 'type=semi',
    },
    'a shared subplan that cannot fail once its own lookup is a join': {
      sql: `with w as materialized (select (select price from item where item.id = t.id) as p from t)
        select id from u where a in (select p from w)`,
      hides: 'Subquery',
    },
    'a scalar aggregate in a filter': {
      sql: 'select id from t where b * 20 > (select avg(c) from u where u.a = t.a)',
      shows: 'type=left',
      hides: 'Subquery',
    },
    'a count, which is 0 over no rows': {
      sql: 'select id, (select count(*) + 1 from u where u.a = t.a) as n from t',
      becomes: `
        Result columns=[t.id AS id: integer, n? AS n: bigint]
          Project columns=[t.id, coalesce(count, 0) + 1 AS n: bigint]
            Join type=left condition=[t.a = u.a]
              Scan table=t columns=[id: integer, a: integer?]
              Aggregate keys=[u.a: integer?] calls=[count(*) AS count: bigint]
                Scan table=u columns=[a: integer?]`,
    },
    'a value that is not NULL over no rows': {
      sql: 'select id, (select coalesce(max(c), -1) from u where u.a = t.a) from t',
      hides: 'Subquery',
    },
    'HAVING that only no rows pass': {
      sql: 'select id, (select count(*) from u where u.a = t.a having count(*) = 0) from t',
      hides: 'Subquery',
    },
    'a division that only some outer rows reach': {
      sql: 'select id, case when a = 2 then (select 8 / (count(*) - 2) from u where u.a = t.a) end from t',
      hides: 'Subquery',
    },
    'EXISTS under OR, with several matches': {
      sql: 'select id from t where b = 6 or exists (select 1 from u where u.a = t.a)',
      becomes: `
        Result columns=[t.id AS id: integer]
          Filter filter=[t.b = 6 OR u.a IS NOT NULL]
            Join type=left condition=[t.a = u.a]
              Scan table=t columns=[id: integer, a: integer?, b: integer?]
              Aggregate keys=[u.a: integer?]
                Scan table=u columns=[a: integer?]`,
    },
    'a lookup by key': {
      sql: 'select amount, (select price + 1 from item where item.id = sale.item) from sale',
      shows: 'type=left',
      hides: 'Subquery',
    },
    'no more subqueries than a FROM clause may have tables': {
      sql: `select id from t where ${Array(251).fill('exists (select 1 from u where u.a = t.a)').join(' or ')}`,
      shows: 'Subquery name=subquery1',
      hides: 'subquery2',
    },
    'an argument of an aggregate': {
      sql: 'select sum((select count(*) from u where u.a = t.a)) from t',
      hides: 'Subquery',
    },
  },
  leavesAlone: {
    'NOT IN over a nullable column': 'select id from t where id not in (select a from u)',
    'NOT IN with a nullable operand': 'select id from t where a not in (select id from u)',
    'IN as a value': 'select a in (select a from u where u.id = t.id) from t',
    'an uncorrelated EXISTS or scalar':
      'select id from t where exists (select 1 from u) and a = (select max(a) from u)',
    'an aggregate correlated by an inequality': 'select (select count(*) from u where u.a < t.a) from t',
    'an aggregate of an outer column': 'select (select sum(u.c + t.b) from u where u.a = t.a) from t',
    'EXISTS over an aggregate, which always has a row':
      'select id from t where exists (select max(c) from u where u.a = t.a)',
    'a correlation below a limit': 'select id from t where id in (select id from u where u.a = t.a order by c limit 1)',
    'a correlation on the padded side':
      'select id from t where exists (select 1 from n left join u on u.a = t.a where u.id is null)',
    'a lookup that may find two rows': 'select (select c from u where u.a = t.a) from t',
    'a division on rows that no outer row asks for':
      'select id from u where exists (select 1 from t where t.id = u.c and 8 / t.b > 0)',
    'a shared subplan that fails, and that no row gets to read':
      'with w as materialized (select 8 / b as q from t) select id from u where id > 99 and a in (select q from w)',
    'a volatile subquery': 'select id from t where exists (select 1 from u where u.a = t.a and random() < 2)',
    'a sorted input': 'select (select count(*) from u where u.a = d.a) from (select a from t order by b) d',
  },
});
