# prune-duplicate-columns, one source of duplicates at a time. The rules that would remove a project or an unread
# column anyway are switched off, so that `on` and `off` differ by this rule alone.

- name: join-returns-a-column-twice
  disable: &tidying [merge-projects, prune-columns, reorder-joins, infer-filters]
  plan:
    project:
      exprs: [$0 AS first, $1 AS second]
      input:
        join: { type: inner, condition: t.id < u.id, output: [0, 0], left: { scan: t }, right: { scan: u } }
  expect: { fires: [prune-duplicate-columns] }

# The key u.id is $2 before the left input loses its copy of t.id, and $1 after. It must stay u.id.
- name: project-repeats-an-expression
  disable: [merge-projects, prune-columns, reorder-joins, infer-filters, push-filters]
  plan:
    join:
      type: inner
      condition: $0 = $2 and $1 > 2
      output: [0, 1, 4]
      left: { project: { exprs: [$0, $0], input: { scan: t } } }
      right: { scan: u }
  expect: { fires: [prune-duplicate-columns] }

- name: inner-join-keys-are-one-column
  disable: *tidying
  plan:
    project:
      exprs: [$0 * 2 AS doubled, $1 AS other]
      input:
        join:
          type: inner
          condition: $0 = $1
          output: [0, 1]
          left: { scan: { table: t, columns: [a] } }
          right: { scan: { table: u, columns: [a] } }
  expect: { fires: [prune-duplicate-columns] }

- name: sums-of-aliases-are-one-sum
  disable: *tidying
  plan:
    aggregate:
      calls: [sum($0), sum($1)]
      input: { project: { exprs: [$0, $0], input: { scan: t } } }
  expect:
    fires: [prune-duplicate-columns]
    evaluations: { sum: { on: 7, off: 14 } }

- name: view-keeps-its-columns
  disable: *tidying
  plan:
    materialized-view:
      name: pairs
      columns: [$0 AS first, $1 AS second]
      input:
        join: { type: inner, condition: t.id < u.id, output: [0, 0], left: { scan: t }, right: { scan: u } }
  expect: { fires: [prune-duplicate-columns] }

- name: view-key-reuses-an-equal-column
  plan:
    materialized-view:
      name: matches
      columns: [t.id, c]
      key: [u.id]
      input:
        join: { type: inner, condition: t.id = u.id, left: { scan: t }, right: { scan: u } }
  expect: { fires: [prune-duplicate-columns] }

- name: every-reader-gets-the-mapping
  shared:
    matched:
      join: { type: inner, condition: t.a = u.a, output: [t.a, u.a], left: { scan: t }, right: { scan: u } }
  plan:
    union:
      all: true
      inputs:
        - aggregate: { calls: [sum($0), sum($1)], input: { reference: matched } }
        - aggregate: { calls: [count($0), count($1)], input: { reference: matched } }
  expect: { fires: [prune-duplicate-columns] }

- name: outer-join-keys-stay-apart
  plan:
    aggregate:
      calls: [sum(t.a), sum(u.a)]
      input:
        join: { type: left, condition: t.a = u.a, left: { scan: t }, right: { scan: u } }
  expect: { not-fires: [prune-duplicate-columns] }
