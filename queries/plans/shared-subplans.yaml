- name: cached-twice
  shared:
    recent: { filter: { condition: id > 2, input: { scan: t } } }
  plan:
    union: { all: true, inputs: [{ reference: recent }, { reference: recent }] }

- name: cached-frame-joined-to-itself
  shared:
    totals: { aggregate: { keys: [a], calls: [sum(b) AS total], input: { scan: t } } }
  plan:
    join:
      type: inner
      condition: low.total < high.total
      output: [low.a, high.a]
      left: { reference: { name: totals, alias: low } }
      right: { reference: { name: totals, alias: high } }

- name: identical-caches-merge
  plan:
    union:
      all: true
      inputs:
        - cache: { input: { project: { exprs: [udf(id)], input: { scan: t } } } }
        - cache: { input: { project: { exprs: [udf(id)], input: { scan: t } } } }
  expect:
    evaluations: { udf: { on: 7, off: 7 } }

- name: different-caches-stay-apart
  plan:
    union:
      all: true
      inputs:
        - cache: { name: early, input: { filter: { condition: id < 3, input: { scan: t } } } }
        - cache: { name: late, input: { filter: { condition: id > 5, input: { scan: t } } } }

- name: volatile-twins-stay-apart
  plan:
    except:
      inputs:
        - cache: { input: { project: { exprs: [random()], input: { scan: t } } } }
        - cache: { input: { project: { exprs: [random()], input: { scan: t } } } }
  expect:
    evaluations: { random: { on: 14, off: 14 } }

- name: volatile-cte-is-never-inlined
  shared:
    draws: { pinned: false, plan: { project: { exprs: [random()], input: { scan: t } } } }
  plan:
    except: { inputs: [{ reference: draws }, { reference: draws }] }
  expect:
    evaluations: { random: { on: 7, off: 7 } }

- name: caches-nest
  shared:
    priced: { project: { exprs: [id, udf(a) AS price], input: { scan: t } } }
    dear: { filter: { condition: price > 10, input: { reference: priced } } }
  plan:
    union: { all: true, inputs: [{ reference: dear }, { reference: priced }, { reference: dear }] }
  expect:
    evaluations: { udf: { on: 7, off: 7 } }

- name: cache-read-inside-a-subquery
  shared:
    totals: { aggregate: { keys: [a], calls: [sum(b) AS total], input: { scan: t } } }
  plan:
    filter:
      condition: total = (TABLE best)
      subqueries:
        best: { aggregate: { calls: [max(total)], input: { reference: totals } } }
      input: { reference: totals }
  expect:
    evaluations: { sum: { on: 7, off: 7 } }

- name: unpinned-is-shared-only-by-the-rule
  shared:
    totals:
      pinned: false
      plan: { aggregate: { keys: [a], calls: [sum(b) AS total], input: { scan: t } } }
  plan:
    union: { all: true, inputs: [{ reference: totals }, { reference: totals }] }
  expect:
    fires: [share-subplans]
    evaluations: { sum: { on: 7, off: 14 } }
