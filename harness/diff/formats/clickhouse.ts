import { treeFormat } from './tree-format.js';

export const CLICKHOUSE = treeFormat({
  engine: 'clickhouse',
  sign: /^ *ReadFrom(?:MergeTree|Storage|MemoryStorage|System\w+|Remote|PreparedSource)\b/m,
  operators: [
    [{ kind: 'aggregate' }, 'MergingAggregated, Rollup, Cube'],
    [{ kind: 'generator' }, 'ArrayJoin'],
  ],
  notation: { ids: /__table\d+/g },
  // What follows an operator's name is a remark on it, and no condition.
  heads: [/^(?<operator>ReadFromMergeTree) \((?<table>[\w.]+)\)$/, /^(?<operator>[A-Z]\w*) \((?<remark>.*)\)$/],
});
