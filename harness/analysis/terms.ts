// A scan's conditions and order, seen as what an index could do for it.
import { Expression } from './expression.js';
import { limitOf } from './flow.js';
import { joinOf } from './joins.js';
import type { Operator } from './operator.js';
import type { PlanAnalysis } from './plan-analysis.js';
import { columnsOfTerm, scanOf } from './scans.js';
import { joinAbove } from './waste.js';

/** A comparison of something that the scanned row alone decides with something that it has no part in. */
export interface Test {
  readonly subject: Expression;
  readonly operator: string;
  readonly value: Expression;
}

const MIRRORED: Readonly<Record<string, string>> = {
  '@>': '<@',
  '<@': '@>',
  '=': '=',
  '&&': '&&',
  '@@': '@@',
  '<': '>',
  '>': '<',
  '<=': '>=',
  '>=': '<=',
};

export function isOwn(expression: Expression, scan: Operator): boolean {
  const { own, joins } = columnsOfTerm(expression, scan);
  return own.length > 0 && !joins && !expression.hasParameter && expression.subplans.length === 0;
}

export function testOf(term: Expression, scan: Operator): Test | undefined {
  const { operator = '', left, right } = term.comparison ?? {};
  if (!left || !right) return undefined;
  const isValue = (side: Expression): boolean => columnsOfTerm(side, scan).own.length === 0;
  if (isOwn(left, scan) && isValue(right)) return { subject: left, operator, value: right };
  const mirrored = MIRRORED[operator];
  return mirrored && isOwn(right, scan) && isValue(left)
    ? { subject: right, operator: mirrored, value: left }
    : undefined;
}

/** A varchar is compared as text, which its index allows. */
export const withoutRelabelling = (subject: Expression): Expression =>
  subject.cast?.type === 'text' && subject.cast.operand.isColumn ? subject.cast.operand : subject;

export const ownTermsOf = (scan: Operator): Expression[] => [
  ...scanOf(scan).lookup,
  ...scanOf(scan).filter,
  ...scan.expressions('recheck'),
];

/** Those of the join above it. */
export function joinTermsOf(scan: Operator): Expression[] {
  const { join } = joinAbove(scan) ?? {};
  return join ? [...joinOf(join).keys, ...joinOf(join).filter] : [];
}

const DIRECTION = /(?: (?:ASC|DESC))?(?: NULLS (?:FIRST|LAST))?$/;

/** A sort key's expression, and what follows it. */
export function splitKey({ text }: Expression): [Expression, string] {
  const [direction = ''] = DIRECTION.exec(text) ?? [];
  return [new Expression(text.slice(0, text.length - direction.length)).inner, direction];
}

/** The sort of a scan's rows, maybe after joins, of which only the first are wanted. */
export function topSortAbove(scan: Operator, plan: PlanAnalysis): Operator | undefined {
  let below = scan;
  for (const above of scan.ancestors) {
    if (!above.inputs.includes(below)) return undefined;
    if (above.kind === 'sort') return plan.demandOn(above).stops || limitOf(above) ? above : undefined;
    if (above.kind !== 'other' && above.kind !== 'join' && !above.role.appends) return undefined;
    below = above;
  }
  return undefined;
}

/** The leading keys of that sort which the scanned row decides. */
export function wantedOrder(scan: Operator, plan: PlanAnalysis): [Expression, string][] {
  const keys = topSortAbove(scan, plan)?.expressions('keys').map(splitKey) ?? [];
  const foreign = keys.findIndex(([key]) => !isOwn(key, scan));
  return foreign < 0 ? keys : keys.slice(0, foreign);
}
