import { withAttributes } from '../../engines/common/plan-text.js';
import { textOf } from '../../model/plan-tree/nodes.js';
import { treeFormat } from './tree-format.js';

export const MATERIALIZE = treeFormat({
  engine: 'materialize',
  sign: /^Explained Query|^Target cluster: |^ *(?:Read(?:Storage|Index|GlobalFromSameDataflow) |ArrangeBy keys=|Get (?:l\d+|materialize\.))/m,
  operators: [
    [{ kind: 'aggregate' }, 'Reduce'],
    [{ kind: 'generator' }, 'FlatMap'],
    // It sends each row to the worker that holds its key.
    [{ kind: 'exchange' }, 'ArrangeBy'],
    [{ kind: 'other', computesRows: true }, 'Constant'],
  ],
  notation: { ids: /(?<=cte |Get(?:::\w+)? |%\d+:)l\d+\b/g },
  heads: [
    String.raw`(?<operator>cte) (?<defines>\S+) =`,
    String.raw`(?<operator>Get) (?<reads>l\d+)`,
    String.raw`(?<operator>ReadIndex) on=(?<table>\S+) (?<index>[^=]+)=\[(?:lookup (?<lookup>.*)|(?<use>.*?))\]`,
    String.raw`(?<operator>Get|ReadStorage|ReadGlobalFromSameDataflow) (?<table>\S+)`,
    String.raw`(?<operator>Project) \((?<rest>.*?)\)`,
    String.raw`(?<operator>Filter) (?<filter>.*?)`,
    String.raw`(?<operator>\S+):`,
    String.raw`(?<operator>[A-Z][\w:]*(?: [A-Z][a-z]+)*):?(?: (?!//)(?<rest>.*?))?`,
  ].map((head) => new RegExp(`^${head}(?: // (?<properties>\\{.*\\}))?$`)),
  between: /(?<!,) (?=\w+=(?!=))/,
  keys: { implementation: 'type' },
  detail: /^(?:implementation$|%\d|Used Indexes:|Target cluster:|[a-z_]+=|\(|[\w.]+ \(.*\)$(?<!^[A-Z].*))/,
  refine: (node) =>
    withAttributes(node, {
      access: textOf(node, 'use').includes('full scan') ? 'full-scan' : undefined,
    }),
});
