import type { Alias as RawAlias, JoinExpr, Node, RangeFunction, RangeVar } from 'libpg-query';
import type { JoinType } from '../../plan/operators.js';
import type { Alias, FromSyntax } from '../syntax.js';
import { itemsOf, locationIn, namesIn, type PostgresReading } from './grammar.js';
import { lowerExpression } from './lower-expression.js';
import { lowerSubquery } from './lower-query.js';
import { refuseRest, unsupportedNode } from './refuse.js';

const lowerAlias = (alias: RawAlias | undefined): Alias | undefined =>
  alias && { name: alias.aliasname ?? '', columns: namesIn(alias.colnames) };

export const relationName = ({ catalogname, schemaname, relname }: RangeVar): string[] =>
  [catalogname, schemaname, relname].filter((part) => part !== undefined);

export function lowerFrom(node: Node | undefined, reading: PostgresReading): FromSyntax {
  if (!node) throw reading.error('a table is missing', 0);
  if ('RangeVar' in node) {
    // No table here inherits from another, so ONLY changes nothing.
    const { alias, location } = node.RangeVar;
    return {
      kind: 'table',
      at: reading.offsetOf(location),
      name: relationName(node.RangeVar),
      alias: lowerAlias(alias),
    };
  }
  if ('RangeSubselect' in node) {
    const { subquery, alias, lateral, ...rest } = node.RangeSubselect;
    const query = lowerSubquery(subquery, reading);
    refuseRest(rest, query.at, reading);
    return { kind: 'derived', at: query.at, query, alias: lowerAlias(alias), lateral };
  }
  if ('JoinExpr' in node) return lowerJoin(node.JoinExpr, reading);
  if ('RangeFunction' in node) return lowerFunction(node.RangeFunction, reading);
  throw unsupportedNode(node, reading);
}

const JOIN_TYPES: Readonly<Record<string, JoinType>> = { JOIN_LEFT: 'left', JOIN_RIGHT: 'right', JOIN_FULL: 'full' };

function lowerJoin(join: JoinExpr, reading: PostgresReading): FromSyntax {
  const { jointype = 'JOIN_INNER', larg, rarg, quals, usingClause, isNatural, alias, ...rest } = join;
  const near = reading.offsetOf(locationIn(rarg));
  refuseRest(rest, near, reading);
  return reading.nested(near, () => ({
    kind: 'join',
    at: near,
    type: JOIN_TYPES[jointype] ?? 'inner',
    left: lowerFrom(larg, reading),
    right: lowerFrom(rarg, reading),
    on: quals && lowerExpression(quals, reading),
    using: isNatural ? 'natural' : usingClause && namesIn(usingClause),
    alias: lowerAlias(alias),
  }));
}

function lowerFunction({ functions = [], alias, ...rest }: RangeFunction, reading: PostgresReading): FromSyntax {
  const call = lowerExpression(itemsOf(functions[0])[0], reading);
  // A function may read the tables before it whether or not it says LATERAL.
  delete rest.lateral;
  refuseRest(rest, call.at, reading);
  if (call.kind !== 'call') throw reading.unsupported('this expression in FROM', call.at);
  return { kind: 'function', at: call.at, call, alias: lowerAlias(alias) };
}
