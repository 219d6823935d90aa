import { pathToFileURL } from 'node:url';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { digestOf } from '../../suite/digest.js';
import { treeOf, type Operator } from './bridge-plan.js';
import { CONVENTIONAL_KEYS, conventionalAttributes, joinKeysOf, listOf } from './conventional-attributes.js';
import { sparkTree } from './spark-tree.js';

/** The fields that are left out, by name or as `Class.name`. docs/engines/spark.md lists them. All others are kept. */
const NOISE = new Set([
  // Counters, and objects of the running session.
  ...['id', 'loopId', 'rdd', 'fileIndex', 'cacheBuilder', '_resolved', 'resolved', 'originalPlanWithPredicates'],
  // They may hold logins.
  'options',
  // They follow from the rest of the plan.
  ...['requiredChildDistributionExpressions', 'aggregateAttributes', 'initialInputBufferOffset'],
  ...['BroadcastExchangeExec.mode', 'underSubquery', 'outputColumnNames', 'requiredChildOutput'],
  'InMemoryTableScanExec.attributes',
]);

/** What a scan's table, columns and metadata say as well. */
const SCAN_NOISE = new Set([
  ...['output', 'requestedAttributes', 'dataCols', 'tableIdentifier', 'catalogTable', 'tableMeta', 'table'],
  ...['requiredSchema', 'FileSourceScanExec.relation', 'optionalBucketSet', 'disableBucketedScan'],
  ...['filters', 'handledFilters', 'FileSourceScanExec.DataFilters', 'FileSourceScanExec.PartitionFilters'],
  // How code is generated, and which files there are.
  ...['Batched', 'sparkSession', 'tableStats', 'prunedPartitions'],
]);

/** A field with such a value is not shown. */
const USUAL = new Set(['', '[]', 'false', '0', '0.0', 'ENSURE_REQUIREMENTS']);

const KEYS: Readonly<Record<string, string>> = {
  catalogTable: 'target',
  table: 'target',
  relation: 'source',
  partitionPruningPred: 'partitions',
  PartitionFilters: 'partitions',
  DataFilters: 'filter',
};

/** Drift and policies would take these as statements about the operator. */
const RESERVED = new Set(['kind', 'access', 'method', 'runs', 'index', 'lookup', 'alias', 'subplan', 'part-of']);

const SHOWN_ROWS = 100;

const keyFor = (field: string): string => KEYS[field] ?? field.replace(/(?<=[a-z\d])(?=[A-Z])/g, '-').toLowerCase();

/** The items of `[a, f(b, c)]` or `struct<a:int,b:map<int,int>>`. Any other text stays whole. */
function itemsOf(text: string): Attribute {
  const [, list, struct] = /^\[(.*)\]$|^struct<(.*)>$/s.exec(text) ?? [];
  const inside = list ?? struct;
  if (inside === undefined) return text;
  const [opens, closes] = list === undefined ? ['(<', ')>'] : ['([', ')]'];
  const items = [''];
  let depth = 0;
  for (const character of inside) {
    depth += Number(opens.includes(character)) - Number(closes.includes(character));
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.replace(/^ /, '')).filter(Boolean);
}

function shortened(rows: readonly string[]): readonly string[] {
  const rest = rows.slice(SHOWN_ROWS);
  if (rest.length === 0) return rows;
  return [...rows.slice(0, SHOWN_ROWS), `${rest.length} more with digest ${digestOf(rest.join('\n'))}`];
}

function otherFields(operator: Operator, shown: ReadonlySet<string>): [string, Attribute][] {
  const { kind, table, fields, metadata } = operator;
  const isOn = (noise: ReadonlySet<string>, field: string): boolean =>
    noise.has(field) || noise.has(`${kind}.${field}`);
  const isNoise = (field: string): boolean => {
    if (field === 'Location') return table !== '(unnamed)';
    if (field === 'pushedDownOperators') return kind === 'RowDataSourceScanExec';
    return shown.has(field) || isOn(NOISE, field) || (Boolean(table) && isOn(SCAN_NOISE, field));
  };
  const described = Object.entries(metadata).map(([field, text]) => [field, itemsOf(text)] as const);
  return [...Object.entries(fields), ...described].flatMap(([field, value]): [string, Attribute][] => {
    if (value === null || value.length === 0 || (typeof value === 'string' && USUAL.has(value))) return [];
    return isNoise(field) ? [] : [[field, field === 'values' ? shortened([value].flat()) : value]];
  });
}

function attributesOf(operator: Operator): Record<string, Attribute> {
  const { attributes, shown } = conventionalAttributes(operator);
  if (operator.output && !attributes.columns) {
    attributes.columns = operator.output;
    shown.add('output');
  }
  const keys = joinKeysOf(operator);
  if (keys.length > 0) Object.assign(attributes, { condition: keys, 'join-filter': listOf(operator, 'condition') });
  attributes.mark = /^ExistenceJoin\((.*)\)$/s.exec(String(attributes.type))?.[1] ?? '';
  attributes.modes = operator.modes;
  for (const [field, value] of otherFields(operator, shown)) {
    const key = keyFor(field);
    const isTaken = attributes[key]?.length || (!(field in KEYS) && (RESERVED.has(key) || CONVENTIONAL_KEYS.has(key)));
    attributes[isTaken ? `spark-${key}` : key] = value;
  }
  return attributes;
}

const SCRATCH = /file:[^,\]\n]*?\/planlock-engine-\w{6}\/(?:warehouse\/)?/g;

export const childrenOf = ({ children, inner, subqueries }: Operator): Operator[] => [
  ...children,
  ...inner,
  ...subqueries,
];

/** The plan as a golden holds it. Paths are relative to `folder`, or to the session's own warehouse. */
export function fullTree(root: Operator, sql: string, folder: string): PlanNode {
  const prefix = decodeURI(pathToFileURL(`${folder}/`).pathname);
  const portable = (text: string): string =>
    text.includes('file:')
      ? text.replace(SCRATCH, '').replaceAll(`file://${prefix}`, '').replaceAll(`file:${prefix}`, '')
      : text;
  const tree = treeOf(root, {
    attributesOf: (operator) =>
      Object.fromEntries(
        Object.entries(attributesOf(operator)).map(([key, value]) => [
          key,
          typeof value === 'string' ? portable(value) : value.map(portable),
        ]),
      ),
    childrenOf,
  });
  return sparkTree(tree, sql);
}
