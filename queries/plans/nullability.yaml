- name: narrowed-reference-fails
  plan:
    project: { exprs: ['ref(a, nullable => false) AS x'], input: { scan: t } }
  expect: { invalid: nullability }

- name: faithful-reference-passes
  plan:
    project: { exprs: ['ref(a, nullable => true) AS x', 'ref(id, nullable => false) AS y'], input: { scan: t } }

- name: wider-reference-passes
  plan:
    project: { exprs: ['ref(id, nullable => true) AS x'], input: { scan: t } }

- name: narrowed-after-left-join
  plan:
    aggregate:
      calls: ['max(ref(u.id, nullable => false))']
      input:
        join: { type: left, condition: t.a = u.a, left: { scan: t }, right: { scan: u } }
  expect: { invalid: nullability }

- name: join-condition-sees-rows-before-null-extension
  plan:
    join: { type: left, condition: 't.id = ref(u.id, nullable => false)', left: { scan: t }, right: { scan: u } }

- name: narrowed-inside-an-expression
  plan:
    project: { exprs: ['udf(ref(a, nullable => false) + 1)'], input: { scan: t } }
  expect: { invalid: nullability }

- name: narrowed-below-the-root
  plan:
    limit:
      count: 1
      input:
        sort:
          keys: [id]
          input: { filter: { condition: 'ref(a, nullable => false) > 1', input: { scan: t } } }
  expect: { invalid: nullability }

- name: narrowed-at-a-pass-through
  plan:
    project: { exprs: [id, 'ref(a, nullable => false)'], input: { scan: t } }
  expect: { invalid: nullability }

- name: narrowed-inside-a-subquery
  plan:
    filter:
      condition: EXISTS (TABLE matches)
      subqueries:
        matches: { filter: { condition: 'u.a = ref(t.a, nullable => false)', input: { scan: u } } }
      input: { scan: t }
  expect: { invalid: nullability }

- name: narrowed-by-a-reader
  shared:
    everything: { scan: t }
  plan:
    reference: { name: everything, columns: [id, 'ref(a, nullable => false)'] }
  expect: { invalid: nullability }

# No input produces the column, which is another check's business.
- name: missing-column-is-not-a-narrowing
  plan:
    filter:
      condition: ref(dangling(t.a), nullable => false) > 1
      input: { project: { exprs: [id], input: { scan: t } } }
  expect: { invalid: dangling-reference }

# Two columns share the id of t.id, and one of them is nullable.
- name: any-nullable-copy-wins
  plan:
    filter:
      condition: ref($0, nullable => false) > 1
      input: { project: { exprs: [id, 'redefine(id, a)'], input: { scan: t } } }
  expect: { invalid: nullability }
