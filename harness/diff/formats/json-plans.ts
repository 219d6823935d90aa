import { at } from '../../../src/base/collections.js';
import { InputError, messageOf } from '../../../src/base/errors.js';
import type { Span } from '../../../src/base/source.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { explainedTree } from '../../engines/duckdb/duckdb-tree.js';
import type { ExplainNode } from '../../engines/postgres/explain-output.js';
import type { Notation, PlanFormat } from './format.js';
import { joined } from './outline.js';
import { withoutMeasurements } from './postgres-text.js';
import { POSTGRES_NOTATION, postgresPlan } from './postgres.js';

type Json = Readonly<Record<string, unknown>>;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());

const isPostgresNode = (value: unknown): value is ExplainNode =>
  isObject(value) && typeof value['Node Type'] === 'string' && listOf(value.Plans).every(isPostgresNode);

/** EXPLAIN's node, also from a profile, which has other keys and adds what it measured. */
function duckdbNode(value: unknown): Json | undefined {
  const below = isObject(value) && (value.children ?? value.operator ?? (value.extra_info && []));
  if (!isObject(value) || !Array.isArray(below)) return undefined;
  const children = below.map(duckdbNode);
  const name = value.name ?? value.operator_name ?? value.operator_type ?? value.type;
  if (children.includes(undefined)) return undefined;
  if (name === undefined || name === 'EXPLAIN_ANALYZE' || name === 'RESULT_COLLECTOR')
    return children.length === 1 ? children[0] : undefined;
  return typeof name === 'string' && isObject(value.extra_info)
    ? { name, extra_info: value.extra_info, children }
    : undefined;
}

/** The plans in PostgreSQL's or DuckDB's `EXPLAIN (FORMAT JSON)`, each with its engine and without what was measured. */
function readJsonPlans(text: string, span: Span): { engine: string; tree: PlanNode; planned: unknown }[] {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new InputError(`this starts as JSON, but is none: ${messageOf(error)}`, span);
  }
  const unknown = new InputError("this JSON is neither PostgreSQL's nor DuckDB's EXPLAIN", span);
  const plans = listOf(parsed).flatMap((item) => {
    // A driver gives the plan as the one column of one row.
    const wrapped = isObject(item) ? (item['QUERY PLAN'] ?? item.explain_value) : undefined;
    if (wrapped !== undefined)
      return readJsonPlans(typeof wrapped === 'string' ? wrapped : JSON.stringify(wrapped), span);
    const root = isObject(item) ? (item.Plan ?? item) : undefined;
    if (isPostgresNode(root))
      return { engine: 'postgres', tree: postgresPlan(root), planned: withoutMeasurements(root) };
    const node = duckdbNode(item);
    if (!node) throw unknown;
    return { engine: 'duckdb', tree: explainedTree(JSON.stringify([node])), planned: node };
  });
  if (plans.length === 0) throw unknown;
  return plans;
}

const DUCKDB_NOTATION: Notation = {
  ignored: /^ *"Total Files Read".*/gm,
  ids: /Index": "\d+/g,
  estimates: /(?:Cardinality|cardinality__)": "\d+/g,
};

export const JSON_PLANS: PlanFormat = {
  recognizes: (text) =>
    /^\s*[[{][\s+]*[{"]/.test(text) && /"(?:Node Type|extra_info|QUERY PLAN|explain_value|Plan": *\{)/.test(text),
  read(lines) {
    // psql marks each line break in a value with a plus.
    const plans = readJsonPlans(joined(lines).replace(/ *[+↵]$/gm, ''), at(lines, 0).span);
    const { engine } = at(plans, 0);
    return {
      engine,
      trees: plans.map(({ tree }) => tree),
      notation: engine === 'postgres' ? POSTGRES_NOTATION : DUCKDB_NOTATION,
      text: plans.map(({ planned }) => JSON.stringify(planned, null, 1)).join('\n'),
    };
  },
};
