# A subexpression that is repeated inside one branch.

- name: repeated-udf
  sql: select case when id < 5 then udf(id) + udf(id) else 0 end from range(0, 10, 1, 1)
  expect:
    fires: [memoize-branch-subexpressions]
    evaluations: { udf: { on: 5, off: 10 } }

- name: tail-of-coalesce
  sql: select id, coalesce(b, udf(id) * udf(id)) as value from t
  expect:
    fires: [memoize-branch-subexpressions]
    evaluations: { udf: { on: 1, off: 2 } }

- name: stays-lazy-behind-inner-guards
  sql: |
    select id,
      case when id > 0 then case when b <> 0 then 40 / b else 0 end + case when b > 1 then 40 / b else 0 end end as value
    from t
  expect:
    fires: [memoize-branch-subexpressions]
    evaluations: { /: { on: 5, off: 8 } }

- name: first-condition-is-always-evaluated
  sql: select id, case when udf(id) + udf(id) > 6 then 1 else 0 end as value from t
  expect:
    fires: [eliminate-common-subexpressions]
    not-fires: [memoize-branch-subexpressions]
    evaluations: { udf: { on: 7, off: 7 } }

- name: volatile-calls-stay-apart
  sql: select count(case when id < 4 then random() + random() end) as drawn from t
  expect:
    not-fires: [memoize-branch-subexpressions]
    evaluations: { random: { on: 6, off: 6 } }
