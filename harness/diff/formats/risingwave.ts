import { treeFormat, withCrossType } from './tree-format.js';

export const RISINGWAVE = treeFormat({
  engine: 'risingwave',
  sign: /^[ │├└─]*(?:Batch|Stream|Logical)[A-Z]\w*(?: \[[\w, ]*\])? \{ /m,
  operators: [
    [{ kind: 'aggregate', blocks: false }, 'BatchSortAgg'],
    [{ kind: 'sort', ordersAll: true }, 'BatchSort'],
    [{ kind: 'other' }, 'StreamWatermarkFilter'],
  ],
  notation: { ids: /(?:\$expr|(?<=Share \{ )id: |correlated_id: |^Fragment |from (?=\d+$))\d+/gm },
  // A fragment's operator has its tables in a second pair of braces.
  prepare: (lines) => lines.map((line) => ({ ...line, text: line.text.replace(/ \} \{ (?=tables: )/, ', ') })),
  heads: [/^(?<operator>Fragment|Table) (?<id>\d+) ?(?<rest>.*)$/s],
  // An operator that is too long for one line has a line for each field.
  detail: /^(?!(?:Batch|Stream|Logical)[A-Z]|(?:Fragment|Table) \d)/,
  refine: withCrossType,
});
