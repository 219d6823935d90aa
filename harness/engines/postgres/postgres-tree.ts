import { oncePerText } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { attributesOf, conjunctsOf } from '../common/plan-text.js';
import { isCrossProduct } from './cross-product.js';
import {
  explainInputs,
  isWrite,
  numberOf,
  operatorOf,
  tableOf,
  textOf,
  textsOf,
  type ExplainNode,
} from './explain-output.js';
import { outputAttributes } from './output-columns.js';

type Attributes = Record<string, Attribute | undefined>;

/** For a partition, the tables that it is part of. */
type Ancestors = (table: string) => readonly string[] | undefined;

/** The figures that follow the size of the data. A golden keeps two of them, and compares those within a tolerance. */
const ESTIMATE = /^(?:(?:Startup|Total) Cost|Plan (?:Rows|Width)|Planned Partitions|Foreign File Size|Estimated .*)$/;

/** What the operator's name, its place in the tree or another field says too. */
const REPEATED = ['Node Type', 'Plans', 'Parent Relationship', 'Function Name', 'Table Function Name'];

/** A field is left out when it is false, or has one of these values. */
const USUAL: Readonly<Record<string, readonly unknown[]>> = {
  Strategy: ['Plain', 'Sorted', 'Hashed', 'Mixed'],
  Operation: ['Select'],
  'Partial Mode': ['Simple'],
  'Scan Direction': ['Forward', 'NoMovement'],
  'Cache Mode': ['logical'],
  'Subplans Removed': [0],
  Schema: ['public', 'pg_catalog'],
};

const asText = (value: unknown): string =>
  typeof value === 'string'
    ? value
    : JSON.stringify(value, (key, inner: unknown) => (ESTIMATE.test(key) ? undefined : inner));

/** Whether a field says nothing of the plan, whatever its value. */
const isNoise = oncePerText((name) => REPEATED.includes(name) || ESTIMATE.test(name));

const tells = (name: string, value: unknown): boolean =>
  value !== false && !isNoise(name) && !USUAL[name]?.includes(value);

/** A node's fields. It remembers which were read, so that all the others can be kept under their own names. */
class Fields {
  private readonly unread = new Map<string, unknown>();

  constructor(readonly node: ExplainNode) {
    for (const name in node) if (tells(name, node[name])) this.unread.set(name, node[name]);
  }

  texts(...names: string[]): string[] {
    const texts: string[] = [];
    for (const name of names) {
      const value = this.unread.get(name) ?? [];
      if (this.unread.delete(name)) for (const item of Array.isArray(value) ? value : [value]) texts.push(asText(item));
    }
    return texts;
  }

  text(...names: string[]): string | undefined {
    return this.texts(...names)[0];
  }

  conditions(...names: string[]): string[] {
    return this.texts(...names).flatMap(conjunctsOf);
  }

  skip(...names: string[]): void {
    for (const name of names) this.unread.delete(name);
  }

  /** `Repeatable Seed` becomes `repeatable-seed`. A field keeps its capitals where that key is taken. */
  rest(taken: readonly Attributes[]): Attributes {
    return Object.fromEntries(
      [...this.unread].map(([name, value]) => {
        const key = name.toLowerCase().replaceAll(' ', '-');
        return [
          taken.some((part) => key in part) ? name : key,
          Array.isArray(value) ? value.map(asText) : asText(value),
        ];
      }),
    );
  }
}

const lookupsBelow = (node: ExplainNode): string[] =>
  explainInputs(node).flatMap((input) => [
    ...textsOf(input, 'Index Cond').flatMap(conjunctsOf),
    ...lookupsBelow(input),
  ]);

function sourceAttributes(fields: Fields, ancestorsOf: Ancestors): Attributes {
  const { node } = fields;
  const [relation, alias, cte] = ['Relation Name', 'Alias', 'CTE Name'].map((name) => fields.text(name));
  const table = tableOf(node);
  if (table !== undefined) fields.skip('Schema');
  if (isWrite(node)) fields.skip('Operation', 'Target Tables');
  // Whatever has a `table` counts as a scan of it.
  const scanned = isWrite(node) ? undefined : table;
  const targets = (node['Target Tables'] ?? []) as readonly ExplainNode[];
  return {
    target: isWrite(node) ? table : undefined,
    table: scanned,
    'part-of': scanned && ancestorsOf(scanned),
    partitions: targets.flatMap((target) => tableOf(target) ?? []),
    reads: cte,
    call: fields.text('Function Call', 'Table Function Call'),
    alias: alias === (relation ?? cte) ? undefined : alias,
    index: fields.text('Index Name'),
    direction: fields.text('Scan Direction')?.toLowerCase(),
    sample: fields.text('Sampling Method'),
    provider: fields.text('Custom Plan Provider'),
    remote: [...fields.texts('Remote SQL'), ...targets.flatMap((target) => textsOf(target, 'Remote SQL'))].join('; '),
    lookup: fields.conditions('Index Cond', 'TID Cond'),
    recheck: fields
      .conditions('Recheck Cond')
      .filter((term) => !lookupsBelow(node).includes(term))
      .sort(),
  };
}

type GroupingStep = Partial<Record<'Group Keys' | 'Hash Keys', string[][]> & Record<'Sort Key', string[]>>;

function groupingAttributes(fields: Fields): Attributes {
  fields.skip('Grouping Sets');
  const steps = (fields.node['Grouping Sets'] ?? []) as readonly GroupingStep[];
  const listed = (pick: (step: GroupingStep) => string[][] | undefined): string[] =>
    steps.flatMap((step) => pick(step) ?? []).map((keys) => `(${keys.join(', ')})`);
  return {
    sets: listed((step) => step['Group Keys'] ?? step['Hash Keys']),
    'hashed-sets': fields.node.Strategy === 'Mixed' ? listed((step) => step['Hash Keys']) : undefined,
    'sorts-again': listed((step) => step['Sort Key'] && [step['Sort Key']]),
  };
}

function workAttributes(fields: Fields): Attributes {
  const type = fields.text('Join Type', 'Command')?.toLowerCase();
  return {
    type: isCrossProduct(fields.node) ? 'cross' : type,
    mode: fields.text('Partial Mode')?.toLowerCase(),
    condition: fields.conditions('Hash Cond', 'Merge Cond'),
    'join-filter': fields.conditions('Join Filter'),
    keys: fields.texts('Sort Key', 'Group Key', 'Order By', 'Cache Key'),
    ...('Grouping Sets' in fields.node && groupingAttributes(fields)),
    presorted: fields.texts('Presorted Key'),
    window: fields.text('Window'),
    until: fields.conditions('Run Condition'),
    filter: fields.conditions('One-Time Filter', 'Filter'),
    parallel: fields.text('Parallel Aware'),
    workers: fields.text('Workers Planned'),
  };
}

/** All that EXPLAIN shows but the noise that docs/engines/postgres.md lists. A field that is new to us is kept. */
export function postgresTree(
  node: ExplainNode,
  ancestorsOf: Ancestors = () => undefined,
  parent?: ExplainNode,
): PlanNode {
  const fields = new Fields(node);
  fields.skip('Output', 'Subplan Name');
  const subplan = textOf(node, 'Subplan Name');
  const cte = subplan?.match(/^CTE (.*)$/s)?.[1];
  const known = [
    { plan: fields.text('Plan'), defines: cte, subplan: cte === undefined ? subplan : undefined },
    sourceAttributes(fields, ancestorsOf),
    workAttributes(fields),
  ];
  const output = outputAttributes(node, parent);
  return {
    operator: operatorOf(node),
    attributes: attributesOf(...known, fields.rest([...known, output]), output),
    ...('Total Cost' in node && {
      estimates: { rows: numberOf(node, 'Plan Rows'), cost: numberOf(node, 'Total Cost') },
    }),
    children: (node.Plans ?? []).map((child) => postgresTree(child, ancestorsOf, node)),
  };
}
