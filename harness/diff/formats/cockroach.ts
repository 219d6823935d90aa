import type { PlanNode } from '../../../src/base/tree.js';
import { Numbering, outsideLiterals, withAttributes } from '../../engines/common/plan-text.js';
import type { PlanConventions } from '../../model/conventions/conventions.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { joined, type Line } from './outline.js';
import { treeFormat } from './tree-format.js';

const OPERATORS: PlanConventions['operators'] = [
  [{ kind: 'filter' }, 'select'],
  [{ kind: 'sort', ordersAll: true }, 'sort'],
  [{ kind: 'exchange' }, 'distribute'],
  [{ kind: 'join', keyless: true }, 'lookup join, zigzag join, inverted join, apply join'],
  // It fetches the rest of each row that an index gave.
  [{ kind: 'other' }, 'index-join, index join'],
];

const RELATIONAL =
  '[a-z]+-join(?:-apply)?|(?:placeholder-)?scan|select|project(?:-set)?|(?:scalar-)?group-by|(?:ensure-)?(?:upsert-)?distinct-on|' +
  '(?:union|intersect|except)(?:-all)?|locality-optimized-search|limit|offset|top-k|sort|distribute|values|window|ordinality|' +
  'max1-row|with(?:-scan)?|recursive-c-t-e|inverted-filter|insert|update|upsert|delete|lock|barrier|explain';

const COLUMN = /("[^"]*"|[A-Za-z_][\w.]*):(\d+)\b/g;
/** Where columns go by their ids alone. */
const BARE_IDS =
  /(?<=\b(?:key|fd|ordering|prune|reject-nulls|unfiltered-cols|outer|key columns|interesting orderings): ).*|(?<=\b(?:outer|fd|distinct|null|avgsize|histogram)=?)\([\d,-]*\)(?:(?:[-~]+>|==)\([\d,-]*\)|, \([\d,-]*\))*|(?<=constraint: |constraints=\(|; )(?:\/-?\d+)+(?=:)/g;

/** Puts each column's name in the place of its id. Namesakes are numbered in the order of their ids. */
function withNamedColumns(lines: readonly Line[]): Line[] {
  const declared = [...joined(lines).matchAll(COLUMN)].sort((a, b) => Number(a[2]) - Number(b[2]));
  const copies = new Numbering();
  const labelOf = (name: string, id: string): string => {
    const copy = copies.of(name, id);
    return copy === 1 ? name : `${name}#${copy}`;
  };
  const names = new Map(declared.map(([, name = '', id = '']) => [id, labelOf(name, id)]));
  // A column that no line shows has no name.
  const nameOf = (id: string): string => names.get(id) ?? labelOf('unnamed', id);
  const spelledOut = (ids: string): string =>
    ids.replace(/(\d{1,4})(?:-(\d{1,4}))?/g, (_, first: string, last = first) =>
      Array.from({ length: Math.abs(Number(last) - Number(first)) + 1 }, (_, step) =>
        nameOf(String(Math.min(Number(first), Number(last)) + step)),
      ).join(),
    );
  return lines.map((line) => ({
    ...line,
    text: outsideLiterals(line.text, (part) =>
      part.replace(BARE_IDS, spelledOut).replace(COLUMN, (_, name: string, id: string) => labelOf(name, id)),
    ),
  }));
}

/** What the optimizer derived of a term follows it in square brackets. */
const withoutProperties = (term: string): string =>
  term.replace(/ \[(?:type|outer|as|immutable|stable|volatile|subquery)\b.*\]$/s, '');

function refine(node: PlanNode): PlanNode {
  const method = textOf(node, 'how');
  const terms = [...valuesOf(node, 'filter'), ...valuesOf(node, 'join-filter')].map(withoutProperties);
  const isJoin = node.operator.endsWith('-join') && node.operator !== 'index-join';
  const isCross = node.operator === 'inner-join' && method === 'cross' && terms.length === 0;
  return withAttributes(node, {
    columns: valuesOf(node, 'columns').flatMap((all) => all.split(/(?<=\S) +(?![^(]*\))/)),
    'join-filter': undefined,
    filter: isJoin ? undefined : terms,
    condition: isJoin ? [...valuesOf(node, 'condition'), ...terms] : undefined,
    method: isJoin ? { hash: 'hash', merge: 'merge', cross: 'nested-loop' }[method] : undefined,
    ...(isCross && { type: 'cross' }),
  });
}

/** The trees of the optimizer's own tests. */
export const COCKROACH_OPT = treeFormat({
  engine: 'cockroach',
  sign: /^ [├└]── (?:columns: |cardinality: \[)/m,
  operators: OPERATORS,
  notation: { ids: /\bcolumn\d+\b|&\d+/g, estimates: /(?:stats: \[.*\]|cost: [\d.e+]+|limit hint: [\d.]+)$/gm },
  prepare: withNamedColumns,
  heads: [
    /^(?<operator>scan) (?<table>[^\s@,]+)(?:@(?<index>[^\s,]+))?,?(?<rest>.*)$/,
    /^(?<operator>[a-z1-]+)(?: \((?<how>.*)\))?(?: (?<arguments>.*))?$/,
  ],
  detail: new RegExp(`^(?!(?:${RELATIONAL})(?: (?![a-z ]*: )|$))`),
  subqueriesUnder: /^(?:subquery|exists|any|array-flatten)\b/,
  keys: { keys: 'grouping-columns', calls: 'aggregations', lookup: 'constraint', limit: 'k', condition: 'key-columns' },
  rows: /^stats: \[rows=([\d.e+]+)/,
  refine,
});

/** What EXPLAIN prints. */
export const COCKROACH_EXPLAIN = treeFormat({
  engine: 'cockroach',
  sign: /^[ │├└─]*• (?:scan|values|render|filter|virtual table)\b/m,
  operators: OPERATORS,
  notation: { estimates: /estimated row count: [\d,]+(?: \(.*\))?/g },
  heads: [/^• (?<operator>[^(]+?)(?: \((?<type>.*)\))?$/],
  detail: /^(?!• )/,
  keys: { condition: 'equality', 'join-filter': 'pred', limit: 'k', source: 'source' },
  rows: /^estimated row count: ([\d,]+)/,
  refine(node) {
    const [table, index] = textOf(node, 'table').split('@');
    const spans = valuesOf(node, 'spans');
    if (!node.operator.endsWith('scan')) return withAttributes(node, { table: undefined, into: node.attributes.table });
    const isWhole = /^(?:FULL|LIMITED) SCAN/.test(spans.join());
    return withAttributes(node, {
      table,
      index,
      ...(isWhole ? { access: 'full-scan' } : { spans: undefined, lookup: spans }),
    });
  },
});
