import type { Expression } from '../../analysis/expression.js';
import { defineFinding } from '../../analysis/finding-rule.js';
import { FELT_WORK } from '../../analysis/numbers.js';
import type { Operator } from '../../analysis/operator.js';
import { scanOf, wholeTableOf } from '../../analysis/scans.js';
import { testOf, withoutRelabelling } from '../../analysis/terms.js';
import { siblingsOf, wastesIn, worstWorkOf } from '../../analysis/waste.js';
import { shorten } from '../../model/wording.js';
import { startsAnIndex } from '../indexes.js';
import { READS_TOO_MUCH } from '../wording.js';

/** The columns that a condition tests only if a parameter says so: `$1 IS NULL OR a = $1`, or `a = COALESCE($1, a)`. */
function optionalColumns(term: Expression, scan: Operator): readonly string[] {
  const { disjuncts, comparison } = term;
  if (disjuncts.some((part) => part.hasParameter && part.columns.length === 0)) {
    return disjuncts.flatMap((part) => {
      const subject = testOf(part, scan)?.subject;
      return subject && part.hasParameter && withoutRelabelling(subject).isColumn ? subject.names : [];
    });
  }
  const { left, right } = comparison ?? {};
  const fallsBack = right?.calls[0]?.name === 'coalesce' || right?.has('case');
  return fallsBack && right?.hasParameter ? (left?.names ?? []).filter((name) => right.names.includes(name)) : [];
}

/** An optional condition keeps the one plan that serves all values from using an index. */
export const catchAll = defineFinding({
  kind: 'catch-all',
  find: (plan) =>
    plan.root.all('scan').flatMap((scan) => {
      const { lookup, filter } = scanOf(scan);
      if (lookup.length > 0 || siblingsOf(scan)[0] !== scan || plan.sizing.sizeOf(scan) === undefined) return [];
      const optional = filter.filter((term) => optionalColumns(term, scan).length > 0);
      const defeating = optional.find((term) =>
        optionalColumns(term, scan).some((name) => startsAnIndex(name, scan, plan)),
      );
      // With no index to defeat it is a harm only as any filter is, and then an index alone would not mend it.
      const term =
        defeating ??
        (optional.length === filter.length && wastesIn(plan).some((one) => one.scan === scan)
          ? optional[0]
          : undefined);
      if (!term || worstWorkOf(scan, plan) < FELT_WORK) return [];
      const table = wholeTableOf(scan);
      return {
        operator: scan,
        table,
        key: READS_TOO_MUCH,
        message: `the optional condition ${shorten(term.bare, 80)} keeps a prepared statement from using an index on ${table}`,
        hint: 'Write one statement for each set of conditions, or give a range a default bound in place of NULL.',
      };
    }),
});
