- name: column-read-as-another-type
  plan:
    project: { exprs: ["ref(s, type => 'integer') + 1"], input: { scan: t } }
  expect: { invalid: resolved }

- name: column-dropped-below-its-reader
  plan:
    filter:
      condition: dangling(t.b) > 0
      input: { project: { exprs: [id, a], input: { scan: t } } }
  expect: { invalid: dangling-reference }

- name: id-defined-twice
  plan:
    project: { exprs: [id, 'redefine(a, a + 1)'], input: { scan: t } }
  expect: { invalid: unique-ids }

- name: aggregate-in-a-filter
  plan:
    filter: { condition: sum(a) > 10, input: { scan: t } }
  expect: { invalid: placement }

- name: window-in-a-sort-key
  plan:
    sort: { keys: [rank() OVER (ORDER BY a)], input: { scan: t } }
  expect: { invalid: placement }

- name: generator-in-a-project
  plan:
    project: { exprs: [range(id)], input: { scan: t } }
  expect: { invalid: placement }

- name: variable-outside-its-with
  plan:
    project: { exprs: ["let(v, a + 1, v * v) + free_variable('integer')"], input: { scan: t } }
  expect: { invalid: variable-scope }
