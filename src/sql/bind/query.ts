import type { QuerySyntax } from '../syntax.js';
import { withCtes } from './ctes.js';
import type { Selection } from './namespace.js';
import { limited, orderResult } from './ordering.js';
import { within, type Scope } from './scope.js';
import { bindSelect } from './select.js';
import { bindSetOperation, bindValues } from './set-operations.js';
import { checkDepth, spend } from './size.js';

/** Binds a query. The scope has no columns of its own: those that the query may read are in its outer scopes. */
export function bindSelection(query: QuerySyntax, outside: Scope): Selection {
  return within(query, outside, () => {
    spend(1, query, outside);
    const scope = withCtes(query.ctes, outside);
    const { plan: ordered, fields } = bindOrdered(query, scope);
    const plan = limited(ordered, query, scope);
    checkDepth(plan, query, scope);
    return { plan, fields };
  });
}

function bindOrdered({ body, order }: QuerySyntax, scope: Scope): Selection {
  switch (body.kind) {
    case 'select':
      return bindSelect(body, order, scope);
    case 'values':
      return orderResult(bindValues(body, scope), order, scope);
    case 'set':
      return orderResult(bindSetOperation(body, scope), order, scope);
    case 'query':
      return orderResult(bindSelection(body, scope), order, scope);
  }
}
