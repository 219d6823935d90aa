import type { PlanNode } from '../../../src/base/tree.js';
import { withAttributes } from '../../engines/common/plan-text.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import type { Line } from './outline.js';
import { treeFormat } from './tree-format.js';

/** The first row of EXPLAIN's result, with tabs or as the MySQL client draws it. */
export const TIDB_HEADING = /^(?:id\t|\| id +\| )(?:.*[\t ])?task\b.*operator info/m;

const MEASURED = /^(?:actRows|execution info|memory|disk)$/;

const cellsOf = (row: string): string[] => (row.startsWith('| ') ? row.slice(2, -2).split(' | ') : row.split('\t'));

/** Makes each row one operator's line, with the cells as its arguments. */
function prepare([heading, ...rows]: readonly Line[]): Line[] {
  const columns = cellsOf(heading?.text ?? '').map((name) => name.trim());
  return rows.map((row) => {
    const [id = '', ...cells] = cellsOf(row.text);
    const named = cells.flatMap((cell, index) => {
      const [column = '', value] = [columns[index + 1], cell.trim()];
      if (value === '' || MEASURED.test(column)) return [];
      if (/^(?:count|estRows)$/.test(column)) return ` ~rows=${value}`;
      return column === 'task' ? ` <${value}>` : ` ${value},`;
    });
    return { ...row, text: id.trimEnd() + named.join('').replace(/,$/, '') };
  });
}

function refine(node: PlanNode): PlanNode {
  const ranges = valuesOf(node, 'range');
  if ('table' in node.attributes) {
    const isWhole = /^\[(?:-inf|NULL|0),\+inf\]$/.test(ranges.join(', '));
    const byRowId = /^Table(?:RowID)?Scan$/.test(node.operator) && ranges.length === 0;
    const isPoint = byRowId || /Point_?Get/.test(node.operator);
    return withAttributes(node, {
      ...(!isWhole && { range: undefined, lookup: ranges }),
      access: isPoint ? 'equality-lookup' : undefined,
    });
  }
  const [outer, inner] = [valuesOf(node, 'outer-key'), valuesOf(node, 'inner-key')];
  const keys = outer.length === inner.length ? outer.map((key, index) => `${key} = ${inner[index]}`) : [];
  const equal = valuesOf(node, 'equal').flatMap((all) => all.slice(1, -1).split(/(?<=\)) (?=\w+\()/));
  const isCross = textOf(node, 'type') === 'cartesian inner' && !('join-filter' in node.attributes);
  return withAttributes(node, {
    ...(keys.length > 0 && { 'outer-key': undefined, 'inner-key': undefined }),
    equal: undefined,
    // An aggregate in the storage layer is the first step of one above it, and no further one.
    kind: node.operator.endsWith('Agg') && textOf(node, 'task').includes('cop') ? 'other' : undefined,
    // A reader names its input so.
    index: undefined,
    data: node.attributes.data ?? node.attributes.index,
    condition: [
      ...valuesOf(node, 'condition'),
      ...keys,
      ...equal.map((term) => term.replace(/^eq\(([^,]*), (.*)\)$/, '$1 = $2')),
    ],
    ...(textOf(node, 'type').startsWith('cartesian') && { method: 'nested-loop', ...(isCross && { type: 'cross' }) }),
  });
}

export const TIDB = treeFormat({
  engine: 'tidb',
  sign: TIDB_HEADING,
  operators: [
    [{ kind: 'filter' }, 'Selection'],
    [{ kind: 'join', keyless: true }, 'IndexJoin, Apply'],
    [{ kind: 'aggregate', blocks: false }, 'StreamAgg'],
    [{ kind: 'sort', ordersAll: true }, 'Sort'],
    [{ kind: 'other' }, 'UnionScan, ExchangeReceiver'],
    [{ kind: 'other', computesRows: true }, 'TableDual'],
  ],
  notation: {
    ids: /Column#\d+/g,
    serials: /_(?<=(?:^[^\w\n]*|\b(?:data|inner|index|side):)[A-Z][a-zT][A-Za-z_]*_)\d+/gm,
    estimates: / ~rows=[\d.]+/g,
  },
  prepare,
  heads: [
    /^(?<operator>\w+)(?:\((?<side>[\w ]+)\))? <(?<task>[^>]*)>(?: (?<type>[A-Za-z ]+ join)(?:,|$))?(?<rest>.*)$/s,
  ],
  labelled: /^(?!\w+:(?:asc|desc)$)([a-z][a-z ]*): ?(.*)$/s,
  keys: { calls: 'funcs', 'join-filter': 'other-cond', 'outer-key': 'left-key', 'inner-key': 'right-key' },
  rows: / ~rows=([\d.]+)/,
  refine,
});
