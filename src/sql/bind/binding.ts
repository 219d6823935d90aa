import type { SqlCatalog } from '../sql-catalog.js';
import type { Expr, Variable } from '../../plan/expressions.js';
import type { IdSource } from '../../plan/ids.js';
import type { SharedPlan } from '../../plan/operators.js';
import type { Semantics } from '../dialects/semantics.js';
import type { SqlParser } from '../parser.js';
import type { Syntax } from '../syntax.js';

export type Parameters = Readonly<Record<string, string | number | boolean | null>>;

/**
 * Tried first on each node; `undefined` leaves the node to the binder. `bind` binds a child, with more variables in
 * sight if it is given any. An `InputError` without a span is pointed at the node.
 */
export type SyntaxHook = (
  node: Syntax,
  bind: (child: Syntax, variables?: ReadonlyMap<string, Variable>) => Expr,
) => Expr | undefined;

interface Given {
  readonly catalog: SqlCatalog;
  readonly parser: SqlParser;
  readonly ids: IdSource;
  readonly parameters: Parameters;
  readonly hook?: SyntaxHook;
  /** Collects the CTEs. Without it they are inlined. */
  readonly shared?: SharedPlan[];
}

/** What lasts for the whole of one statement. */
export interface Binding extends Given {
  readonly semantics: Semantics;
  /** Operators made so far, those of expanded views and inlined CTEs included. */
  operators: number;
  depth: number;
}

export function startBinding(given: Given): Binding {
  return { ...given, semantics: given.parser.semantics, operators: 0, depth: 0 };
}
