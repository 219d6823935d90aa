import { expect, it } from 'vitest';
import { goldensMatch } from './compare-goldens.js';
import { parseGolden } from './parse-golden.js';

const golden = (lines: readonly string[], provenance: string) =>
  parseGolden(
    ['planlock golden 2', 'plan', ...lines.map((line) => `  ${line}`), `provenance ${provenance}`, 'end'].join('\n'),
    'q.plan',
  );

const OLD = [
  'WindowAgg until=[rank() OVER (?) <= 3] ~rows=5 ~cost=10',
  '  Index Scan table=t index=t_a lookup=[t.a = $0, t.b IS NOT NULL] filter=[NOT (hashed SubPlan 2), t.c > 1]',
  '    Result subplan=InitPlan 1 (returns $0)',
];
const NEW = [
  'WindowAgg window=w1 AS () until=[rank() OVER w1 <= 3] ~rows=50 ~cost=99',
  '  Index Scan table=t index=t_a lookup=[t.a = (InitPlan expr_1).col1] filter=[t.c > 1, NOT (ANY (t.d = (hashed SubPlan any_1).col1))]',
  '    Result subplan=InitPlan expr_1 replaces=MinMaxAggregate',
];

const matches = (lines: readonly string[], provenance: string): boolean =>
  goldensMatch(golden(OLD, 'engine=15.8 query=a schema=b'), golden(lines, provenance), 0.2);

it('takes the same operators, indexes and conditions on another major version for no drift', () => {
  expect(matches(NEW, 'engine=19.0 query=a schema=b')).toBe(true);
});

it.each(['engine=15.9 query=a schema=b', 'engine=19.0 query=x schema=b', 'engine=19.0 query=a schema=x'])(
  'compares everything with %s',
  (provenance) => expect(matches(NEW, provenance)).toBe(false),
);

it.each([
  ['Index Scan', 'Index Only Scan'],
  ['index=t_a', 'index=t_b'],
  ['t.c > 1', 't.c > 2'],
  ['hashed SubPlan', 'SubPlan'],
  ['subplan=InitPlan', 'subplan=SubPlan'],
])('sees %s become %s', (from, to) => {
  const edited = NEW.map((line) => line.replace(from, to));
  expect(matches(edited, 'engine=19.0 query=a schema=b')).toBe(false);
});
