// The plans that Trino's and Presto's tests of the cost-based optimizer store.
import { treeFormat } from './tree-format.js';

export const TRINO = treeFormat({
  engine: 'trino',
  sign: /^ *(?:(?:local|remote) exchange \(|\w+ aggregation over \(|join \([A-Z]+, [A-Z]+|cross join(?::| \())/m,
  operators: [
    [{ kind: 'join', method: 'hash', build: 'right' }, 'join, semijoin'],
    [{ kind: 'exchange' }, 'remote exchange'],
    // It hands rows to the other threads of the same worker.
    [{ kind: 'other' }, 'local exchange, dynamic filter'],
  ],
  notation: { likelyIds: /(?<!scan )\b[a-z]\w*_\d+\b/g, spellings: [[/"(\w+)"/g, '$1']] },
  heads: [
    /^(?<operator>(?:local|remote) exchange) \((?<mode>\w+), (?<partitioning>.*), (?<keys>\[.*\])\)$/,
    /^(?<step>\w+) (?<operator>aggregation) over \((?<rest>.*)\)$/,
    /^(?<operator>join) \((?<type>\w+), (?<distribution>.*)\):$/,
    /^(?<operator>semijoin|cross join)(?: \((?<distribution>.*)\))?:$/,
    /^(?<operator>dynamic filter) (?<rest>.*)$/,
  ],
});
