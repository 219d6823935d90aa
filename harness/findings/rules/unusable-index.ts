import { Expression } from '../../analysis/expression.js';
import { defineFinding } from '../../analysis/finding-rule.js';
import { scanOf } from '../../analysis/scans.js';
import { ownTermsOf, testOf, withoutRelabelling, type Test } from '../../analysis/terms.js';
import { wastesIn } from '../../analysis/waste.js';
import type { Index, TableFacts } from '../../model/advisor.js';
import { shorten } from '../../model/wording.js';
import { describeWaste, READS_TOO_MUCH } from '../wording.js';

type Obstacle = readonly [why: string, hint: string];

const ORDERED = /^(?:=|= ANY|[<>]=?)$/;

function obstacleTo(
  { keys, method, predicate }: Index,
  test: Test,
  tested: readonly string[],
  table: TableFacts,
): Obstacle | undefined {
  const { subject, value, operator } = test;
  const [column, another] = subject.names;
  const parsed = keys.map((key) => new Expression(key));
  const place = parsed.findIndex(({ names }) => names[0] === column);
  const key = parsed[place];
  if (!key || another || predicate !== undefined) return undefined;
  const isPlain = key.calls.length === 0 && !key.text.includes('::') && key.text.startsWith(column ?? '');
  const isBare = withoutRelabelling(subject).isColumn;
  if (place > 0) {
    const first = parsed[0]?.names[0] ?? '';
    return isBare && method === 'btree' && !tested.includes(first)
      ? [`it starts with ${first}, which is not tested`, `Test ${first} too, or put ${column} first.`]
      : undefined;
  }
  if (table.hasPolicies && (!isPlain || method !== 'btree' || !ORDERED.test(operator))) {
    return [
      'the condition may not run before the row policy',
      'Under row security, an index serves only leakproof operators on a stored column.',
    ];
  }
  if (!isPlain || method !== 'btree' || !ORDERED.test(operator)) return undefined;
  if (subject.has('collate') || value.has('collate') || key.has('collate')) {
    return ['the condition has another collation', 'Compare in the collation of the index.'];
  }
  if (subject.cast?.operand.isColumn) {
    return [`${column} is cast to ${subject.cast.type}`, `Cast the value to the type of ${column} instead.`];
  }
  if (subject.calls.length === 0) return undefined;
  return [
    `${column} is inside ${shorten(subject.bare, 40)}`,
    `Compare ${column} itself, and apply the inverse to the value.`,
  ];
}

/** An index exists, but a cast, a function, a collation, a row policy or its column order keeps it from use. */
export const unusableIndex = defineFinding({
  kind: 'unusable-index',
  find: (plan) =>
    wastesIn(plan).flatMap((waste) => {
      const { scan, table, join } = waste;
      const facts = plan.tables.facts?.get(table);
      if (!facts || join) return [];
      const tests = ownTermsOf(scan).flatMap((term) => testOf(term, scan) ?? []);
      const tested = tests.flatMap(({ subject }) => subject.names);
      for (const index of facts.indexes) {
        const [why, hint] = tests.map((test) => obstacleTo(index, test, tested, facts)).find(Boolean) ?? [];
        if (why === undefined) continue;
        const message = `${describeWaste(waste, plan)}; the index ${index.name} does not help, because ${why}`;
        return {
          operator: scan,
          scan,
          table,
          key: READS_TOO_MUCH,
          message,
          hint,
          needsFix: scanOf(scan).lookup.length > 0,
        };
      }
      return [];
    }),
});
