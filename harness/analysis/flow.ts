// When an operator runs its children, and how much of them it takes.
import { JOIN_METHODS } from '../model/conventions/conventions.js';
import type { Expression } from './expression.js';
import { joinOf } from './joins.js';
import type { Operator } from './operator.js';

const allExpressions = (operator: Operator): Expression[] => operator.expressions(...operator.keys);

/** Whether its parent runs it again for each row, as against once. */
export function runsOnceARow(child: Operator): boolean {
  const { parent } = child;
  const runs = child.stated('runs', ['once', 'per-row']);
  if (runs || !parent) return runs === 'per-row';
  if (!child.isSubquery) {
    const reruns = parent.role.reruns ?? parent.stated('method', JOIN_METHODS) === 'nested-loop';
    return reruns && parent.inputs[1] === child;
  }
  const name = child.label('subplan');
  if (name === '')
    return child.subtree.flatMap(allExpressions).some(({ calls }) => calls.some((call) => call.name === 'outer'));
  const isHashed = allExpressions(parent).some(({ subplans }) => subplans.includes(`hashed ${name}`));
  return !isHashed && !child.conventions.subplans?.once.test(name);
}

/** Whether an operator reads all of this input before it gives its first row. */
export function readsAllFirst(operator: Operator, input: Operator): boolean {
  const { kind, role } = operator;
  if (kind === 'join') return joinOf(operator).build === input;
  // A window with no order and no partition has the whole input for its frame.
  if (kind === 'window' && allExpressions(operator).some(({ text }) => /(?:AS|OVER) \(\)/.test(text))) return true;
  return role.blocks ?? (kind === 'sort' || kind === 'aggregate' || kind === 'window');
}

export interface Limit {
  /** Absent when the plan does not show it. */
  readonly count?: number;
  readonly offset: number;
}

/** Of a limit, or of a sort that keeps only its first rows. Undefined for any other operator. */
export function limitOf(operator: Operator): Limit | undefined {
  if (operator.kind !== 'limit' && operator.kind !== 'sort') return undefined;
  const count = operator.number('count', 'limit', 'top', 'fetch');
  if (operator.kind === 'sort' && count === undefined) return undefined;
  return { count, offset: operator.number('offset', 'skip') ?? 0 };
}
