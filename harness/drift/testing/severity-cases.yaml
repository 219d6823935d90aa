# Each pair of plans, with the severity of going from the first to the second and a part of its reason. Going back must
# be the opposite. `sizes` gives each table's rows, `assumed` says that they were assumed, and `cause` what else differs.
# scripts/mutate-severity.ts shows that each rule of the severity is needed by some pair.

a term leaves an index lookup:
  before: Index Scan table=t index=t_a_b lookup=[t.a = $1, t.b = $2]
  after: Index Scan table=t index=t_a lookup=[t.a = $1] filter=[t.b = $2]
  regressed: index lookup lost

a term leaves the lookup where the estimate is small:
  sizes: { t: 1000000 }
  assumed: true
  cause: schema
  before: Index Scan table=t index=t_a_b lookup=[t.a = $1, t.b = $2] ~rows=1 ~cost=8.2
  after: |
    Bitmap Heap Scan table=t filter=[t.b = $2] ~rows=1 ~cost=43
      Bitmap Index Scan index=t_a lookup=[t.a = $1] ~rows=10 ~cost=4.3
  regressed: index lookup lost

a term leaves the lookup of a unique key:
  sizes: { t: 1000000 }
  assumed: true
  cause: schema
  before: Index Scan table=t index=t_id_b lookup=[t.id = $1, t.b = $2] ~rows=1 ~cost=8.2
  after: Index Scan table=t index=t_pkey lookup=[t.id = $1] filter=[t.b = $2] ~rows=1 ~cost=8.2
  changed: nothing shows

a tiny table is read whole:
  sizes: { t: 200 }
  cause: schema
  before: Index Scan table=t index=t_a lookup=[t.a = $1] ~rows=1 ~cost=8.2
  after: Seq Scan table=t filter=[t.a = $1] ~rows=1 ~cost=4.5
  changed: nothing shows

a lookup becomes a walk of a table that takes less than a millisecond:
  sizes: { t: 4000 }
  cause: schema
  before: |
    Limit count=10 ~rows=10 ~cost=107
      Sort keys=[t.at] ~rows=60 ~cost=107
        Index Scan table=t index=t_a lookup=[t.a = 7] ~rows=60 ~cost=105
  after: |
    Limit count=10 ~rows=10 ~cost=83
      Index Scan table=t index=t_at filter=[t.a = 7] ~rows=60 ~cost=500
  changed: nothing shows

a lost lookup is slight beside the rest of the plan:
  sizes: { t: 20000, u: 1000000 }
  cause: schema
  before: |
    Nested Loop type=inner ~rows=9000 ~cost=30000
      Index Scan table=t index=t_a lookup=[t.a = 7] ~rows=30 ~cost=90
      Index Scan table=u index=u_t lookup=[u.t = t.id] ~rows=300 ~cost=1000
  after: |
    Nested Loop type=inner ~rows=9000 ~cost=30400
      Seq Scan table=t filter=[t.a = 7] ~rows=30 ~cost=450
      Index Scan table=u index=u_t lookup=[u.t = t.id] ~rows=300 ~cost=1000
  changed: nothing shows

a range on a parameter leaves its index:
  sizes: { t: 1000000 }
  assumed: true
  cause: schema
  before: Index Scan table=t index=t_at lookup=[t.at < $1] ~rows=333333 ~cost=19063
  after: Seq Scan table=t filter=[t.at < $1] ~rows=333333 ~cost=32500
  regressed: index lookup lost

a lookup becomes a walk under a LIMIT:
  sizes: { t: 1000000 }
  cause: schema
  before: |
    Limit count=10 ~rows=10 ~cost=40
      Index Scan table=t index=t_a_at lookup=[t.a = $1] ~rows=5000 ~cost=19000
  after: |
    Limit count=10 ~rows=10 ~cost=96
      Index Scan table=t index=t_at filter=[t.a = $1] ~rows=5000 ~cost=48000
  regressed: index lookup lost

all of a key's rows are sorted under a LIMIT:
  sizes: { t: 1000000 }
  assumed: true
  cause: query
  before: |
    Limit count=5 ~rows=5 ~cost=22
      Index Scan table=t index=t_a_at lookup=[t.a = $1] ~rows=10 ~cost=44
  after: |
    Limit count=5 ~rows=5 ~cost=45
      Sort keys=[(CASE WHEN t.live THEN 0 ELSE 1 END), t.at] ~rows=10 ~cost=45
        Index Scan table=t index=t_a_at lookup=[t.a = $1] ~rows=10 ~cost=44
  regressed: a scan no longer stops early

an index is read whole by a scan that also pays for a subquery:
  sizes: { t: 1000000, u: 1000000 }
  assumed: true
  cause: schema
  before: |
    Index Scan table=t index=t_a_b lookup=[t.a = $1] ~rows=100 ~cost=2890
      Index Scan subplan=SubPlan 1 table=u index=u_t lookup=[u.t = t.id] ~rows=1 ~cost=25
  after: |
    Index Scan table=t index=t_b_a lookup=[t.a = $1] ~rows=100 ~cost=25700
      Index Scan subplan=SubPlan 1 table=u index=u_t lookup=[u.t = t.id] ~rows=1 ~cost=25
  regressed: estimated

a join's lookup becomes a scan:
  before: |
    Nested Loop type=inner
      Index Scan table=t index=t_pkey lookup=[t.id = $1]
      Index Scan table=u index=u_t lookup=[u.t = t.id]
  after: |
    Hash Join type=inner condition=[u.t = t.id]
      Seq Scan table=u
      Hash
        Index Scan table=t index=t_pkey lookup=[t.id = $1]
  regressed: index lookup lost

an index is read whole for its second column:
  sizes: { t: 1000000 }
  cause: schema
  before: Index Scan table=t index=i lookup=[t.a = $1] ~rows=10 ~cost=44
  after: Index Scan table=t index=i lookup=[t.a = $1] ~rows=10 ~cost=24000
  regressed: estimated cost

a cost rises a little:
  sizes: { t: 1000000 }
  before: Index Only Scan table=t index=i lookup=[t.a = $1] ~rows=4 ~cost=4.3
  after: Index Scan table=t index=i lookup=[t.a = $1] ~rows=4 ~cost=20
  changed: nothing shows

a cost holds the penalty for a switched-off operator:
  sizes: { t: 1000000 }
  before: Seq Scan table=t ~rows=1000000 ~cost=22000
  after: Seq Scan table=t ~rows=1000000 ~cost=10000022000
  changed: nothing shows

a filter calls a costly function:
  sizes: { t: 1000000 }
  cause: query
  before: |
    Aggregate computes=[sum(t.a)] ~rows=1 ~cost=25000
      Seq Scan table=t ~rows=1000000 ~cost=22000
  after: |
    Aggregate computes=[sum(f(t.a))] ~rows=1 ~cost=275000
      Seq Scan table=t ~rows=1000000 ~cost=22000
  regressed: estimated cost

the same operators on another major version:
  sizes: { t: 20000 }
  cause: engine
  before: |
    Limit ~rows=20 ~cost=1.2
      WindowAgg computes=[count(*) OVER (?)] ~rows=20000 ~cost=900
        Index Only Scan table=t index=t_pkey ~rows=20000 ~cost=650
  after: |
    Limit ~rows=20 ~cost=900
      WindowAgg window=w1 AS () computes=[count(*) OVER w1] ~rows=20000 ~cost=900
        Index Only Scan table=t index=t_pkey ~rows=20000 ~cost=650
  changed: nothing shows

a new partial index changes what is assumed of a flag:
  sizes: { t: 1000000 }
  assumed: true
  cause: schema
  before: Index Scan table=t index=t_a lookup=[t.a = $1] ~rows=100 ~cost=400
  after: Index Scan table=t index=t_a lookup=[t.a = $1] ~rows=1000 ~cost=4000
  changed: nothing shows

a DELETE gains a foreign key that has no index:
  sizes: { t: 1000000, u: 1000000 }
  cause: schema
  before: |
    Delete target=t ~rows=0 ~cost=8.2
      Index Scan table=t index=t_pkey lookup=[t.id = $1] ~rows=1 ~cost=8.2
  after: |
    Delete target=t ~rows=0 ~cost=8.2
      Index Scan table=t index=t_pkey lookup=[t.id = $1] ~rows=1 ~cost=8.2
      Seq Scan subplan=Foreign Key u_t_fkey table=u filter=[u.t = $1] ~rows=10 ~cost=32500
  regressed: more work

more rows are expected:
  before: SEQ_SCAN table=t ~rows=10000
  after: SEQ_SCAN table=t ~rows=400000
  cause: query
  regressed: more work

an optimizer's own cost rises:
  before: Scan table=t ~cost=100
  after: Scan table=t ~cost=150
  regressed: estimated cost

a join loses its only key:
  cause: query
  before: |
    HASH_JOIN type=inner condition=[a = b]
      SEQ_SCAN table=t
      SEQ_SCAN table=u
  after: |
    NESTED_LOOP_JOIN type=inner condition=[a <> b]
      SEQ_SCAN table=t
      SEQ_SCAN table=u
  regressed: a join tests every pair

a key is written with IS NOT DISTINCT FROM:
  before: |
    Join type=inner condition=[a = b]
      Scan table=t
      Scan table=u
  after: |
    Join type=inner condition=[a IS NOT DISTINCT FROM b]
      Scan table=t
      Scan table=u
  changed: nothing shows

a join loses one key of two:
  cause: query
  before: |
    Hash Join type=inner condition=[t.a = u.a, t.b = u.b]
      Seq Scan table=t
      Seq Scan table=u
  after: |
    Hash Join type=inner condition=[t.a = u.a] join-filter=[t.b - u.b = 0]
      Seq Scan table=t
      Seq Scan table=u
  regressed: join key lost

the larger input is hashed:
  before: |
    HASH_JOIN type=inner condition=[a = b] ~rows=1000
      SEQ_SCAN table=big ~rows=1000
      SEQ_SCAN table=small ~rows=100
  after: |
    HASH_JOIN type=inner condition=[a = b] ~rows=1000
      SEQ_SCAN table=small ~rows=100
      SEQ_SCAN table=big ~rows=1000
  regressed: larger build side

a subquery reads a table for each row:
  cause: query
  before: |
    Seq Scan table=t filter=[NOT (hashed SubPlan 1)]
      Seq Scan subplan=SubPlan 1 table=u
  after: |
    Seq Scan table=t filter=[NOT (SubPlan 1)]
      Seq Scan subplan=SubPlan 1 table=u
  regressed: a subquery reads a table for each row

a function runs for each row:
  cause: query
  before: |
    Seq Scan table=t filter=[t.owner = (InitPlan 1).col1]
      Result subplan=InitPlan 1 columns=[uid()]
  after: Seq Scan table=t filter=[t.owner = uid()]
  regressed: a function runs for each row

more partitions are read:
  cause: query
  before: Seq Scan table=t_1 part-of=[t]
  after: |
    Append
      Seq Scan table=t_1 part-of=[t]
      Seq Scan table=t_2 part-of=[t]
  regressed: fewer partitions or files pruned

files are no longer pruned:
  cause: query
  before: FileScan table=t partitions=[day = 3]
  after: FileScan table=t
  regressed: fewer partitions or files pruned

a cast goes from a filter that prunes:
  before: FileScan table=t partitions=[cast(day as bigint) = 3]
  after: FileScan table=t partitions=[day = 3]
  changed: nothing shows

a top-N becomes a sort:
  cause: query
  before: |
    TOP_N count=10 keys=[a]
      SEQ_SCAN table=t
  after: |
    STREAMING_LIMIT count=10
      ORDER_BY keys=[a]
        SEQ_SCAN table=t
  regressed: top-N became a full sort

an exchange comes, and a scan goes:
  before: |
    Union
      FileScan table=t
      FileScan table=t
  after: |
    Exchange
      FileScan table=t
  regressed: more exchanges

sharing is lost:
  before: |
    Union
      Values defines=v
      Reference reads=v
      Reference reads=v
  after: |
    Union
      Values
      Values
  regressed: sharing lost

a subquery comes:
  before: |
    Filter filter=[a > 1]
      Scan table=t
  after: |
    Filter filter=[a > 1]
      Scan table=t
      Subquery runs=per-row
        Values
  regressed: more subqueries run for each row

a filter rises:
  before: |
    Sort keys=[a]
      Filter filter=[b = 1]
        Scan table=t
  after: |
    Filter filter=[b = 1]
      Sort keys=[a]
        Scan table=t
  regressed: filter further from its scan

a table is scanned again:
  before: |
    Union
      Scan table=t
      Values
  after: |
    Union
      Scan table=t
      Scan table=t
  regressed: more scans

a limit is no longer pushed down:
  before: |
    Limit count=3
      Union
        Limit count=3
          Scan table=t
        Scan table=u
  after: |
    Limit count=3
      Union
        Scan table=t
        Scan table=u
  regressed: limit further from its scan

an aggregate comes:
  before: Scan table=t
  after: |
    Aggregate keys=[a]
      Scan table=t
  regressed: more aggregates

an aggregate comes under a join:
  before: |
    Join type=semi condition=[a = b]
      Scan table=t
      Scan table=u
  after: |
    Join type=semi condition=[a = b]
      Scan table=t
      Aggregate keys=[b]
        Scan table=u
  changed: nothing shows

a union comes:
  before: Scan table=t
  after: |
    Union
      Scan table=t
      Values
  regressed: more set operations

a scan reads another column:
  before: |
    Result columns=[a]
      Scan table=t columns=[a]
  after: |
    Result columns=[a]
      Scan table=t columns=[a, b]
  regressed: scans read more columns

an edited query reads another column:
  cause: query
  before: |
    Result columns=[a]
      Scan table=t columns=[a]
  after: |
    Result columns=[a, b]
      Scan table=t columns=[a, b]
  changed: nothing shows

a function is called more often:
  before: Scan table=t
  after: Scan table=t
  calls: [5, 10]
  regressed: more work

a constant condition is folded away:
  before: |
    Filter filter=[1 = 1] ~rows=500 ~cost=11000
      Scan table=t ~rows=10000 ~cost=10000
  after: |
    Project ~rows=10000 ~cost=20000
      Scan table=t ~rows=10000 ~cost=10000
  changed: nothing shows

the cost soars where fewer rows are read:
  before: |
    Union ~rows=20000 ~cost=20000
      Scan table=t ~rows=10000 ~cost=10000
      Scan table=t ~rows=10000 ~cost=10000
  after: |
    Project ~rows=10000 ~cost=90000
      Scan table=t ~rows=10000 ~cost=10000
  changed: the evidence conflicts

a subquery goes through kept rows for each row:
  sizes: { t: 300000, u: 300000 }
  before: |
    Hash Join type=anti condition=[t.a = u.a] ~rows=1 ~cost=19000
      Seq Scan table=t ~rows=300000 ~cost=4300
      Hash ~rows=300000 ~cost=4300
        Seq Scan table=u ~rows=300000 ~cost=4300
  after: |
    Seq Scan table=t filter=[NOT (SubPlan 1)] ~rows=150000 ~cost=1160000000
      Materialize subplan=SubPlan 1 ~rows=300000 ~cost=7000
        Seq Scan table=u ~rows=300000 ~cost=4300
  regressed: a subquery reads a table for each row
