import type { PlanConventions } from './conventions.js';

export const DUCKDB_PLANS: PlanConventions = {
  operators: [
    [{ kind: 'join', method: 'hash', build: 'right' }, 'HASH_JOIN'],
    [{ kind: 'join', keyless: true }, 'LEFT_DELIM_JOIN, RIGHT_DELIM_JOIN, POSITIONAL_JOIN'],
    [{ kind: 'join', method: 'merge' }, 'PIECEWISE_MERGE_JOIN'],
    [{ kind: 'join', method: 'merge', keyless: true }, 'IE_JOIN, ASOF_JOIN'],
    [{ kind: 'join', method: 'nested-loop' }, 'NESTED_LOOP_JOIN, BLOCKWISE_NL_JOIN'],
    [{ kind: 'join', method: 'nested-loop', cross: true }, 'CROSS_PRODUCT'],
    [{ kind: 'filter' }, 'FILTER'],
    [{ kind: 'window', ordersAll: true }, 'WINDOW'],
    [{ kind: 'window', blocks: false }, 'STREAMING_WINDOW'],
    [{ kind: 'aggregate' }, 'HASH_GROUP_BY, PERFECT_HASH_GROUP_BY, UNGROUPED_AGGREGATE'],
    [{ kind: 'sort', ordersAll: true }, 'ORDER_BY'],
    [{ kind: 'sort' }, 'TOP_N'],
    [{ kind: 'limit' }, 'LIMIT, STREAMING_LIMIT'],
    [{ kind: 'generator' }, 'UNNEST'],
    [{ kind: 'other' }, 'SEQ_SCAN, PROJECTION'],
    [{ kind: 'other', computesRows: true }, 'EMPTY_RESULT, COLUMN_DATA_SCAN, DUMMY_SCAN'],
  ],
  blindSelectivity: 0.2,
};
