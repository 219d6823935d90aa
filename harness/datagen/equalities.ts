import type { Expr, Literal } from '../../src/plan/expressions.js';
import type { Id } from '../../src/plan/ids.js';
import { isNullLiteral, literal } from '../../src/plan/make-expr.js';
import { columnsRead } from '../../src/plan/references.js';
import { Calculator } from './calculator.js';
import type { Sketch } from './sketch.js';

function equatedIn(condition: Expr): readonly [Expr, Expr] | undefined {
  if (condition.kind === 'is-null' && !condition.negated)
    return [condition.operand, literal(null, condition.operand.type)];
  if (condition.kind !== 'compare' || (condition.op !== '=' && condition.op !== 'is not distinct from'))
    return undefined;
  const { left, right } = condition;
  return left.kind === 'column' ? [left, right] : [right, left];
}

/** Which unknowns the conditions make equal to each other, and to a constant. */
export class Equalities {
  private readonly leaders = new Map<Id, Id>();
  private readonly constants = new Map<Id, Literal>();

  constructor(conditions: readonly Expr[]) {
    const pairs = conditions.map(equatedIn).filter((pair) => pair !== undefined);
    for (const [a, b] of pairs) if (a.kind === 'column' && b.kind === 'column') this.join(a.id, b.id);
    for (const [a, b] of pairs)
      if (a.kind === 'column' && b.kind === 'literal') this.constants.set(this.leaderOf(a.id), b);
  }

  /** The one that stands for all those equal to it. */
  leaderOf(id: Id): Id {
    let leader = id;
    for (let next = this.leaders.get(leader); next !== undefined; next = this.leaders.get(leader)) leader = next;
    if (leader !== id) this.leaders.set(id, leader);
    return leader;
  }

  constantOf(id: Id): Literal | undefined {
    return this.constants.get(this.leaderOf(id));
  }

  private join(a: Id, b: Id): void {
    const [first, second] = [this.leaderOf(a), this.leaderOf(b)];
    if (first !== second) this.leaders.set(second, first);
  }
}

/** False if the constants alone already break a condition. */
export function isPossible(sketch: Sketch): boolean {
  const conditions = sketch.conditions();
  const equalities = new Equalities(conditions);
  const calculator = new Calculator();
  return conditions.every((condition) => {
    if (
      condition.kind === 'compare' &&
      isNullSensitive(condition.op) &&
      [condition.left, condition.right].some(isNullLiteral)
    ) {
      return false;
    }
    for (const id of columnsRead(condition)) {
      const constant = equalities.constantOf(id);
      if (!constant) return true;
      if (constant.value === null && sketch.domainOf(id)?.column.nullable === false) return false;
      calculator.set(id, constant.value);
    }
    return calculator.holds(condition);
  });
}

const isNullSensitive = (op: string): boolean => !op.includes('distinct');
