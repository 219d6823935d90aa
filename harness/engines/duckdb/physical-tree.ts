import { at } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { attributesOf, conjunctsOf, Numbering, outsideLiterals } from '../common/plan-text.js';
import { quoteName } from '../common/quote.js';

/** A node of EXPLAIN (FORMAT JSON). A value is a string where it has one line, and else a list. */
interface ExplainNode {
  readonly name: string;
  readonly extra_info: Readonly<Record<string, string | readonly string[]>>;
  readonly children: readonly ExplainNode[];
}

/** The conventional keys for what is a list even when it has one item. */
const LISTS: Readonly<Record<string, string>> = {
  Projections: 'columns',
  Filters: 'filter',
  Expression: 'filter',
  Conditions: 'condition',
  Condition: 'condition',
  Groups: 'keys',
  'Order By': 'keys',
  Aggregates: 'calls',
};

const NOT_SHAPE = new Set(['Estimated Cardinality', 'Table Index', 'CTE Name', 'Type']);
/** A counter in a generated name, or in a reference to another operator's column: `__duckdb_delim_29`, `#[8.0]`. */
const GENERATED = /(\b__[a-z_]+_|#\[)(\d+)/g;

const linesOf = (node: ExplainNode, key: string): string[] => [node.extra_info[key] ?? []].flat().filter(Boolean);

/** DuckDB attaches a scalar subquery by a cross product, which multiplies nothing. */
const isOneRow = (node: ExplainNode): boolean =>
  node.name === 'PROJECTION' ? node.children.some(isOneRow) : node.name === 'UNGROUPED_AGGREGATE';

/** Names are qualified only outside the default schema. A schema written for PostgreSQL calls that `public`. */
export const shortName = (schema: string, name: string): string =>
  schema === 'main' || schema === 'public' ? name : `${schema}.${name}`;

/** Without quotes, and qualified only outside the database's default schema. */
export function tableName(qualified: string, database: string): string {
  const prefix = [database, quoteName(database)].find((name) => qualified.startsWith(`${name}.`));
  const name = prefix === undefined ? qualified : qualified.slice(prefix.length + 1).replace(/^main\./, '');
  return name.replace(/"((?:[^"]|"")*)"/g, (_, quoted: string) => quoted.replaceAll('""', '"'));
}

class TreeReader {
  private readonly numbers = new Numbering();
  private readonly sharedNames = new Map<string, string>();

  constructor(private readonly database: string) {}

  read(node: ExplainNode, defines?: string): PlanNode {
    const shared = this.define(node);
    // A recursive CTE is its own definition. Any other has that as its first input.
    const recursive = node.name.startsWith('REC');
    const attributes: Record<string, Attribute | undefined> = { defines: recursive ? shared : defines };
    if (node.name === 'CROSS_PRODUCT') attributes.type = node.children.some(isOneRow) ? 'scalar' : 'cross';
    for (const key of Object.keys(node.extra_info)) {
      if (!NOT_SHAPE.has(key)) Object.assign(attributes, this.attribute(node, key));
    }
    const [rows] = linesOf(node, 'Estimated Cardinality');
    return {
      operator: node.name.trim(),
      attributes: attributesOf(attributes),
      ...(rows !== undefined && { estimates: { rows: Number(rows) } }),
      children: node.children.map((child, index) => this.read(child, index === 0 && !recursive ? shared : undefined)),
    };
  }

  private attribute(node: ExplainNode, key: string): Record<string, Attribute> {
    const lines = linesOf(node, key);
    const text = lines.join(' ');
    if (key === 'Table') return { table: tableName(text, this.database) };
    if (key === 'Join Type') return { type: text.toLowerCase() };
    if (key === 'CTE Index') return { reads: this.sharedNames.get(text) ?? `cte_${this.numbers.of(key, text)}` };
    if (key === 'Delim Index') return { delim: String(this.numbers.of(key, text)) };
    const items = lines.map((line) => this.renumbered(line));
    const list = LISTS[key];
    if (list === 'filter' || list === 'condition') return { [list]: items.flatMap(conjunctsOf) };
    if (list !== undefined) return { [node.name.endsWith('WINDOW') ? 'calls' : list]: items };
    return { [key.toLowerCase().replaceAll(' ', '-')]: items.length === 1 ? at(items, 0) : items };
  }

  /** Two CTEs may have one name, in different scopes. */
  private define(node: ExplainNode): string | undefined {
    const [[written], [index]] = [linesOf(node, 'CTE Name'), linesOf(node, 'Table Index')];
    if (written === undefined || index === undefined) return undefined;
    const name = this.renumbered(written);
    const copy = this.numbers.of(`CTE ${name}`, index);
    const unique = copy === 1 ? name : `${name}#${copy}`;
    this.sharedNames.set(index, unique);
    return unique;
  }

  private renumbered(text: string): string {
    return outsideLiterals(text, (part) =>
      part.replace(GENERATED, (_, stem: string, counter: string) => `${stem}${this.numbers.of(stem, counter)}`),
    );
  }
}

/** The plan just as EXPLAIN prints it. */
export const physicalTree = (json: string, database: string): PlanNode =>
  new TreeReader(database).read(at(JSON.parse(json) as ExplainNode[], 0));
