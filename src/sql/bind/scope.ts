import { InputError, LimitError, PlanlockError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { spanIn, type Snippet } from '../../base/source.js';
import type { Expr, GeneratorCall, WindowCall } from '../../plan/expressions.js';
import { SnippetPass } from '../snippet-pass.js';
import type { Located, Syntax, WindowSyntax } from '../syntax.js';
import type { Aggregation } from './aggregation.js';
import type { Binding } from './binding.js';
import type { Cte } from './ctes.js';
import { NO_NAMES, type Namespace } from './namespace.js';
import type { PulledCalls } from './pulled-calls.js';

interface Aliases {
  readonly items: ReadonlyMap<string, Syntax>;
  /** Whether an alias wins over a column of its name. */
  readonly hideColumns: boolean;
  /** Those whose expressions are being bound, and which cannot mean themselves. */
  readonly expanding: readonly string[];
}

/** What one clause of one query can see, and which kinds of call it may hold. */
export interface Scope {
  readonly binding: Binding;
  readonly reading: SnippetPass;
  readonly namespace: Namespace;
  /** The clause that holds this subquery. */
  readonly outer?: Scope;
  readonly ctes?: { readonly own: ReadonlyMap<string, Cte>; readonly outer: Scope['ctes'] };
  /** The views being expanded, outermost first. */
  readonly views: readonly string[];
  readonly variables?: ReadonlyMap<string, Expr>;
  /** Select aliases that an expression may use, in the dialects that allow it. */
  readonly aliases?: Aliases;
  readonly namedWindows?: ReadonlyMap<string, WindowSyntax>;
  /** Completes "… are not allowed in". */
  readonly clause: string;
  readonly aggregation?: Aggregation;
  readonly windows?: PulledCalls<WindowCall>;
  readonly generators?: PulledCalls<GeneratorCall>;
  /** Aggregate, window and generator calls stay where they are written. */
  readonly inPlace?: boolean;
}

export function rootScope(binding: Binding, snippet: Snippet, views: readonly string[] = []): Scope {
  return { binding, reading: new SnippetPass(snippet), namespace: NO_NAMES, views, clause: 'this expression' };
}

/** Where a subquery of the scope's clause starts. */
export function subqueryScope(outer: Scope): Scope {
  const { binding, reading, ctes, views } = outer;
  return { binding, reading, ctes, views, outer, namespace: NO_NAMES, clause: 'a subquery' };
}

export const limitError = (message: string, { at }: Located, scope: Scope): LimitError =>
  new LimitError(message, spanIn(scope.reading.snippet, at));

/** Binds one level down. An error that has no place yet, as the catalog's have not, is pointed at the node. */
export function within<T>({ at }: Located, { binding, reading }: Scope, bind: () => T): T {
  if (binding.depth >= LIMITS.nesting) throw reading.tooDeep(at);
  binding.depth++;
  try {
    return bind();
  } catch (error) {
    if (!(error instanceof PlanlockError) || error.span) throw error;
    throw new (error instanceof LimitError ? LimitError : InputError)(error.message, spanIn(reading.snippet, at));
  } finally {
    binding.depth--;
  }
}
