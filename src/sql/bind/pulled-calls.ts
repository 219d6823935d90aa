import { isDeterministic } from '../../plan/contents.js';
import type { ColumnRef, Expr } from '../../plan/expressions.js';
import { expressionKey } from '../../plan/fingerprint.js';
import type { IdSource } from '../../plan/ids.js';
import type { NamedExpr } from '../../plan/operators.js';

/** The calls that a query's expressions hand down to one operator. Equal calls are computed once, unless volatile. */
export class PulledCalls<Call extends Expr> {
  readonly calls: NamedExpr<Call>[] = [];
  private readonly refs = new Map<string, ColumnRef>();

  constructor(private readonly ids: IdSource) {}

  known(expr: Call): ColumnRef | undefined {
    return this.refs.get(expressionKey(expr));
  }

  pull(expr: Call, name: string, nullable: boolean): ColumnRef {
    const known = this.known(expr);
    if (known) return known;
    const ref: ColumnRef = { kind: 'column', type: expr.type, id: this.ids.next(), nullable };
    this.calls.push({ id: ref.id, name, expr });
    if (isDeterministic(expr)) this.refs.set(expressionKey(expr), ref);
    return ref;
  }
}
