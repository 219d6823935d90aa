- name: cte-read-once
  sql: with positive as (select id, b from t where b > 0) select id from positive
  expect: { fires: [inline-ctes], not-fires: [share-subplans] }

- name: cte-read-twice
  sql: |
    with computed as (select id, udf(a) as value from t)
    select x.id, y.id from computed x join computed y on x.value = y.value
  expect:
    fires: [share-subplans]
    evaluations: { udf: { on: 7, off: 14 } }

- name: subquery-written-twice
  sql: |
    select x.a, y.a
    from (select a, sum(udf(b)) as total from t group by a) x
    join (select a, sum(udf(b)) as total from t group by a) y on x.total < y.total
  expect:
    fires: [share-subplans]
    evaluations: { udf: { on: 7, off: 14 } }

- name: volatile-cte-stays-shared
  sql: |
    with drawn as (select id, random() as draw from t)
    select count(*) as same from drawn x join drawn y on x.id = y.id and x.draw = y.draw
  expect:
    not-fires: [inline-ctes]
    evaluations: { random: { on: 7, off: 7 } }

- name: readers-filters-are-combined
  sql: |
    with pool as materialized (select id, a, udf(b) as value from t)
    select x.value, y.value from pool x, pool y where x.a = 10 and y.a = 40
  expect:
    fires: [push-filters-into-shared]
    evaluations: { udf: { on: 3, off: 3 } }

- name: unfiltered-reader-needs-every-row
  sql: |
    with pool as materialized (select id, a from t)
    select x.id, y.id from pool x, pool y where x.a = 10 and x.id < y.id
  expect: { not-fires: [push-filters-into-shared] }
