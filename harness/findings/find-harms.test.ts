import { describe, expect, it } from 'vitest';
import { PlanAnalysis } from '../analysis/plan-analysis.js';
import { readPlan } from '../analysis/read-plan.js';
import { planOf } from '../drift/testing/plans.js';
import { harmsIn, newHarms } from './find-harms.js';

const SIZES = new Map(Object.entries({ t: 1e6, u: 1e6, p_1: 5e5, p_2: 5e5, tiny: 200 }));

function harms(text, { keys = [], hasPolicies = false, sizes = SIZES } = {}) {
  const indexes = keys.map((key, place) => ({ table: 't', name: `i${place}`, method: 'btree', keys: key.split(', ') }));
  const facts = new Map([
    ['t', { indexes, hasPolicies, partitionedBy: [] }],
    ['p', { indexes: [], hasPolicies: false, partitionedBy: ['at'] }],
  ]);
  return harmsIn(new PlanAnalysis(readPlan(planOf(text)), { sizes: sizes ?? undefined, facts }));
}

const scan = (filter, rows = 10) => `Seq Scan table=t filter=[${filter}] ~rows=${rows} ~cost=32500`;
const partitions = (filter) => `Append ~rows=5000 ~cost=33000
  Seq Scan table=p_1 part-of=[p] alias=p_1 filter=[${filter.replace('p.', 'p_1.')}] ~rows=2500 ~cost=16000
  Seq Scan table=p_2 part-of=[p] alias=p_2 filter=[${filter.replace('p.', 'p_2.')}] ~rows=2500 ~cost=16000`;
const sorted = (input, rows) => `Limit count=10 ~rows=10 ~cost=60000
  Sort keys=[t.at DESC] ~rows=${rows} ~cost=60000
    ${input}`;
const JOINED = `Hash Join type=inner condition=[t.u = u.id] ~rows=10 ~cost=33000
  Seq Scan table=t ~rows=1000000 ~cost=30000
  Hash ~rows=1 ~cost=8
    Index Scan table=u index=u_pkey lookup=[u.id = $1] ~rows=1 ~cost=8`;
const CROSSED = 'CROSS_PRODUCT\n  SEQ_SCAN table=t ~rows=1000000\n  SEQ_SCAN table=u ~rows=1000000';

/** By kind: plans with a part of the message, and plans that it leaves alone. */
const RULES = {
  'missing-index': {
    finds: [
      [scan('t.a = $1'), 'reads all 1,000,000 rows of t to find 10 by a'],
      [`Limit count=1 ~rows=1 ~cost=7\n  ${scan('t.a = $1', 5000)}`, 'may read all 1,000,000'],
      [JOINED, 'for a join on u'],
      [partitions('p.a = $1'), 'reads all 1,000,000 rows of p to find 5,000'],
    ],
    leaves: [
      ['Aggregate ~rows=1 ~cost=33000\n  Seq Scan table=t ~rows=1000000 ~cost=30000'],
      [scan("t.state = 'open'::text", 50_000)],
      ['Seq Scan table=tiny filter=[tiny.a = $1] ~rows=1 ~cost=4.5'],
      [scan('t.a = $1'), { sizes: new Map() }],
      ['SEQ_SCAN table=t filter=[a = 1] ~rows=10'],
      ['Index Scan table=t index=i lookup=[t.a = $1] filter=[t.gone IS NULL] ~rows=950 ~cost=3900'],
      [JOINED, { keys: ['u'] }],
    ],
  },
  'sort-for-few': {
    finds: [
      [sorted('Seq Scan table=t ~rows=1000000 ~cost=30000', 1e6), 'sorts 1,000,000, to return the first 10'],
      ['STREAMING_LIMIT count=5\n  ORDER_BY keys=[a] ~rows=1000000\n    SEQ_SCAN table=t ~rows=1000000', 'sorts all'],
    ],
    leaves: [
      [sorted('Index Scan table=t index=i lookup=[t.a = $1] ~rows=1000 ~cost=3900', 1000)],
      ['Sort keys=[t.at] ~rows=1000000 ~cost=99000\n  Seq Scan table=t ~rows=1000000 ~cost=30000'],
      ['TOP_N count=5 keys=[a]\n  SEQ_SCAN table=t ~rows=1000000'],
    ],
  },
  'hidden-scan': {
    finds: [
      [
        `Delete target=u ~rows=0 ~cost=8
  Index Scan table=u index=u_pkey lookup=[u.id = $1] ~rows=1 ~cost=8
  Seq Scan subplan=Foreign Key t_u_fkey table=t filter=[t.u = $1] ~rows=10 ~cost=32500`,
        'foreign key t_u_fkey reads all 1,000,000 rows of t',
      ],
    ],
    leaves: [
      ['Delete target=u\n  Index Scan subplan=Foreign Key k table=t index=i lookup=[t.u = $1] ~rows=10 ~cost=40'],
    ],
  },
  'unusable-index': {
    finds: [
      [scan('(t.a)::text = $1'), 'a is cast to text', { keys: ['a'] }],
      [scan('lower(t.a) = $1'), 'a is inside lower(a)', { keys: ['a'] }],
      [scan('t.a = ($1 COLLATE "C")'), 'another collation', { keys: ['a'] }],
      [scan('t.b = $1'), 'it starts with a', { keys: ['a, b'] }],
      [scan('lower(t.a) = $1'), 'row policy', { keys: ['lower(a)'], hasPolicies: true }],
    ],
    leaves: [['Index Scan table=t index=i0 lookup=[(t.a)::text = $1] ~rows=10 ~cost=40', { keys: ['a'] }]],
  },
  'catch-all': {
    finds: [
      [scan('($1 IS NULL) OR (t.a = $1)', 5000), 'optional condition', { keys: ['a'] }],
      [scan('t.a = COALESCE($1, t.a)', 5000), 'COALESCE($1, a)', { keys: ['a'] }],
    ],
    leaves: [
      [
        'Index Scan table=t index=i lookup=[t.b = $2] filter=[($1 IS NULL) OR (t.a = $1)] ~rows=1 ~cost=40',
        { keys: ['a'] },
      ],
    ],
  },
  'per-row-subquery': {
    finds: [
      [
        `Seq Scan table=u ~rows=1000000 ~cost=9e9
  Aggregate subplan=SubPlan 1 ~rows=1 ~cost=9000
    Seq Scan table=t filter=[t.a > u.a] ~rows=333333 ~cost=9000`,
        'reads all of t again for each row',
      ],
    ],
    leaves: [
      [
        'Seq Scan table=u filter=[NOT (hashed SubPlan 1)] ~rows=500000 ~cost=60000\n  Seq Scan subplan=SubPlan 1 table=t ~rows=1000000 ~cost=30000',
      ],
    ],
  },
  'join-without-key': {
    finds: [
      [CROSSED, 'the join of t with u has no key'],
      ['CartesianProduct\n  FileScan table=t\n  FileScan table=u', 'no key', { sizes: null }],
    ],
    leaves: [
      ['CROSS_PRODUCT\n  SEQ_SCAN table=t ~rows=1000000\n  UNGROUPED_AGGREGATE\n    SEQ_SCAN table=u ~rows=1000000'],
      ['CROSS_PRODUCT\n  SEQ_SCAN table=tiny ~rows=20\n  SEQ_SCAN table=tiny ~rows=20'],
    ],
  },
  'no-pruning': {
    finds: [
      [partitions('(p.at)::date = $1'), 'reads all 2 partitions of p'],
      ['FileScan table=t partitions=[year(day) > 1] files-read=400 files-total=400', 'all 400 files', { sizes: null }],
    ],
    leaves: [['FileScan table=t partitions=[day = 1] files-read=1 files-total=400', { sizes: null }]],
  },
};

describe.each(Object.entries(RULES))('%s', (kind, { finds, leaves }) => {
  it.each(finds)('finds %s', (text, message, known) => {
    expect(harms(text, known)).toMatchObject([{ kind, message: expect.stringContaining(message) }]);
  });
  it.each(leaves)('leaves alone %s', (text, known) => expect(harms(text, known)).toEqual([]));
});

it('accepts a scan of the same table under another condition, and not one of another table', () => {
  const accepted = harms(scan('t.a = $1'));
  expect(newHarms(harms(scan('lower(t.b) = $1'), { keys: ['b'] }), accepted)).toEqual([]);
  expect(newHarms(harms(scan('t.a = $1').replaceAll(/\bt\b/g, 'u')), accepted)).toHaveLength(1);
});
