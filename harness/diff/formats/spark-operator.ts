import type { Attribute } from '../../../src/base/tree.js';
import { asKey, inside, itemsOf, splitList } from './outline.js';

/** An operator's attributes as Spark spells them, under the keys that the bridge uses. */
export type Fields = Record<string, Attribute>;

/** For the operators that print their arguments without names, what each list in brackets is, in order. */
const LISTS: readonly (readonly [operator: RegExp, keys: readonly string[]])[] = [
  [/TakeOrderedAndProject$/, ['keys', 'columns']],
  [/(?:Project|ReusedExchange|LocalTableScan|LocalRelation|InMemoryTableScan)$/, ['columns']],
  [/(?:Sort|SubqueryBroadcast)$/, ['keys']],
  [/^Aggregate$/, ['keys', 'columns']],
  [/Window$/, ['calls', 'partition', 'keys']],
  [/^WindowGroupLimit$/, ['partition', 'keys']],
  [/Expand$/, ['rows', 'columns']],
  [/HashJoin|MergeJoin/, ['left-keys', 'right-keys']],
];

const KEYS: Readonly<Record<string, string>> = {
  output: 'columns',
  results: 'columns',
  functions: 'calls',
  'order-by': 'keys',
  'data-filters': 'filter',
  'partition-filters': 'partitions',
  'join-type': 'type',
  'join-condition': 'condition',
};

const JOIN_TYPE = /^(?:Inner|Cross|(?:Left|Right|Full)(?:Outer|Semi|Anti|Single)|ExistenceJoin\(.*\))$/;
const NAMED = /^([A-Za-z][A-Za-z ]*?)(?:=|: )(.*)$/s;
const SCAN = /^(?:BatchScan|(?!\w*Table)\w*Scan \w+|Relation(?:V2)?|HiveTableRelation) ?([^\s[(]*) ?/;

/** The number of an exchange or of a subquery's plan, which only ties a reuse to its source. */
const PLAN_ID = /,? ?\[(?:id=#|plan_id=)\d+\]/g;

export const planIdIn = (text: string): string | undefined => text.match(PLAN_ID)?.at(-1)?.replace(/\D/g, '');

function add(fields: Fields, key: string, items: readonly string[]): void {
  fields[key] = ([] as string[]).concat(fields[key] ?? [], items);
}

/** Sets a field that Spark prints under a label, such as `Left keys [1]: [a#1]`. */
export function setLabelled(fields: Fields, operator: string, label: string, printed: string): void {
  const named = asKey(label);
  const [key, value] = [KEYS[named] ?? named, printed.includes('id=') ? printed.replace(PLAN_ID, '') : printed];
  if (key === 'arguments') setArguments(fields, operator, value);
  else if (key === 'condition')
    add(fields, operator.endsWith('Filter') ? 'filter' : key, value === 'None' ? [] : [value]);
  else {
    const items = itemsOf(value);
    fields[key] = items[0] === value ? value : items;
  }
}

function keyOfArgument(operator: string, argument: string): string {
  if (/Join|Cartesian/.test(operator)) {
    if (JOIN_TYPE.test(argument)) return 'type';
    if (/^Build(?:Left|Right)$/.test(argument)) return 'build';
    return /^(?:true|false|(?:left|right)Hint=.*)$/.test(argument) ? 'arguments' : 'condition';
  }
  if (/Limit$|^TakeOrdered/.test(operator) && /^\d+$/.test(argument)) return 'limit';
  if (operator.endsWith('Exchange') && /partition/i.test(argument)) return 'partitioning';
  return operator === 'Generate' && argument.includes('(') ? 'calls' : 'arguments';
}

function setArguments(fields: Fields, operator: string, text: string): void {
  if (operator.endsWith('Filter') && text !== '' && inside(text, '[') === undefined)
    return add(fields, 'filter', [text]);
  const lists = [...(LISTS.find(([name]) => name.test(operator))?.[1] ?? [])];
  for (const argument of splitList(text)) {
    const [, label, value = ''] = NAMED.exec(argument) ?? [];
    const list = inside(argument, '[') === undefined ? undefined : lists.shift();
    const key = keyOfArgument(operator, argument);
    if (list !== undefined) add(fields, list, itemsOf(argument));
    else if (label !== undefined && key === 'arguments') setLabelled(fields, operator, label, value);
    else if (['type', 'build', 'limit', 'partitioning'].includes(key) && !(key in fields)) fields[key] = argument;
    else add(fields, key === 'condition' || key === 'calls' ? key : 'arguments', [argument]);
  }
}

/** Spark cuts a long list off after 100 characters. Where that falls depends on the length of the ids before it. */
function withoutCutItem(value: string): string {
  if (!value.startsWith('[') || !value.endsWith('...') || !/#\d/.test(value)) return value;
  return `[${[...splitList(value.slice(1)).slice(0, -1), '…'].join(', ')}]`;
}

function readScan(text: string, [head, table = '']: RegExpExecArray): { operator: string; fields: Fields } {
  const [name = '', format] = head.split(/[ [(]/);
  const isFile = name === 'FileScan' || (name === 'Scan' && /^(?:parquet|orc|csv|json|text|avro)$/.test(format ?? ''));
  const operator = isFile ? 'FileScan' : name === 'Scan' ? `Scan ${format}` : name;
  const fields: Fields = table === '' ? {} : { table: table.replace(/^(?:spark_catalog\.)?(?:default\.)?/, '') };
  const [, columns = '', rest = ''] = /^(\[[^\]]*\])? ?(.*)$/s.exec(text.slice(head.length)) ?? [];
  if (columns) fields.columns = itemsOf(columns);
  if (name !== 'BatchScan' && operator.endsWith('Scan') && format !== 'parquet') fields.format = format ?? '';
  // A value that is cut off leaves its brackets open, so the next label is what ends it.
  for (const part of rest.split(/, (?=[A-Z][A-Za-z]+: )/)) {
    const [, label, value = ''] = /^([A-Z][A-Za-z]+): (.*)$/s.exec(part) ?? [];
    if (label === undefined) setArguments(fields, operator, part);
    else setLabelled(fields, operator, label, withoutCutItem(value));
  }
  return { operator, fields };
}

/** Reads one line of Spark's tree, such as `SortMergeJoin [a#1], [b#2], Inner`. */
export function readOperator(line: string): { operator: string; fields: Fields } {
  const text = line.replace(PLAN_ID, '');
  const scan = SCAN.exec(text);
  if (scan) return readScan(text, scan);
  const [, operator = '', rest = ''] = /^([^\s(]*)(.*)$/s.exec(text) ?? [];
  const fields: Fields = {};
  // The formatted tree has a join's type and side, with no commas between.
  const listed = /Join/.test(operator) && /^[\w ()#]*$/.test(rest) ? rest.trim().replaceAll(' ', ', ') : rest.trim();
  setArguments(fields, operator, rest.startsWith('(') ? (inside(listed) ?? listed) : listed);
  return { operator, fields };
}

/** Pairs a join's keys into conditions, as the bridge does. */
export function withKeysAsConditions(fields: Fields): Fields {
  if (!('left-keys' in fields)) return fields;
  const { 'left-keys': left = [], 'right-keys': right = [], condition = [], ...others } = fields;
  if (typeof left === 'string' || left.length === 0 || left.length !== right.length) return fields;
  return { ...others, condition: [left.map((key, index) => `${key} = ${right[index]}`), condition].flat() };
}
