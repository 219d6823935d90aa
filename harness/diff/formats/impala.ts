import type { PlanNode } from '../../../src/base/tree.js';
import { withAttributes } from '../../engines/common/plan-text.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { checkDepth, type Line, type Outline } from './outline.js';
import { treeFormat } from './tree-format.js';

const OPERATOR = String.raw`F?\d+:[A-Z]|PLAN-ROOT SINK|JOIN BUILD|WRITE TO |(?:INSERT|UPSERT) INTO |DELETE FROM |UPDATE KUDU|DATASTREAM SINK|BUFFERED DELETE`;
const IS_OPERATOR = new RegExp(`^(?:${OPERATOR})`);

/** An operator's first input stands right below it, after the others, which branch off with `|--` from the last down. */
function nest(lines: readonly Line[]): Outline[] {
  const roots: Outline[] = [];
  let path: Outline[] = [];
  for (const line of lines) {
    const indent = /^[| ]*(?:--)?/.exec(line.text)?.[0].length ?? 0;
    const node: Outline = { ...line, text: line.text.slice(indent), indent, children: [] };
    if (node.text === '') continue;
    if (!IS_OPERATOR.test(node.text)) {
      (path.at(-1)?.children ?? roots).push(node);
      continue;
    }
    const branches = line.text.charAt(indent - 1) === '-';
    path = path.slice(0, path.findLastIndex((above) => above.indent + Number(branches) <= indent) + 1);
    const parent = path.at(-1);
    if (parent) parent.children.unshift(node);
    else roots.push(node);
    checkDepth(path.push(node), line);
  }
  return roots;
}

function refine(node: PlanNode): PlanNode {
  const [, read, total] = /^(\d+)\/(\d+) /.exec(textOf(node, 'hdfs-partitions')) ?? [];
  const isScan = 'table' in node.attributes;
  return withAttributes(node, {
    predicates: isScan ? undefined : node.attributes.predicates,
    filter: [...valuesOf(node, 'filter'), ...(isScan ? valuesOf(node, 'predicates') : [])],
    ...(read !== total && { 'files-read': read, 'files-total': total }),
  });
}

export const IMPALA = treeFormat({
  engine: 'impala',
  sign: /^(?:PLAN-ROOT SINK$|(?:\|--)?\d\d+:(?:SCAN [A-Z]|UNION$|EMPTYSET$))/m,
  operators: [
    [{ kind: 'join', method: 'hash', build: 'right' }, 'HASH JOIN'],
    [{ kind: 'filter' }, 'SELECT'],
    [{ kind: 'window', blocks: false }, 'ANALYTIC'],
    [{ kind: 'sort', ordersAll: true }, 'SORT'],
    [{ kind: 'other' }, 'JOIN BUILD, SUBPLAN'],
  ],
  notation: {
    serials:
      /(?<=^[| -]*)F?\d+:(?=[A-Z])|(?<=RF)\d{3}|\d+(?=\((?:GETNEXT|OPEN)\))|\b(?:tuple-ids|join-table-id|plan-id|cohort-id)=[\dN,]+/gm,
    estimates:
      /\b(?:row-size|size|cardinality|cost|mem-estimate|mem-reservation|spill-buffer|max-scan-range-rows|Memory)=[\d.]+[KMGT]?B?/g,
    spellings: [[/(?<=^[| ]*)(?:(?:S3|OZONE|ABFS) )?partitions=/gm, 'HDFS partitions=']],
  },
  nest,
  heads: [
    /^(?<operator>SCAN [A-Z0-9 ]+) \[(?<table>[^\s,\]]+)(?: (?<alias>[^\s,\]]+))?(?:, (?<distribution>.*))?\]$/,
    /^(?<operator>[A-Z ]+ JOIN) \[(?<type>[^,\]]+)(?:, (?<distribution>.*))?\]$/,
    /^(?<operator>TOP-N) \[LIMIT=(?<limit>\d+)(?: OFFSET=(?<offset>\d+))?\]$/,
    /^(?<operator>[A-Z][A-Z -]*[A-Z])(?: \[(?<mode>.*)\])?(?<rest>.*)$/,
  ],
  detail: new RegExp(`^(?!${OPERATOR})`),
  keys: {
    condition: 'hash-predicates',
    'join-filter': 'join-predicates other-join-predicates',
    calls: 'output',
    statistics: 'table partitions columns',
    filter: 'other-predicates having',
    partitions: 'partition-predicates',
  },
  rows: /\bcardinality=([\d.]+)([KMGBT])?/,
  refine,
});
