- name: constant-arithmetic
  sql: select id from t where a > 3 * 5
  expect: { fires: [fold-constants] }

- name: error-in-a-branch-not-taken
  sql: select id, case when id > 100 then 1 / 0 else id end as value from t

- name: double-negation
  sql: select id from t where not (not (a > 10) and true)
  expect: { fires: [simplify-booleans] }

- name: unreachable-branches
  sql: select case when false then b when true then a else id end as value from t
  expect: { fires: [simplify-conditionals] }

- name: null-check-on-a-not-null-column
  sql: select id from t where id is not null
  expect: { fires: [simplify-null-checks] }

- name: null-check-after-a-left-join
  sql: select t.id from t left join u on u.a = t.a where u.id is null
  expect: { not-fires: [simplify-null-checks, simplify-outer-joins] }

- name: join-key-in-every-alternative
  sql: select t.id, u.c from t, u where (t.a = u.a and t.b > 4) or (t.a = u.a and u.c > 200)
  expect: { fires: [factor-or-conjuncts] }

- name: between-on-a-folded-value
  sql: select id from t where 2 + 3 between b and a
  expect: { fires: [inline-cheap-values] }

- name: call-in-two-columns
  sql: select udf(a) + 1 as above, udf(a) - 1 as below from t
  expect:
    fires: [eliminate-common-subexpressions]
    evaluations: { udf: { on: 7, off: 7 } }
