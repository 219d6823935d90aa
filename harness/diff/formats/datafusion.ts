import { groupBy } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { outsideLiterals, withAttributes } from '../../engines/common/plan-text.js';
import { mapTexts, nodesOf, textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { treeFormat } from './tree-format.js';

/** A column is written as `name@position`. The position only tells something where the plan has a namesake. */
function withoutPositions(root: PlanNode): PlanNode {
  const defined = nodesOf(root).flatMap((node) =>
    [...valuesOf(node, 'columns'), ...valuesOf(node, 'keys')].flatMap((item) => {
      const [, source, alias] = /^(.*) as (\w+)$/s.exec(item) ?? [];
      if (alias === undefined) return node.children.length === 0 ? [item] : [];
      return source?.replace(/@\d+$/, '') === alias ? [] : [alias];
    }),
  );
  const namesakes = groupBy(defined, String);
  const named = (found: string, name = ''): string => (namesakes.get(name)?.length === 1 ? name : found);
  return mapTexts(root, (text) => outsideLiterals(text, (part) => part.replace(/"[^"]*"|(\w+)@\d+/g, named)));
}

export const DATAFUSION = treeFormat({
  engine: 'datafusion',
  sign: /^(?:\d+\))?[ -]*(?:\w+Exec\b|TableScan: |EmptyRelation\b|SubqueryAlias: |Projection: )/m,
  operators: [
    [{ kind: 'join', method: 'hash', build: 'left' }, 'HashJoinExec'],
    [{ kind: 'sort', ordersAll: true }, 'SortExec'],
    [{ kind: 'exchange' }, 'RepartitionExec'],
    [{ kind: 'set operation' }, 'InterleaveExec'],
    [{ kind: 'other' }, 'SortPreservingMergeExec'],
  ],
  notation: {
    positions: /\w+@\d+/g,
    ids: /(?<!\w)__[a-z_]+_\d+/g,
    spellings: [[/TopK\((fetch=\d+)\)/g, '$1']],
  },
  // Its tests number the lines of a plan.
  prepare: (lines) => lines.map((line) => ({ ...line, text: line.text.replace(/^\d{2,}\)|, metrics=\[.*\]/g, '') })),
  heads: [/^(?<operator>SubqueryAlias): (?<alias>\S+)$/],
  // A scan names a file in place of a table.
  refine: (node) =>
    withAttributes(node, {
      table:
        node.attributes.table ?? /([^/\s[\]]+?)(?:\.\w+)*(?::\d+\.\.\d+)?[\],]/.exec(textOf(node, 'file-groups'))?.[1],
    }),
  finish: withoutPositions,
});
