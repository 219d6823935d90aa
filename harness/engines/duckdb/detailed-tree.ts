// EXPLAIN names the physical operators, but hides an expression behind its alias and gives columns by position. The
// serialized logical plan holds every expression, but no physical operator. This file walks the two side by side.
import { at } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { withAttributes } from '../common/plan-text.js';
import { sameLabels } from './column-labels.js';
import { columnOf, type Scope } from './expression-text.js';
import { LogicalOperators, typeOf } from './logical-operators.js';
import { withNames } from './positions.js';
import { fieldsOf, itemsOf, wordOf, type Fields } from './serialized-plan.js';

const JOINS = /JOIN$|^CROSS_PRODUCT$|^POSITIONAL_SCAN$/;
const AGGREGATES = /GROUP_BY$|AGGREGATE$/;

/** The physical operators for each logical one, where their names do not simply hold its name. */
const CARRIED_OUT_BY: Readonly<Record<string, RegExp>> = {
  AGGREGATE_AND_GROUP_BY: AGGREGATES,
  DISTINCT: AGGREGATES,
  COMPARISON_JOIN: JOINS,
  ANY_JOIN: JOINS,
  ASOF_JOIN: JOINS,
  POSITIONAL_JOIN: JOINS,
  EXCEPT: JOINS,
  INTERSECT: JOINS,
  MATERIALIZED_CTE: /^CTE$/,
  RECURSIVE_CTE: /^REC\w*CTE$/,
  CTE_REF: /CTE_SCAN$/,
  DELIM_GET: /^DELIM_SCAN$/,
  CHUNK_GET: /_SCAN$/,
  EXPRESSION_GET: /_SCAN$/,
  DELETE: /^DELETE/,
};

/** These take their inputs' columns by position. */
const POSITIONAL = new Set(['UNION', 'EXCEPT', 'INTERSECT', 'RECURSIVE_CTE', 'INSERT', 'GET', 'PIVOT']);
/** What these print says which columns they give, and in what order. */
const LISTING = new Set([
  'PROJECTION',
  'GET',
  'CTE_REF',
  'AGGREGATE_AND_GROUP_BY',
  'UNION',
  'EXCEPT',
  'INTERSECT',
  'EXPRESSION_GET',
  'EMPTY_RESULT',
]);

interface Subplan {
  readonly node: PlanNode;
  readonly columns: Scope;
  /** The columns that a reader of the subplan would take it to give. */
  readonly listed?: Scope;
}

/** The two plans are not of one shape. */
class Mismatch extends Error {}

function carriesOut(physical: PlanNode, logical: Fields): boolean {
  const type = typeOf(logical);
  if (type !== 'GET') return CARRIED_OUT_BY[type]?.test(physical.operator) ?? physical.operator.includes(type);
  const table = wordOf(fieldsOf(logical.function_data).table);
  if (table) return textOf(physical, 'table').endsWith(table);
  return 'function' in physical.attributes || physical.operator === 'INOUT_FUNCTION';
}

const belowProjections = (node: PlanNode): PlanNode =>
  node.operator === 'PROJECTION' ? belowProjections(at(node.children, 0)) : node;

/** Where columns are taken by position, the tree must show their order. */
function withColumnsListed(subplan: Subplan): Subplan {
  const { node, columns, listed } = subplan;
  if (columns.length === 0 || sameLabels(columns, listed)) return subplan;
  const attributes = { columns: columns.map(({ label }) => label) };
  const projection = { operator: 'PROJECTION', attributes, ...(node.estimates && { estimates: node.estimates }) };
  return { node: { ...projection, children: [node] }, columns, listed: columns };
}

class TreeMerger {
  private readonly operators: LogicalOperators;

  constructor(root: Fields) {
    this.operators = new LogicalOperators(root);
  }

  /** `calls` is how many window functions of the operator above are still to come, in operators of their own. */
  merge(logical: Fields, given: PlanNode, calls = 0): Subplan {
    const physical = belowProjections(given);
    const type = typeOf(logical);
    if (calls > 0 && physical.operator.endsWith('WINDOW')) {
      return this.added(physical, (input) => this.merge(logical, input, calls - valuesOf(physical, 'calls').length));
    }
    if (type === 'PROJECTION' || (type === 'FILTER' && itemsOf(logical.expressions).length === 0)) {
      return this.projection(logical, given);
    }
    if (carriesOut(physical, logical)) return this.matched(logical, physical);
    if (physical.children.length !== 1) throw new Mismatch();
    return this.added(physical, (input) => this.merge(logical, input));
  }

  /** An operator that only the physical plan has, such as the grouping that makes a UNION distinct. */
  private added(physical: PlanNode, mergeInput: (input: PlanNode) => Subplan): Subplan {
    const given = at(physical.children, 0);
    const input = mergeInput(given);
    const named = withNames(physical, given.operator === 'PROJECTION' ? [] : input.columns.map(({ label }) => label));
    return { ...input, node: withAttributes({ ...named, children: [input.node] }, { defines: '' }) };
  }

  /** One that only passes columns on is left out. */
  private projection(logical: Fields, physical: PlanNode): Subplan {
    const input = this.merge(at(itemsOf(logical.children), 0), physical);
    const { attributes, columns } = this.operators.read(logical, physical, [input.columns]);
    const passes = (expression: Fields, place: number): boolean =>
      columnOf(expression, input.columns)?.label === columns[place]?.label;
    if (itemsOf(logical.expressions).every(passes)) return { ...input, columns };
    const { estimates } = input.node;
    const node = { operator: 'PROJECTION', attributes, ...(estimates && { estimates }), children: [input.node] };
    return { node, columns, listed: columns };
  }

  private matched(logical: Fields, physical: PlanNode): Subplan {
    const type = typeOf(logical);
    if (type === 'DELIM_JOIN') return this.delimJoin(logical, physical);
    // Constant rows are computed while planning, and need no input.
    const wanted = type === 'EXPRESSION_GET' && physical.children.length === 0 ? [] : itemsOf(logical.children);
    const extra = physical.children.slice(wanted.length);
    if (physical.children.length < wanted.length || (extra.length > 0 && type !== 'MERGE_INTO')) throw new Mismatch();
    const ownCalls = itemsOf(logical.expressions).length - valuesOf(physical, 'calls').length;
    const calls = type === 'WINDOW' ? ownCalls : Number(type !== 'UNION' && logical.setop_all === true);
    const inputs = wanted.map((child, place) => {
      const given = at(physical.children, place);
      const defines = textOf(given, 'defines');
      const shared = type === 'MATERIALIZED_CTE' && place === 0;
      const merged = this.merge(child, given, calls);
      const input = shared || POSITIONAL.has(type) ? withColumnsListed(merged) : merged;
      if (place === 0) this.operators.share(logical, physical, input.columns);
      return shared ? { ...input, node: { ...input.node, attributes: { defines, ...input.node.attributes } } } : input;
    });
    const { attributes, columns } = this.operators.read(
      logical,
      physical,
      inputs.map((input) => input.columns),
    );
    const children = [...inputs.map(({ node }) => node), ...extra.map(withoutProjections)];
    const defines = type === 'RECURSIVE_CTE' ? textOf(physical, 'defines') : '';
    const passed = inputs.length === 1 || type === 'MATERIALIZED_CTE' ? inputs.at(-1)?.listed : undefined;
    const node = withAttributes({ ...physical, children }, { defines, ...attributes });
    return { node, columns, listed: LISTING.has(type) ? columns : passed };
  }

  /** Its physical inputs are the outer side, the join itself, and the grouping that finds the distinct keys. */
  private delimJoin(logical: Fields, physical: PlanNode): Subplan {
    const [given, wrapped, grouping] = physical.children;
    const join = wrapped && belowProjections(wrapped);
    if (!given || !grouping || join?.children.length !== 2) throw new Mismatch();
    const side = physical.operator.startsWith('RIGHT') ? 1 : 0;
    const outer = this.merge(at(itemsOf(logical.children), side), given);
    this.operators.share(logical, physical, outer.columns);
    const inner = this.merge(at(itemsOf(logical.children), 1 - side), at(join.children, 1 - side));
    const sides = side === 0 ? [outer.columns, inner.columns] : [inner.columns, outer.columns];
    const { attributes, columns } = this.operators.read(logical, physical, sides);
    const children = [
      outer.node,
      withAttributes({ ...join, children: join.children.with(1 - side, inner.node) }, attributes),
      withAttributes(grouping, { keys: this.operators.delimKeys(physical).map(({ label }) => label) }),
    ];
    return { node: withAttributes({ ...physical, children }, { defines: '', ...attributes }), columns };
  }
}

function withoutProjections(given: PlanNode): PlanNode {
  const node = belowProjections(given);
  return { ...node, children: node.children.map(withoutProjections) };
}

/** The physical plan with the logical plan's expressions. Absent when the two are not of one shape. */
export function detailedTree(physical: PlanNode, logical: Fields): PlanNode | undefined {
  try {
    return withColumnsListed(new TreeMerger(logical).merge(logical, physical)).node;
  } catch (error) {
    if (error instanceof Mismatch) return undefined;
    throw error;
  }
}
