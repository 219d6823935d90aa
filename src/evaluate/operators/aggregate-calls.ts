import type { AggregateCall } from '../../plan/expressions.js';
import type { Accumulator, AggregateFunction } from '../../plan/functions.js';
import { TRUE } from '../../plan/make-expr.js';
import { valueIdentity, type Row, type Value } from '../../plan/values.js';
import type { Context, Evaluator } from '../context.js';
import { siteOf } from '../expressions/calls.js';
import { compileCondition } from '../expressions/compile-expression.js';
import { KeyIndex, keyReader } from '../key-index.js';
import { compileOrdering, type Keyed } from '../ordering.js';
import { bytesOf } from '../row-buffer.js';

/** One aggregate call over one group. */
export interface Aggregation {
  /** Takes the arguments that `read` last left. */
  add(): void;
  result(): Value;
}

export interface CompiledAggregateCall {
  /** Evaluates the current row's arguments, once for all grouping sets. Returns false if the call skips the row. */
  read(): boolean;
  start(): Aggregation;
}

export const skipsRow = (fn: AggregateFunction, args: Row): boolean => args[0] === null && !fn.keepsNulls;

const ACCUMULATOR_BYTES = 256;

function compileArguments(call: AggregateCall, context: Context): Evaluator[] {
  const picksOneOfEquals = call.distinct || call.fn.name === 'min' || call.fn.name === 'max';
  return call.args.map((arg) => {
    const evaluate = context.expression(arg);
    return (picksOneOfEquals && context.audit?.watchEquals(evaluate, arg.type)) || evaluate;
  });
}

function inArrivalOrder(accumulator: Accumulator, args: Row): Aggregation {
  return { add: () => accumulator.add(...args), result: () => accumulator.result() };
}

export function compileAggregateCall(call: AggregateCall, context: Context): CompiledAggregateCall {
  const { fn } = call;
  const newAccumulator = fn.implement(siteOf(call, context));
  const evaluators = compileArguments(call, context);
  const passes = compileCondition(call.filter ?? TRUE, context);
  const counter = context.meter.counter(fn.name);
  const args: Value[] = evaluators.map(() => null);
  const keys = call.args.map(({ type }, index) => keyReader(() => args[index] ?? null, type));
  // PostgreSQL finds distinct values by sorting them, and queries lean on that order.
  const impliedOrder = call.distinct && fn.orderSensitive ? call.args : [];
  const order =
    call.order.length > 0 ? call.order : impliedOrder.map((expr) => ({ expr, descending: false, nullsFirst: false }));
  const ordering = compileOrdering(order, context);

  const rowBytes = bytesOf(call.args.map(({ type }) => type));

  const inSortedOrder = (): Aggregation => {
    const rows: Keyed<Row>[] = [];
    return {
      add() {
        context.meter.hold(rowBytes);
        rows.push(ordering.keyed(args.slice()));
      },
      result() {
        rows.sort(ordering.compare);
        if (fn.orderSensitive) context.audit?.checkTies(fn.name, rows, ordering, valueIdentity);
        const accumulator = newAccumulator();
        for (const { item } of rows) accumulator.add(...item);
        return accumulator.result();
      },
    };
  };

  return {
    read() {
      if (!passes()) return false;
      let index = 0;
      for (const evaluate of evaluators) args[index++] = evaluate();
      counter.count++;
      return !skipsRow(fn, args);
    },
    start() {
      context.meter.hold(call.distinct ? 2 * ACCUMULATOR_BYTES : ACCUMULATOR_BYTES);
      const all = order.length > 0 || fn.orderSensitive ? inSortedOrder() : inArrivalOrder(newAccumulator(), args);
      if (!call.distinct) return all;
      const seen = new KeyIndex(context.meter);
      return { add: () => void (seen.addIfNew(keys) && all.add()), result: all.result };
    },
  };
}
