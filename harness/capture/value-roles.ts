import type { Node } from 'libpg-query';
import { at } from '../../src/base/collections.js';
import { itemsOf, namesIn } from '../../src/sql/postgres/grammar.js';
import {
  fieldsUnder,
  nodeAs,
  nodesUnder,
  objectsUnder,
  valueLocation,
  valueLocationsUnder,
  type NodeOf,
} from './parse-tree.js';

/** What a statement's constants and parameters are for. Each is known by the byte at which it starts. */
export interface ValueRoles {
  /** The constants that are data. */
  readonly data: ReadonlySet<number>;
  /** The constants that are syntax: `varchar(20)` and `ORDER BY 1`. */
  readonly syntax: ReadonlySet<number>;
  /** Those that take their type from a column, a cast or a clause. */
  readonly typed: ReadonlySet<number>;
  /** Where the type starts, for each that is written after its type, as in `interval '1 day'`. */
  readonly typeBefore: ReadonlyMap<number, number>;
  /** The fields of `extract($1 from …)`. */
  readonly extractFields: ReadonlySet<number>;
  /** Pairs that must be one parameter, or an expression would no longer be the one that is grouped by. */
  readonly twins: readonly (readonly [number, number])[];
}

/** Of a select list, in PostgreSQL. A larger number is no position. */
const MOST_COLUMNS = 1664;
const COMPARISON = /^(?:[<>]=?|=|<>|!?~~?\*?|(?:NOT )?BETWEEN.*)$/;

const locationsOf = (nodes: readonly (Node | undefined)[]): number[] =>
  nodes.flatMap((node) => valueLocation(node) ?? []);

const sortKeys = (items: readonly Node[] = []): (Node | undefined)[] =>
  items.map((item) => nodeAs('SortBy', item)?.node);

/** The two sides of a UNION stand in their fields without a kind. */
function selectsUnder(statement: Node): NodeOf<'SelectStmt'>[] {
  const withSides = (select: NodeOf<'SelectStmt'> | undefined): NodeOf<'SelectStmt'>[] =>
    select ? [select, ...withSides(select.larg), ...withSides(select.rarg)] : [];
  return nodesUnder('SelectStmt', statement).flatMap(withSides);
}

function groupKeys(items: readonly Node[] = []): Node[] {
  return items.flatMap((item) => {
    const inner = nodeAs('GroupingSet', item)?.content ?? nodeAs('RowExpr', item)?.args;
    return inner ? groupKeys(inner) : [item];
  });
}

function positionsIn(select: NodeOf<'SelectStmt'>): number[] {
  const keys = [...groupKeys(select.groupClause), ...sortKeys(select.sortClause), ...(select.distinctClause ?? [])];
  return locationsOf(keys.filter((key) => (nodeAs('A_Const', key)?.ival?.ival ?? Infinity) <= MOST_COLUMNS));
}

/** The same for two expressions that differ only in their values. */
const shapeOf = (node: object): string =>
  JSON.stringify(node, (key, value: unknown) => {
    if (/location$|_(?:start|end)$/.test(key)) return undefined;
    return typeof value === 'object' && value !== null && valueLocation(value) !== undefined ? '?' : value;
  });

function twinsIn(select: NodeOf<'SelectStmt'>): [number, number][] {
  const { targetList = [], distinctClause, groupClause, havingClause, sortClause } = select;
  const targets = targetList.map((target) => nodeAs('ResTarget', target));
  const meaningOf = (key: Node | undefined): Node | undefined => {
    const position = nodeAs('A_Const', key)?.ival?.ival;
    const alias = namesIn(nodeAs('ColumnRef', key)?.fields).join('.');
    return (position ? targets[position - 1] : targets.find((target) => target?.name === alias))?.val ?? key;
  };
  const keys = [...groupKeys(groupClause), ...(distinctClause ? [...distinctClause, ...sortKeys(sortClause)] : [])];
  return keys.map(meaningOf).flatMap((key) => {
    const own = valueLocationsUnder(key);
    if (!key || own.length === 0 || valueLocation(key) !== undefined) return [];
    const [kind = '', shape] = [Object.keys(key)[0], shapeOf(key)];
    return objectsUnder([targetList, distinctClause, groupClause, havingClause, sortClause])
      .filter((node) => kind in node && shapeOf(node) === shape)
      .flatMap((node) =>
        valueLocationsUnder(node).map((location, index): [number, number] => [at(own, index), location]),
      );
  });
}

function comparedWithColumns(statement: Node): (Node | undefined)[] {
  return nodesUnder('A_Expr', statement).flatMap(({ name, lexpr, rexpr }) => {
    if (!COMPARISON.test(namesIn(name).join())) return [];
    if (nodeAs('ColumnRef', lexpr)) return [rexpr, ...itemsOf(rexpr)];
    return nodeAs('ColumnRef', rexpr) ? [lexpr] : [];
  });
}

function assignedToColumns(statement: Node): (Node | undefined)[] {
  const inserts = nodesUnder('InsertStmt', statement);
  const updates = [...nodesUnder('UpdateStmt', statement), ...inserts.map((insert) => insert.onConflictClause)];
  return [
    ...inserts.flatMap(({ selectStmt }) => nodeAs('SelectStmt', selectStmt)?.valuesLists?.flatMap(itemsOf) ?? []),
    ...updates.flatMap((update) => update?.targetList?.map((target) => nodeAs('ResTarget', target)?.val) ?? []),
  ];
}

export function valueRolesIn(statement: Node): ValueRoles {
  const selects = selectsUnder(statement);
  const casts = nodesUnder('TypeCast', statement);
  const extractFields = nodesUnder('FuncCall', statement)
    .filter(({ funcname, funcformat }) => funcformat === 'COERCE_SQL_SYNTAX' && namesIn(funcname).at(-1) === 'extract')
    .map(({ args }) => args?.[0]);
  const syntax = new Set([
    ...valueLocationsUnder(fieldsUnder('typmods', statement)),
    ...locationsOf(extractFields),
    ...selects.flatMap(positionsIn),
  ]);
  const typeBefore = casts.flatMap(({ arg, typeName }): [number, number][] => {
    const [value, type = -1] = [valueLocation(arg), typeName?.location];
    return value !== undefined && type >= 0 && type < value ? [[value, type]] : [];
  });
  return {
    data: new Set(
      nodesUnder('A_Const', statement).flatMap(({ location = -1 }) => (syntax.has(location) ? [] : [location])),
    ),
    syntax,
    typed: new Set(
      locationsOf([
        ...casts.map(({ arg }) => arg),
        ...selects.flatMap(({ limitCount, limitOffset }) => [limitCount, limitOffset]),
        ...comparedWithColumns(statement),
        ...nodesUnder('CaseExpr', statement).flatMap(({ args = [] }) =>
          args.map((arm) => nodeAs('CaseWhen', arm)?.expr),
        ),
        ...assignedToColumns(statement),
      ]),
    ),
    typeBefore: new Map(typeBefore),
    extractFields: new Set(locationsOf(extractFields.filter((field) => nodeAs('ParamRef', field)))),
    twins: selects.flatMap(twinsIn),
  };
}
