import { coerceTo } from '../../catalog/coercion.js';
import { numberLiteral } from '../../catalog/values/parse.js';
import type { Expr, Variable } from '../../plan/expressions.js';
import { and, literal, not, or } from '../../plan/make-expr.js';
import { BOOLEAN, typeName, UNKNOWN } from '../../plan/types.js';
import type { Syntax } from '../syntax.js';
import { applyOperator, bindCall } from './calls.js';
import { bindCast } from './casts.js';
import { bindCase } from './conditionals.js';
import { bindName } from './names.js';
import { bindParameter } from './parameters.js';
import { bindBetween, bindCompare, bindInList, bindIs } from './predicates.js';
import { bindQuantifiedArray } from './quantified-array.js';
import { within, type Scope } from './scope.js';
import { bindQuantifiedQuery, bindSubquery } from './subqueries.js';
import { scalarCall, settle } from './typing.js';

/** A bare NULL or string comes back as `unknown`, for the caller to coerce or settle. */
export function bindExpr(node: Syntax, scope: Scope): Expr {
  return within(node, scope, () => hooked(node, scope) ?? scope.aggregation?.keyFor(node) ?? bindNode(node, scope));
}

export const bindExprs = (nodes: readonly Syntax[], scope: Scope): Expr[] => nodes.map((node) => bindExpr(node, scope));

export const bindValue = (node: Syntax, scope: Scope): Expr => settle(bindExpr(node, scope));

export function bindCondition(node: Syntax, scope: Scope): Expr {
  const expr = bindExpr(node, scope);
  if (expr.type.kind === 'boolean') return expr;
  if (expr.type.kind === 'unknown') return within(node, scope, () => coerceTo(expr, BOOLEAN));
  const truth = scope.binding.semantics.truthOf?.(expr, scope);
  if (truth) return truth;
  throw scope.reading.error(`a condition must be boolean, not ${typeName(expr.type)}`, node.at);
}

export function withVariables(scope: Scope, variables: Iterable<readonly [string, Variable]>): Scope {
  return { ...scope, variables: new Map([...(scope.variables ?? []), ...variables]) };
}

function hooked(node: Syntax, scope: Scope): Expr | undefined {
  if (!scope.inPlace) return undefined;
  return scope.binding.hook?.(node, (child, more) => bindExpr(child, more ? withVariables(scope, more) : scope));
}

function bindNode(node: Syntax, scope: Scope): Expr {
  switch (node.kind) {
    case 'name':
      return bindName(node, scope);
    case 'number':
      return numberLiteral(node.text);
    case 'string':
      return literal(node.value, UNKNOWN);
    case 'boolean':
      return literal(node.value, BOOLEAN);
    case 'null':
      return literal(null, UNKNOWN);
    case 'parameter':
      return bindParameter(node, scope);
    case 'call':
      return bindCall(node, scope);
    case 'operator':
      return applyOperator(node.op, bindExprs(node.args, scope), scope);
    case 'compare':
      return bindCompare(node, scope);
    case 'and':
      return and(node.args.map((arg) => bindCondition(arg, scope)));
    case 'or':
      return or(node.args.map((arg) => bindCondition(arg, scope)));
    case 'not':
      return not(bindCondition(node.operand, scope));
    case 'is':
      return bindIs(node, scope);
    case 'between':
      return bindBetween(node, scope);
    case 'in-list':
      return bindInList(node, scope);
    case 'quantified-array':
      return bindQuantifiedArray(node, scope);
    case 'quantified-query':
      return bindQuantifiedQuery(node, scope);
    case 'subquery':
      return bindSubquery(node, scope);
    case 'case':
      return bindCase(node, scope);
    case 'cast':
      return bindCast(node, scope);
    case 'subscript':
      return scalarCall('subscript', bindExprs([node.operand, node.index], scope), scope);
    case 'star':
      throw scope.reading.unsupported('* inside an expression', node.at);
    case 'named-argument':
      throw scope.reading.unsupported('a named argument', node.at);
    case 'row':
      throw scope.reading.unsupported('a row outside a comparison', node.at);
  }
}
