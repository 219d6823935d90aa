import { coerceTo } from '../../catalog/coercion.js';
import { castFunction } from '../../catalog/values/cast.js';
import { comparatorFor } from '../../catalog/values/compare.js';
import type { Expr, Frame, FrameBound, SortKey, WindowCall } from '../../plan/expressions.js';
import { literal, refTo } from '../../plan/make-expr.js';
import { isNullable } from '../../plan/nullability.js';
import type { NamedExpr, Plan } from '../../plan/operators.js';
import { BIGINT, INTERVAL, isInteger, isNumeric, TEXT, type SqlType } from '../../plan/types.js';
import type { Common } from './common.js';
import { computing } from './computed.js';
import { columnsOf, type ReadContext, type Relation } from './context.js';
import { ExpressionReader } from './expressions.js';
import { asDeclared, resolveFunction } from './functions.js';
import type { JsonNode } from './json-node.js';

/** Whether the call takes distinct values. Any phase but the whole computation is refused. */
export function isDistinct(call: JsonNode): boolean {
  const phases = [
    'INITIAL_TO_INTERMEDIATE',
    'INTERMEDIATE_TO_INTERMEDIATE',
    'INITIAL_TO_RESULT',
    'INTERMEDIATE_TO_RESULT',
  ];
  const phase = call.get('phase').enumeration('AGGREGATION_PHASE_', phases);
  if (phase !== 'INITIAL_TO_RESULT' && phase !== 'UNSPECIFIED')
    call.get('phase').fail(`the phase ${phase} is not supported`);
  const invocation = call.get('invocation').enumeration('AGGREGATION_INVOCATION_', ['ALL', 'DISTINCT']);
  if (!['UNSPECIFIED', 'ALL', 'DISTINCT'].includes(invocation)) call.get('invocation').fail('expected ALL or DISTINCT');
  return invocation === 'DISTINCT';
}

function readBound(
  node: JsonNode | undefined,
  unit: Frame['unit'],
  order: readonly SortKey[],
  reader: ExpressionReader,
): FrameBound {
  if (!node) return { kind: 'unbounded' };
  const [kind, body] = node.oneOf('bound', ['preceding', 'following', 'currentRow', 'unbounded']);
  if (kind === 'currentRow' || kind === 'unbounded') return { kind: kind === 'unbounded' ? kind : 'current' };
  const [key, second] = order;
  if (unit === 'range' && (!key || second)) node.fail('a RANGE frame with an offset needs exactly one sort key');
  const count = literal(body.get('offset').integer(), BIGINT);
  const written = body.optional('offsetExpr');
  const given = written ? reader.value(written) : count;
  const type = unit === 'rows' || !key ? BIGINT : offsetType(key.expr.type);
  const offset = body.locating(() => coerceTo(given, type));
  if (offset.kind !== 'literal' || offset.value === null) return body.fail('an offset must be a constant');
  const zero = castFunction(TEXT, type)('0');
  return comparatorFor(type)(offset.value, zero) < 0 ? body.fail('an offset cannot be negative') : { kind, offset };
}

/** A RANGE over numbers is measured in those numbers, and any other in time. */
const offsetType = (key: SqlType): SqlType => (isInteger(key) ? BIGINT : isNumeric(key) ? key : INTERVAL);

function readFrame(node: JsonNode, order: readonly SortKey[], reader: ExpressionReader): Frame {
  const type = node.get('boundsType').enumeration('BOUNDS_TYPE_', ['ROWS', 'RANGE']);
  const unit = type === 'ROWS' ? 'rows' : 'range';
  const start = readBound(node.optional('lowerBound'), unit, order, reader);
  const end = readBound(node.optional('upperBound'), unit, order, reader);
  const isClear = type === 'ROWS' || type === 'RANGE' || (start.kind === 'unbounded' && end.kind === 'unbounded');
  return isClear
    ? { unit, start, end }
    : node.get('boundsType').fail('a frame with bounds must say whether they are ROWS or RANGE');
}

/** The window calls of one relation, which our plans compute in an operator of their own. */
class WindowCalls {
  private readonly calls: NamedExpr<WindowCall>[] = [];
  private readonly reader: ExpressionReader;

  constructor(
    private readonly input: Relation,
    common: Common,
    context: ReadContext,
  ) {
    this.reader = new ExpressionReader(context, common, [input]);
  }

  /** What stands for the call above the operator. */
  add(node: JsonNode, partitions: JsonNode, sorts: JsonNode): Expr {
    const { reader } = this;
    const { catalog, ids } = reader.context;
    if (isDistinct(node)) node.get('invocation').fail('DISTINCT over a window is not supported');
    const call = reader.call(node);
    const order = reader.sortKeys(sorts);
    const expr: WindowCall = {
      kind: 'window-call',
      ...resolveFunction(call, catalog.functions, ['window', 'aggregate']),
      partition: partitions.items().map((key) => reader.value(key)),
      order,
      frame: readFrame(node, order, reader),
    };
    const named = { id: ids.next(), name: expr.fn.name };
    this.calls.push({ ...named, expr });
    return asDeclared(refTo({ ...named, type: expr.type, nullable: isNullable(expr) }), call, catalog.functions);
  }

  plan(): Plan {
    const { input, calls } = this;
    return calls.length === 0 ? input.plan : { kind: 'window', input: input.plan, calls };
  }
}

export function readProject(node: JsonNode, common: Common, context: ReadContext): Relation {
  const input = context.relation(node.required('input'));
  const windows = new WindowCalls(input, common, context);
  const reader = new ExpressionReader(context, common, [input], (call) =>
    windows.add(call, call.get('partitions'), call.get('sorts')),
  );
  const appended = node
    .get('expressions')
    .items()
    .map((expression) => reader.value(expression));
  return computing(windows.plan(), [...columnsOf(input).map(refTo), ...appended], common, context);
}

export function readWindow(node: JsonNode, common: Common, context: ReadContext): Relation {
  const input = context.relation(node.required('input'));
  const windows = new WindowCalls(input, common, context);
  const appended = node
    .required('windowFunctions')
    .items()
    .map((call) => windows.add(call, node.get('partitionExpressions'), node.get('sorts')));
  return computing(windows.plan(), [...columnsOf(input).map(refTo), ...appended], common, context);
}
