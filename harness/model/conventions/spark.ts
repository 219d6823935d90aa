import type { PlanConventions } from './conventions.js';

export const SPARK_PLANS: PlanConventions = {
  operators: [
    [{ kind: 'join', method: 'hash', build: 'right' }, 'BroadcastHashJoin, ShuffledHashJoin'],
    [{ kind: 'join', method: 'merge' }, 'SortMergeJoin'],
    [{ kind: 'join', method: 'nested-loop' }, 'BroadcastNestedLoopJoin'],
    [{ kind: 'join', method: 'nested-loop', cross: true }, 'CartesianProduct'],
    [{ kind: 'window', blocks: false }, 'WindowGroupLimit'],
    [{ kind: 'aggregate', blocks: false }, 'SortAggregate'],
    [{ kind: 'sort' }, 'TakeOrderedAndProject'],
    [{ kind: 'limit' }, 'CollectLimit, GlobalLimit, LocalLimit'],
    [{ kind: 'exchange', blocks: true }, 'Exchange'],
    [{ kind: 'other' }, 'FileScan'],
    [{ kind: 'other', computesRows: true }, 'LocalTableScan'],
  ],
};
