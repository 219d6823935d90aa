// One small file in each tool's notation, about a shop that none of them tests with.

export interface Sample {
  readonly engine: string;
  readonly path: string;
  readonly text: string;
  /** The numbers that are generated. */
  readonly ids?: RegExp;
  /** An edit for the worse, and words that the report must have for it. */
  readonly worse: readonly [from: string | RegExp, to: string, says: RegExp];
}

const sample = (engine: string, path: string, text: string, worse: Sample['worse'], ids?: RegExp): Sample => ({
  engine,
  path,
  text: text.trimStart(),
  worse,
  ids,
});

export const SAMPLES: Readonly<Record<string, Sample>> = {
  Calcite: sample(
    'calcite',
    'RulesTest.xml',
    `
<Root>
  <TestCase name="testKilns">
    <Resource name="sql">
      <![CDATA[select name from pots join kilns on kiln = id]]>
    </Resource>
    <Resource name="planAfter">
      <![CDATA[
LogicalProject(NAME=[$1])
  LogicalJoin(condition=[AND(=($0, $2), >($3, 900))], joinType=[inner])
    LogicalTableScan(table=[[SHOP, POTS]])
    LogicalFilter(condition=[EXISTS({
LogicalFilter(condition=[=($cor4.ID, $0)])
  LogicalTableScan(table=[[SHOP, FIRINGS]])
})], variablesSet=[[$cor4]])
      LogicalTableScan(table=[[SHOP, KILNS]])
]]>
    </Resource>
  </TestCase>
</Root>
`,
    ['AND(=($0, $2), >($3, 900))', 'true', /new cross product/],
    /(?<=\$cor)\d+/g,
  ),
  Impala: sample(
    'impala',
    'shop.test',
    `
# Pots by kiln.
select name from pots p join kilns k on kiln = id
---- PLAN
PLAN-ROOT SINK
|
02:HASH JOIN [INNER JOIN]
|  hash predicates: p.kiln = k.id
|  runtime filters: RF005 <- k.id
|  row-size=24B cardinality=1.50K
|
|--01:SCAN HDFS [shop.kilns k]
|     HDFS partitions=1/1 files=1 size=2.00KB
|     predicates: k.heat > 900
|
00:SCAN HDFS [shop.pots p]
   HDFS partitions=3/40 files=3 size=7.00MB
   runtime filters: RF005 -> p.kiln
====
`,
    ['3/40', '40/40', /40 of 40 files/],
    /\d+(?=:[A-Z])|(?<=RF)\d+/g,
  ),
  TiDB: sample(
    'tidb',
    'shop.result',
    `
use shop;
explain select name from pots join kilns on kiln = id;
id\testRows\ttask\taccess object\toperator info
HashJoin_8\t1200.00\troot\t\tinner join, equal:[eq(shop.pots.kiln, Column#7)]
├─Projection_9(Build)\t9000.00\troot\t\tshop.kilns.id->Column#7
│ └─TableFullScan_11\t9000.00\tcop[tikv]\ttable:kilns\tkeep order:false
└─IndexReader_13(Probe)\t5000.00\troot\t\tindex:IndexRangeScan_12
  └─IndexRangeScan_12\t5000.00\tcop[tikv]\ttable:pots, index:size(size)\trange:(3,+inf], keep order:false
select 1;
`,
    [/inner join, .*/, 'CARTESIAN inner join', /new cross product/],
    /(?<=[a-z]_|Column#)\d+/g,
  ),
  Trino: sample(
    'trino',
    'q.plan.txt',
    `
final aggregation over (kiln_4)
    remote exchange (REPARTITION, HASH, [kiln_4])
        join (INNER, PARTITIONED):
            scan pots
            local exchange (GATHER, SINGLE, [])
                scan kilns
`,
    ['join (INNER, PARTITIONED):', 'cross join:', /new cross product/],
  ),
  "CockroachDB's optimizer": sample(
    'cockroach',
    'shop',
    `
opt
SELECT name FROM pots JOIN kilns ON kiln = id
----
inner-join (hash)
 ├── columns: name:21 kiln:22!null id:25!null
 ├── fd: (22)==(25), (25)-->(21,22)
 ├── scan pots@pots_size
 │    ├── columns: name:21 kiln:22
 │    └── constraint: /22: [/3 - /3]
 ├── scan kilns
 │    └── columns: id:25!null
 └── filters
      └── kiln:22 = id:25 [outer=(22,25)]
`,
    [/pots@pots_size([^]*)constraint: .*/, 'pots$1key: (21)', /index/],
    /2\d/g,
  ),
  "CockroachDB's EXPLAIN": sample(
    'cockroach',
    'shop',
    `
query T
EXPLAIN SELECT name FROM pots JOIN kilns ON kiln = id
----
distribution: local
·
• hash join
│ equality: (kiln) = (id)
│
├── • scan
│     table: pots@pots_size
│     spans: [/3 - /3]
│
└── • scan
      table: kilns@kilns_pkey
      spans: FULL SCAN
`,
    ['[/3 - /3]', 'FULL SCAN', /pots/],
  ),
  Materialize: sample(
    'materialize',
    'shop.slt',
    `
query T multiline
EXPLAIN SELECT name FROM pots JOIN kilns ON kiln = id
----
Explained Query:
  With
    cte l3 =
      Filter (#1{heat} > 900) // { arity: 2 }
        ReadStorage materialize.shop.kilns // { arity: 2 }
  Return
    Project (#0{name}, #2) // { arity: 2 }
      Join on=(#1{kiln} = #2{id}) type=differential // { arity: 4 }
        ReadIndex on=pots pots_size=[lookup value=(3)] // { arity: 2 }
        Get l3 // { arity: 2 }

Used Indexes:
  - materialize.shop.pots_size (lookup)

EOF
`,
    ['lookup value=(3)', '*** full scan ***', /pots/],
    /(?<= l)\d+/g,
  ),
  DataFusion: sample(
    'datafusion',
    'shop.slt',
    `
query TT
EXPLAIN SELECT name FROM pots ORDER BY name LIMIT 3
----
physical_plan
01)SortExec: TopK(fetch=3), expr=[name@0 ASC]
02)--ProjectionExec: expr=[upper(name@0) as __common_expr_4]
03)----CsvExec: file_groups={1 group: [[shop/pots.csv]]}, projection=[name]
`,
    [
      /01\)SortExec: TopK\(fetch=3\), ([^]*)02\)([^]*)03\)/,
      '01)GlobalLimitExec: fetch=3\n02)--SortExec: $103)--$204)--',
      /sorted/,
    ],
    /^\d+|(?<=expr_|@)\d+/gm,
  ),
  RisingWave: sample(
    'risingwave',
    'shop.yaml',
    `
- sql: explain select name from pots where size = 3
  explain_output: |
    BatchExchange { order: [], dist: Single }
    └─BatchProject { exprs: [Upper(pots.name) as $expr7] }
      └─BatchScan { table: pots, columns: [pots.name], scan_ranges: [pots.size = Int32(3)] }
`,
    [/, scan_ranges: .*\]/, '', /pots/],
    /(?<=\$expr)\d+/g,
  ),
  Doris: sample(
    'doris',
    'shop.out',
    `
-- !shape --
PhysicalResultSink
--hashJoin[INNER_JOIN broadcast] hashCondition=((pots.kiln = kilns.id)) otherCondition=() build RFs:RF2 id->[kiln]
----PhysicalOlapScan[pots] apply RFs: RF2
----filter((kilns.heat > 900))
------PhysicalOlapScan[kilns]
`,
    [/hashJoin.*/, 'NestedLoopJoin[CROSS_JOIN]', /new cross product/],
    /(?<=RF)\d+/g,
  ),
  ClickHouse: sample(
    'clickhouse',
    'shop.reference',
    `
42
Expression (Projection)
  Aggregating
    ReadFromMergeTree (shop.pots)
`,
    ['    ReadFrom', '    Union\n      ReadFromMergeTree (shop.pots)\n      ReadFrom', /pots/],
  ),
  PostgreSQL: sample(
    'postgres',
    'shop.out',
    `
select masked('select name from pots where size = (select max(size) from vases)');
              masked
-----------------------------------
 Index Scan using pots_size on pots (actual rows=4 loops=1)
   Index Cond: (size = $7)
   Filter: (kiln = $1)
   Rows Removed by Filter: 2
   InitPlan 3 (returns $7)
     ->  Seq Scan on vases (never executed)
(6 rows)
`,
    [/Index Scan using pots_size([^]*)Index Cond/, 'Seq Scan$1Filter', /index/],
    /(?<=Plan )\d+|(?<=\$)7/g,
  ),
  'another tool': sample(
    'indented',
    'plan.txt',
    `
Project (#0)
  Join on=(#0 = #2)
    Scan pots
    Scan kilns
`,
    [/Join .*/, 'CrossJoin', /new cross product/],
  ),
};
