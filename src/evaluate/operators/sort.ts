import type { Sort } from '../../plan/operators.js';
import { schemaOf } from '../../plan/schema.js';
import { drain, type Context, type Producer } from '../context.js';
import { compileOrdering, type Keyed } from '../ordering.js';
import { RowBuffer } from '../row-buffer.js';

/** Stable: rows that tie keep their order. */
export function compileSort(plan: Sort, context: Context): Producer {
  const input = context.plan(plan.input);
  const ordering = compileOrdering(plan.keys, context);
  const ties = context.audit?.tiesOf(plan);
  return (consume) => {
    const rows = new RowBuffer(schemaOf(plan.input), context);
    const entries: Keyed<number>[] = [];
    drain(input, () => {
      entries.push(ordering.keyed(rows.size));
      rows.save();
    });
    return entries.sort(ordering.compare).every((entry, index) => {
      if (ties && ordering.compare(entry, entries[index - 1] ?? entry) !== 0) ties.run++;
      rows.load(entry.item);
      return consume();
    });
  };
}
