import type { PlanConventions } from './conventions.js';

export const POSTGRES_PLANS: PlanConventions = {
  operators: [
    [{ kind: 'join', method: 'hash', build: 'right' }, 'Hash Join'],
    [{ kind: 'join', method: 'merge' }, 'Merge Join'],
    [{ kind: 'join', method: 'nested-loop', reruns: true }, 'Nested Loop'],
    // The sort is an operator of its own, below the window.
    [{ kind: 'window', blocks: false }, 'WindowAgg'],
    [{ kind: 'aggregate' }, 'Aggregate, HashAggregate, MixedAggregate'],
    [{ kind: 'aggregate', blocks: false }, 'GroupAggregate, Group'],
    [{ kind: 'aggregate', blocks: false, dedupes: true }, 'Unique'],
    [{ kind: 'sort' }, 'Sort'],
    [{ kind: 'sort', blocks: false }, 'Incremental Sort'],
    [{ kind: 'limit' }, 'Limit'],
    [{ kind: 'set operation', appends: true }, 'Append, Merge Append'],
    [{ kind: 'set operation' }, 'SetOp, HashSetOp, Recursive Union'],
    [{ kind: 'generator' }, 'ProjectSet'],
    [{ kind: 'write' }, 'Insert, Update, Delete, Merge'],
    [{ kind: 'other', seeks: true }, 'Index Scan, Bitmap Heap Scan, Tid Scan, Tid Range Scan'],
    [{ kind: 'other' }, 'Seq Scan, Bitmap Index Scan, Subquery Scan, Foreign Scan, LockRows'],
    [{ kind: 'other', seeks: true, covers: true }, 'Index Only Scan'],
    [{ kind: 'other', memoizes: true }, 'Memoize'],
    [{ kind: 'other', computesRows: true }, 'Result, Values Scan, Function Scan'],
    [{ kind: 'other', blocks: true }, 'Hash'],
    [{ kind: 'other', caches: true }, 'Materialize'],
  ],
  // Under the default settings. Up to version 17, an operator that is switched off costs ten billion more.
  costs: { row: 0.022, descent: 8.5, indexedRow: 0.1, randomRow: 4.1, penalty: 1e10 },
  scansListOutput: true,
  subplans: { once: /^InitPlan/, hidden: /^(?:Foreign Key|Trigger|Function) / },
};
