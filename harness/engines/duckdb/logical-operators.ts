import { at } from '../../../src/base/collections.js';
import type { Attribute, PlanNode } from '../../../src/base/tree.js';
import { textOf, valuesOf } from '../../model/plan-tree/nodes.js';
import { digestOf } from '../../suite/digest.js';
import { apartFrom, boundTo, ColumnLabels, isMadeUp, namedColumn } from './column-labels.js';
import { comparisonText, fieldText, operandText, sortKeyText, termsOf, type Scope } from './expression-text.js';
import { shortName } from './physical-tree.js';
import { fieldsOf, isUnset, itemsOf, listOf, without, wordOf, type Fields, type Json } from './serialized-plan.js';
import { nameText } from './value-text.js';

/** What a logical operator adds to the physical one that carries it out. */
export interface LogicalDetails {
  /** An empty one removes the physical operator's attribute of that name. */
  readonly attributes: Readonly<Record<string, Attribute>>;
  readonly columns: Scope;
}

/** Ids, types and positions, for which the tree has names, and what only repeats the physical operator. */
const NOISE = new Set(
  `type children table_index group_index aggregate_index groupings_index window_index unnest_index mark_index cte_index
   ctename projection_map left_projection_map right_projection_map column_count column_ids bindings chunk_types expr_types
   mark_types return_types internal_types expected_types estimated_cardinality has_estimated_cardinality join_type
   delim_flipped distinct_type distinct_validity allow_out_of_order materialize is_recurring row_id_start return_chunk
   excluded_table_index return_columns delete_return_columns`.split(/\s+/),
);

/** What the physical scan shows in other words, and DuckDB's bookkeeping. */
const SCAN_NOISE =
  `name qname catalog_name schema_name has_serialize function_data arguments original_arguments names returned_types
  column_indexes projection_ids projected_input input_table_types input_table_names table_filters table_filters_by_projection
  row_group_order_options source_ordinality`.split(/\s+/);

const MOST_FILES_LISTED = 20;

export const typeOf = (operator: Fields): string => wordOf(operator.type).replace(/^LOGICAL_/, '');

/** The table, shared subplan or table function that an operator reads, if any. */
function sourceOf(operator: Fields): string {
  if (typeOf(operator) === 'CTE_REF') return `#${wordOf(operator.cte_index)}`;
  if (typeOf(operator) !== 'GET') return '';
  const { catalog, schema, table } = fieldsOf(operator.function_data);
  return JSON.stringify(table ? [catalog, schema, table] : (operator.name ?? operator.qname));
}

/** An empty map keeps every column. */
const mapped = (columns: Scope, map: Json | undefined): Scope =>
  isUnset(map) ? columns : listOf(map).map((place) => columns[Number(place)] ?? { label: `#${wordOf(place)}` });

const numbered = (types: Json | undefined, relation: string): Scope =>
  listOf(types).map((_, place) => namedColumn(`col${place}`, relation));

/** The columns of a union or a shared subplan are new ones, named after those of its input. */
const namedAfter = (input: Scope, relation?: string): Scope =>
  input.reduce<Scope>(
    (columns, { name }, place) => [...columns, ...apartFrom(columns, [namedColumn(name ?? `col${place}`, relation)])],
    [],
  );

/** Fields that nothing above has read become attributes under their own names. */
function others(fields: Fields, scope: Scope): Record<string, Attribute> {
  const kept = Object.entries(fields).filter(([key, value]) => !NOISE.has(key) && !isUnset(value));
  const text = (value: Json | undefined): Attribute =>
    Array.isArray(value) ? listOf(value).map((item) => fieldText(item, scope)) : fieldText(value, scope);
  return Object.fromEntries(kept.map(([key, value]) => [key.replaceAll('_', '-'), text(value)]));
}

function amountText(amount: Json | undefined, scope: Scope): string {
  const { type, constant_integer: rows, constant_percentage: percentage, expression } = fieldsOf(amount);
  if (type === 'UNSET') return '';
  const text = fieldText(expression ?? (type === 'CONSTANT_VALUE' ? (rows ?? 0) : percentage), scope);
  return wordOf(type).endsWith('PERCENTAGE') ? `${text}%` : text;
}

function seedText(sample: Json | undefined): string {
  const { seed, repeatable = seed !== -1 } = fieldsOf(sample);
  return repeatable ? wordOf(seed) : '';
}

function readJoin(
  { conditions, condition, predicate, ...rest }: Fields,
  [left = [], given = []]: readonly Scope[],
): LogicalDetails {
  const right = apartFrom(left, given);
  const both = [...left, ...right];
  const [compared, tested] = [[] as string[], predicate ? termsOf(fieldsOf(predicate), both) : []];
  for (const term of itemsOf(conditions)) {
    const [first, second] = [fieldsOf(term.left), fieldsOf(term.right)];
    if (isUnset(second)) tested.push(...termsOf(first, both));
    else compared.push(comparisonText(term.comparison, operandText(first, left), operandText(second, right)));
  }
  if (condition) compared.push(...termsOf(fieldsOf(condition), both));
  const type = wordOf(rest.join_type);
  const fromLeft = /^RIGHT_(SEMI|ANTI)$/.test(type) ? [] : mapped(left, rest.left_projection_map);
  const fromRight = /^(SEMI|ANTI|MARK)$/.test(type) ? [] : mapped(right, rest.right_projection_map);
  const mark = type === 'MARK' ? boundTo(rest.mark_index, apartFrom(left, [{ label: 'matched' }])) : [];
  return {
    attributes: {
      condition: compared,
      'join-filter': tested,
      ...others({ ...rest, duplicate_eliminated_columns: undefined }, both),
    },
    columns: [...fromLeft, ...fromRight, ...mark],
  };
}

function readWrite(operator: Fields, input: Scope): LogicalDetails {
  const { table_info: table, bound_defaults: defaults, columns, expressions, ...rest } = operator;
  const target = wordOf(fieldsOf(table).table);
  const { qualified_name: qualified, schema = listOf(fieldsOf(qualified).path).at(-2) } = fieldsOf(table);
  const usesDefaults = /"VALUE_DEFAULT"|"internal_vector":\[\d/.test(JSON.stringify(without(operator, 'table_info')));
  const stored = itemsOf(fieldsOf(fieldsOf(table).columns).columns).filter(({ category }) => category !== 'GENERATED');
  const names = stored.map(({ name }) => wordOf(name));
  const assign = (place: Json | undefined, value: Json | undefined): string =>
    `${nameText(names[Number(place)] ?? wordOf(place))} = ${fieldText(value, input)}`;
  const updates = typeOf(operator) === 'UPDATE';
  return {
    attributes: {
      target: shortName(wordOf(schema), target),
      set: updates ? listOf(columns).map((place, index) => assign(place, listOf(expressions)[index])) : [],
      defaults: listOf(usesDefaults ? defaults : [])
        .map((value, place) => assign(place, value))
        .filter((text) => !/ = (NULL)?$/.test(text)),
      ...others(updates ? rest : { ...rest, expressions }, input),
    },
    columns: operator.return_chunk
      ? boundTo(
          operator.table_index,
          names.map((name) => namedColumn(name, nameText(target))),
        )
      : [],
  };
}

function filesText(files: Json | undefined): string[] {
  const paths = listOf(files).map((file) => wordOf(fieldsOf(file).path ?? file));
  if (paths.length <= MOST_FILES_LISTED) return paths;
  // The folder is left out of the digest, since it differs between machines.
  const shared = paths.reduce((start, path) => {
    while (!path.startsWith(start)) start = start.slice(0, -1);
    return start;
  });
  const digest = digestOf(paths.map((path) => path.slice(shared.length)).join('\n'));
  return [at(paths, 0), `and ${paths.length - 1} more (${digest})`];
}

/** Reads the logical operators of one plan, each after its inputs. */
export class LogicalOperators {
  private readonly labels: ColumnLabels;
  /** The columns of each shared subplan by its index, and of each delim join's distinct keys by its number. */
  private readonly shared = new Map<string, Scope>();

  constructor(root: Fields) {
    this.labels = new ColumnLabels(root, sourceOf);
  }

  /** Called between an operator's inputs, since the second reads what the first gives. */
  share(operator: Fields, physical: PlanNode, columns: Scope): void {
    if (typeOf(operator).endsWith('_CTE')) this.shared.set(wordOf(operator.table_index), columns);
    if (typeOf(operator) !== 'DELIM_JOIN') return;
    const keys = this.labels.compute(itemsOf(operator.duplicate_eliminated_columns), columns);
    this.shared.set(`delim ${textOf(physical, 'delim')}`, keys.columns);
  }

  /** The keys by which a delim join's inner side is computed once. */
  delimKeys(physical: PlanNode): Scope {
    return this.shared.get(`delim ${textOf(physical, 'delim')}`) ?? [];
  }

  read(operator: Fields, physical: PlanNode, inputs: readonly Scope[]): LogicalDetails {
    const [input = []] = inputs;
    const { expressions, ...rest } = operator;
    const reading = (attributes: LogicalDetails['attributes'], unread: Fields, columns: Scope): LogicalDetails => ({
      attributes: { ...attributes, ...others(unread, input) },
      columns,
    });
    const made = (columns: Scope): Scope => boundTo(operator.table_index, columns);
    const sortKeys = (keys: Json | undefined): string[] => itemsOf(keys).map((key) => sortKeyText(key, input));
    const type = typeOf(operator);
    switch (type) {
      case 'GET':
        return this.readScan(operator, physical, input);
      case 'PROJECTION': {
        const { columns, items } = this.labels.compute(itemsOf(expressions), input);
        return reading({ columns: items }, rest, made(columns));
      }
      case 'FILTER': {
        const filter = itemsOf(expressions).flatMap((condition) => termsOf(condition, input));
        return reading({ filter }, rest, mapped(input, operator.projection_map));
      }
      case 'AGGREGATE_AND_GROUP_BY':
        return this.readAggregate(operator, input);
      case 'WINDOW':
      case 'UNNEST': {
        const { columns, items } = this.labels.compute(itemsOf(expressions), input, input);
        const added = boundTo(operator.window_index ?? operator.unnest_index, columns);
        return reading({ calls: items }, rest, [...input, ...added]);
      }
      case 'DISTINCT': {
        const { distinct_targets: targets, order_by: order, ...unread } = operator;
        const keys = itemsOf(targets).map((key) => fieldText(key, input));
        return reading({ keys, calls: [], 'first-by': sortKeys(fieldsOf(order).orders) }, unread, input);
      }
      case 'ORDER_BY':
      case 'TOP_N': {
        const { orders, projections, limit, offset, ...unread } = operator;
        const attributes = { top: wordOf(limit), offset: offset ? wordOf(offset) : '', keys: sortKeys(orders) };
        return reading(attributes, unread, mapped(input, projections ?? operator.projection_map));
      }
      case 'LIMIT': {
        const { limit_val: limit, offset_val: offset, ...unread } = operator;
        return reading({ limit: amountText(limit, input), offset: amountText(offset, input) }, unread, input);
      }
      case 'SAMPLE': {
        const { sample_options: options, ...unread } = operator;
        return reading({ seed: seedText(options) }, unread, input);
      }
      case 'UNION':
      case 'EXCEPT':
      case 'INTERSECT': {
        const { setop_all: all, ...unread } = operator;
        const operation = type === 'UNION' ? '' : `${type.toLowerCase()}${all ? ' all' : ''}`;
        const right = apartFrom(input, inputs[1] ?? []);
        const equal = input.map(({ label }, place) => `${label} IS NOT DISTINCT FROM ${right[place]?.label}`);
        return reading({ operation, condition: operation && equal }, unread, made(namedAfter(input)));
      }
      case 'MATERIALIZED_CTE':
        return reading({}, operator, inputs[1] ?? []);
      case 'RECURSIVE_CTE':
        return reading({}, operator, made(namedAfter(input)));
      case 'CTE_REF': {
        const { bound_columns: names, ...unread } = operator;
        const reads = textOf(physical, 'reads');
        const relation = this.labels.relation(operator, reads);
        const defined = this.shared.get(wordOf(operator.cte_index));
        // Once columns are pruned, the names that the reader was bound with no longer line up.
        const width = listOf(operator.chunk_types).length;
        const bound = listOf(names).length === width ? listOf(names).map(wordOf) : [];
        const columns = Array.from({ length: width }, (_, place) => ({
          label: '',
          name: defined?.[place]?.name ?? (isMadeUp(bound[place] ?? '') ? undefined : bound[place]),
        }));
        const own = namedAfter(columns, nameText(relation));
        const attributes = {
          alias: relation === reads ? '' : relation,
          columns: namedAfter(columns).map(({ label }) => label),
        };
        return reading(attributes, unread, made(own));
      }
      case 'DELIM_GET': {
        const keys = this.delimKeys(physical);
        const columns = listOf(operator.chunk_types).map((_, place) => keys[place] ?? { label: '' });
        return reading({}, operator, made(namedAfter(columns, `delim_${textOf(physical, 'delim')}`)));
      }
      case 'CHUNK_GET': {
        const { collection, ...unread } = operator;
        const byColumn = listOf(fieldsOf(collection).values);
        const values = byColumn.length === 1 ? byColumn[0] : byColumn;
        return reading({}, { values, ...unread }, made(numbered(operator.chunk_types, 'list')));
      }
      case 'EXPRESSION_GET':
        return reading({}, { values: expressions, ...rest }, made(numbered(operator.expr_types, 'values')));
      case 'EMPTY_RESULT':
        return reading({}, operator, numbered(operator.return_types, 'empty'));
      case 'DUMMY_SCAN':
        return reading({}, operator, made([{ label: 'dummy' }]));
      case 'INSERT':
      case 'UPDATE':
      case 'DELETE':
      case 'MERGE_INTO':
        return readWrite(operator, input);
      default:
        return /_JOIN$|^CROSS_PRODUCT$/.test(type) ? readJoin(operator, inputs) : reading({}, operator, []);
    }
  }

  private readAggregate(operator: Fields, input: Scope): LogicalDetails {
    const { groups, expressions, grouping_sets: sets, grouping_functions: functions, ...rest } = operator;
    const keys = this.labels.compute(itemsOf(groups), input);
    const calls = this.labels.compute(itemsOf(expressions), input, keys.columns);
    const keysAt = (places: Json): string =>
      listOf(places)
        .map((place) => keys.columns[Number(place)]?.label)
        .join(', ');
    const groupings = listOf(functions).map((places) => ({ label: `grouping(${keysAt(places)})` }));
    return {
      attributes: {
        keys: keys.items,
        calls: calls.items,
        sets: listOf(sets).length > 1 ? listOf(sets).map((places) => `(${keysAt(places)})`) : [],
        ...others(rest, input),
      },
      columns: [
        ...boundTo(operator.group_index, keys.columns),
        ...boundTo(operator.aggregate_index, calls.columns),
        ...boundTo(operator.groupings_index, groupings),
      ],
    };
  }

  /** The physical scan shows its own columns and filters in full. */
  private readScan(operator: Fields, physical: PlanNode, input: Scope): LogicalDetails {
    const table = textOf(physical, 'table');
    const source = table.replace(/^.*\./s, '') || (textOf(physical, 'name') || physical.operator).toLowerCase();
    const relation = this.labels.relation(operator, source);
    const read = itemsOf(operator.column_indexes).map(({ index }) =>
      wordOf(listOf(operator.names)[Number(index ?? 0)]),
    );
    const all = boundTo(
      operator.table_index,
      read.map((name) => namedColumn(name || 'rowid', nameText(relation))),
    );
    const given = mapped(all, operator.projection_ids);
    // Only the physical scan names a field of a struct that it reads alone.
    const shown = valuesOf(physical, 'columns');
    const columns = given.map((column, place) => {
      const path = shown.length === given.length ? at(shown, place) : '';
      return path.startsWith(`${column.name}.`) ? { ...column, label: `${nameText(relation)}.${path}` } : column;
    });
    const passed = isUnset(operator.projected_input) ? [] : mapped(input, operator.projected_input);
    const { files, ...options } = without(fieldsOf(operator.function_data), 'types', 'names', 'table_columns');
    const { parameters, named_parameters: named, extra_info: extra, ...rest } = without(operator, ...SCAN_NOISE);
    return {
      attributes: {
        alias: relation === source ? '' : relation,
        files: filesText(files),
        seed: seedText(fieldsOf(extra).sample_options),
        ...others({ arguments: parameters, named, ...rest }, input),
        ...(table === '' && others({ options }, input)),
      },
      columns: [...apartFrom(passed, columns), ...passed],
    };
  }
}
