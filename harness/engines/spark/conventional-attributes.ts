import type { Attribute } from '../../../src/base/tree.js';
import type { Operator } from './bridge-plan.js';

/** A field of an operator's class, and the attribute that shows it. */
const VALUES: Readonly<Record<string, string>> = {
  joinType: 'type',
  buildSide: 'build',
  outputPartitioning: 'partitioning',
  generator: 'calls',
  limit: 'limit',
  limitExpr: 'limit',
  offset: 'offset',
  upperBound: 'fraction',
};

const LISTS: Readonly<Record<string, string>> = {
  projectList: 'columns',
  groupingExpressions: 'keys',
  aggregateExpressions: 'calls',
  windowExpression: 'calls',
  windowExpressions: 'calls',
  partitionSpec: 'partition',
  orderSpec: 'keys',
  sortOrder: 'keys',
  order: 'keys',
  dataFilters: 'filter',
  partitionFilters: 'partitions',
  resultExpressions: 'columns',
};

export const CONVENTIONAL_KEYS: ReadonlySet<string> = new Set([
  ...['table', 'condition', 'defines', 'reads', 'rows', 'name'],
  ...Object.values({ ...VALUES, ...LISTS }),
]);

export const listOf = ({ fields }: Operator, field: string): string[] => [fields[field] ?? []].flat();

export function joinKeysOf(join: Operator): string[] {
  const right = listOf(join, 'rightKeys');
  return listOf(join, 'leftKeys').map((left, index) => `${left} = ${right[index]}`);
}

/** The attributes that drift and policies know, and the fields that they show. */
export function conventionalAttributes(operator: Operator): {
  attributes: Record<string, Attribute>;
  shown: Set<string>;
} {
  const { kind, table, output = [], fields } = operator;
  const attributes: Record<string, Attribute> = table ? { table, columns: output } : {};
  const fieldsByKey = new Map<string, string>();
  const show = (field: string, key: string): void => {
    if (!(field in fields) || (field === 'outputPartitioning' && !kind.includes('Exchange'))) return;
    attributes[key] = fields[field] ?? '';
    fieldsByKey.set(key, field);
  };
  for (const [field, key] of Object.entries(VALUES)) show(field, key);
  const isJoin = 'joinType' in fields || kind === 'CartesianProductExec';
  attributes[isJoin ? 'condition' : 'filter'] = [...joinKeysOf(operator), ...listOf(operator, 'condition')];
  for (const [field, key] of Object.entries(LISTS)) show(field, key);
  if (kind.startsWith('Expand')) show('projections', 'rows');
  if (kind.includes('Subquery')) show('name', 'name');
  return { attributes, shown: new Set(['leftKeys', 'rightKeys', 'condition', ...fieldsByKey.values()]) };
}
