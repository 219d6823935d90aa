- name: exists
  sql: select id from t where exists (select 1 from u where u.a = t.a)
  expect: { fires: [decorrelate-subqueries] }

- name: exists-under-or
  sql: select id from t where b < 0 or exists (select 1 from u where u.a = t.a)
  expect: { fires: [decorrelate-subqueries] }

- name: not-in-without-nulls
  sql: select id from t where id not in (select id from u)
  expect: { fires: [decorrelate-subqueries] }

- name: not-in-with-nulls
  sql: select count(*) as n from t where a not in (select a from u)
  expect: { not-fires: [decorrelate-subqueries] }

- name: count-of-no-matches
  sql: select id, (select count(*) from u where u.a = t.a) as matches from t
  expect: { fires: [decorrelate-subqueries] }

- name: aggregate-over-an-inequality
  sql: select id, (select count(*) from u where u.a < t.a) as smaller from t
  expect: { not-fires: [decorrelate-subqueries] }
