// EXPLAIN SHAPE PLAN.
import { treeFormat } from './tree-format.js';

export const DORIS = treeFormat({
  engine: 'doris',
  sign: /^-*Physical(?:ResultSink$|OlapScan\[)/m,
  operators: [
    [{ kind: 'exchange' }, 'PhysicalDistribute'],
    [{ kind: 'sort', ordersAll: true }, 'PhysicalQuickSort'],
    // The shape does not show its limit.
    [{ kind: 'limit', blocks: true }, 'PhysicalTopN'],
  ],
  notation: { serials: /(?<=\bRF)\d+/g, ids: /CTEId#\d+/g },
  heads: [
    /^(?<operator>\w+Join)\[(?<type>\w+)(?: (?<distribution>\w+))?\] ?(?:hashCondition=\((?<condition>.*)\) ?otherCondition=\((?<join_filter>.*?)\)|(?<filter>\(.*?\)))?(?: build RFs:(?<runtime_filters>.*))?$/,
    /^(?<operator>\w+Scan)\[(?<table>[^\]]+)\](?: apply RFs: (?<runtime_filters>.*))?$/,
    /^(?<operator>PhysicalCteProducer) \( cteId=(?<defines>\S+) \)$/,
    /^(?<operator>PhysicalCteConsumer) \( cteId=(?<reads>\S+) \)(?: apply RFs: (?<runtime_filters>.*))?$/,
    /^(?<operator>\w+)\[(?<mode>[^\]]*)\]$/,
  ],
});
