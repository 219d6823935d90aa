- name: scan
  plan:
    scan: { table: t, alias: trees, columns: [s, id] }

- name: values
  plan:
    values:
      alias: rates
      columns: [code text not null, 'rate decimal(4,2)']
      rows: [["'low'", 0.05], ["'none'", null]]

- name: filter
  plan:
    filter: { condition: a > 10 and s is not null, input: { scan: t } }

- name: project
  plan:
    project: { exprs: [id, a + $2 AS total, 'let(v, udf(id), v * v) AS square'], input: { scan: t } }
  expect:
    evaluations: { udf: { on: 7, off: 7 } }

- name: join
  plan:
    join: { type: full, condition: t.a = u.a, output: [t.id, u.id, c], left: { scan: t }, right: { scan: u } }

- name: aggregate
  plan:
    aggregate:
      keys: [s, a]
      calls: [count(*) AS n, sum(b) FILTER (WHERE b > 0) AS gains]
      grouping-sets: [[s, a], [s], []]
      groupings: ['grouping(s, a) AS level']
      input: { scan: t }

- name: window
  plan:
    window:
      calls:
        - rank() OVER (PARTITION BY s ORDER BY a) AS place
        - sum(b) OVER (ORDER BY id ROWS 1 PRECEDING) AS pair
      input: { scan: t }

- name: generate
  plan:
    generate: { calls: ['unnest(ARRAY[a, b]) AS n'], input: { scan: { table: t, columns: [a, b] } } }

- name: sort
  plan:
    sort: { keys: [a DESC NULLS LAST, id], input: { scan: t } }

- name: limit
  plan:
    limit: { count: 3, offset: 1, input: { sort: { keys: [id], input: { scan: t } } } }

- name: union
  plan:
    union:
      columns: [{ name: n, from: [b, c] }]
      inputs: [{ scan: t }, { scan: u }]

- name: intersect
  plan:
    intersect:
      all: true
      inputs: [{ scan: { table: t, columns: [a] } }, { scan: { table: u, columns: [a] } }]

- name: except
  plan:
    except:
      inputs: [{ scan: { table: t, columns: [id] } }, { scan: { table: u, columns: [id] } }]

- name: reference
  shared:
    named: { filter: { condition: s is not null, input: { scan: t } } }
  plan:
    reference: { name: named, alias: n, columns: [s, id] }

- name: subqueries
  plan:
    filter:
      condition: EXISTS (TABLE matches) AND id NOT IN (SELECT id FROM dear)
      subqueries:
        matches: { filter: { condition: u.a = t.a, input: { scan: u } } }
        dear: { filter: { condition: c > 200, input: { scan: u } } }
      input: { scan: t }

- name: result
  plan:
    result: { columns: [s AS tree, a * 2 AS doubled], input: { scan: t } }

- name: materialized-view
  plan:
    materialized-view: { name: trees, columns: [s, a], key: [id], input: { scan: t } }
