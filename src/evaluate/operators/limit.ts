import type { Limit } from '../../plan/operators.js';
import { rowIdentity, sortOf, type Audit } from '../audit.js';
import type { Context, Producer } from '../context.js';

/** Reads on to the end of the last run of ties, to see whether the limit cuts through rows that differ. */
function audited(plan: Limit, input: Producer, audit: Audit, context: Context): Producer {
  const end = plan.offset + (plan.count ?? Infinity);
  const sort = sortOf(plan.input);
  const ties = audit.tiesOf(sort);
  const identity = rowIdentity(plan.input, context);
  return (consume) => {
    let position = 0;
    let wantsMore = true;
    let run:
      { readonly index: number; readonly first: string; differs: boolean; kept: boolean; cut: boolean } | undefined;
    input(() => {
      const isKept = position >= plan.offset && position < end;
      if (run?.index !== ties.run) {
        if (position >= end || !wantsMore) return false;
        run = { index: ties.run, first: identity(), differs: false, kept: false, cut: false };
      }
      position++;
      run.differs ||= identity() !== run.first;
      run[isKept ? 'kept' : 'cut'] = true;
      if (run.differs && run.kept && run.cut) {
        audit.unfixed ??= `an inner LIMIT or OFFSET cuts through rows that ${sort ? 'tie' : 'have no order'}`;
      }
      if (isKept && wantsMore) wantsMore = consume();
      return audit.unfixed === undefined || (wantsMore && position < end);
    });
    return wantsMore;
  };
}

/** Stops its input once it has enough rows. */
export function compileLimit(plan: Limit, context: Context): Producer {
  if (plan.count === 0) return () => true;
  const input = context.plan(plan.input);
  if (context.audit) return audited(plan, input, context.audit, context);
  const end = plan.offset + (plan.count ?? Infinity);
  return (consume) => {
    let position = 0;
    let wantsMore = true;
    input(() => {
      if (position++ >= plan.offset) wantsMore = consume();
      return wantsMore && position < end;
    });
    return wantsMore;
  };
}
