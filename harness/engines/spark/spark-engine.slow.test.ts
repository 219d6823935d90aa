import { describe, expect, it } from 'vitest';
import { traceOf } from '../../model/engine.js';
import { until } from '../../testing/spawn-cli.js';
import { itKeepsTheContract, NOTES_DATA, NOTES_SCHEMA } from '../testing/contract.js';
import { failureText, openSuite, planText, sharedSuite } from '../testing/open-suite.js';
import { processesUnder, hasEnded } from '../testing/processes.js';
import { python } from './testing/spark-home.js';

if (!python) console.warn('Skipping the tests on Spark: set PLANLOCK_TEST_PYTHON to a Python that has pyspark.');

const PASSWORD = 'correct-horse-9';
const SCHEMA = `${NOTES_SCHEMA}
  create table lists (id int, items array<string>, bytes binary);
  create view recent as select * from notes where day < current_date;
  create function twice(x bigint) returns bigint language sql immutable return x * 2;
  create function native(s string, n int default 2) returns string return nullif(repeat(upper(s), n), 'XX');
  create temporary function half(d decimal(5, 1)) returns decimal(6, 2) return d / 2;
  create function fickle() returns int language sql return 7;
  create function noisy(x int) returns double return x + rand();
  create function tagged(x int) returns bigint return (select count(*) from tags where id = x);
  create view doubled as select twice(id) as n from range(3);
  create view fresh as select * from notes where day < 'today';
  create table events (id int, detail struct<kind: string, payload: string>, day int) partitioned by (day);
  create table broken (id int);
  create temporary view remote using jdbc options (
    url 'jdbc:derby:memory:planlock;create=true', driver 'org.apache.derby.jdbc.EmbeddedDriver',
    query 'select TABLENAME from SYS.SYSTABLES');
  create temporary view logs (a int, b string) using json options (path 'logs.json');`;

it('says how to install a missing Python', async () => {
  const failure = await failureText(openSuite({ engine: { name: 'spark', python: 'planlock-no-such-python' } }));
  expect(failure).toMatch(/cannot start planlock-no-such-python: it was not found.*pip install pyspark/);
});

describe.skipIf(!python)('Spark', () => {
  const engine = {
    name: 'spark',
    python,
    master: 'local[2]',
    counts: true,
    switches: ['spark.sql.optimizer.nestedSchemaPruning.enabled', 'spark.sql.cbo.enabled'],
    settings: {
      'spark.store.password': PASSWORD,
      'spark.sql.cbo.enable': true,
      'spark.sql.planChangeValidation': true,
      'spark.sql.sources.useV1SourceList': 'parquet',
    },
  };
  const validation = { accept: [{ check: 'nullability', rule: 'RewriteCorrelatedScalarSubquery' }] };
  const suite = sharedSuite(() => ({ engine, dialect: 'spark', data: 'data', validation }), {
    'schema.sql': SCHEMA,
    ...NOTES_DATA,
    'data/broken.csv': 'id\nnone\n',
    'logs.json': '{"a": 1}',
    'data/lists.csv': 'id,items,bytes\n1,"{a,""b c"",NULL}",\\x00ff\n',
  });

  itKeepsTheContract(suite);

  it('lists its rules by their short names, and its switches', () => {
    const states = Object.fromEntries(suite.engine.rules.map(({ name, state }) => [name, state]));
    expect(states).toMatchObject({
      ConstantFolding: 'default',
      FinishAnalysis: 'required',
      'spark.sql.optimizer.nestedSchemaPruning.enabled': 'default',
      'spark.sql.cbo.enabled': 'opt-in',
    });
  });

  it('points out a setting that Spark would ignore', () => {
    expect(suite.engine.notes).toEqual([
      expect.stringMatching(/no setting spark.sql.cbo.enable,.*"spark.sql.cbo.enabled"/),
    ]);
  });

  it('switches a rule off, and says which fired', async () => {
    const sql = 'select id + (1 + 2) as n from tags';
    expect((await suite.plan(sql)).fired).toMatchObject({ ConstantFolding: 1 });
    expect(await suite.text(sql)).toBe(
      'Project columns=[(id + 3) AS n]\n  FileScan table=tags columns=[id] format=Parquet read-schema=[id:int]',
    );
    expect(await suite.text(sql, { disable: ['ConstantFolding'] })).toContain('(id + (1 + 2))');
  });

  it('keeps the clock and random seeds out of a plan', async () => {
    const sql = 'select rand(), uuid(), now(), unix_timestamp() from recent tablesample (50 percent)';
    const text = await suite.text(sql);
    expect(text).toContain('day < 2025-01-01');
    expect(text).toContain('rand(seed)');
    expect(await suite.text(sql)).toBe(text);
  });

  it('draws the same random numbers and samples each time', async () => {
    const sql = 'select id, rand(), uuid() from (select * from range(40)) tablesample (50 percent)';
    const rows = await suite.rows(sql);
    expect(new Set(rows.map(([, drawn]) => drawn)).size).toBeGreaterThan(5);
    expect(await suite.rows(sql)).toEqual(rows);
  });

  // The last column is what release 1 wrote.
  it.each([
    ['select detail.kind from events', 'read-schema=[detail:struct<kind:string>]'],
    ["select * from values (1, 'a'), (2, '')", "values=[(1, 'a'), (2, '')]"],
    ["select id from tags where tag = 'id'", "filter=[isnotnull(tag), tag = 'id']"],
    ["select * from remote where TABLENAME > 'S'", '*GreaterThan(TABLENAME,S)'],
    ['select id from (select * from range(9)) tablesample (0.005 percent) repeatable (4)', 'seed=4'],
    ['select lag(tag) ignore nulls over (order by id) from tags', 'IGNORE NULLS'],
    ['with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) select * from r', '< 3'],
  ])('shows all of %s', async (sql, shown) => {
    expect(await suite.text(sql)).toContain(shown);
  });

  it('shows what is pushed into a V2 scan, and no path of this machine', async () => {
    expect(await suite.text("select a from logs where b = 'x'")).toMatch(
      /BatchScan table=json logs\.json .*pushed-filters=\[IsNotNull\(b\), EqualTo\(b,x\)\]/,
    );
  });

  it('plans a write, and never runs it', async () => {
    const planned = await suite.plan('insert overwrite tags select id, body from notes where id > 1');
    expect(planText(planned.tree)).toMatch(
      /^InsertIntoHadoopFsRelationCommand .*mode=Overwrite target=tags[^]*table=notes/,
    );
    expect(planText(planned.tree)).not.toContain('file:');
    expect(planned.evaluate).toBeUndefined();
    await traceOf(planned);
    expect(await suite.rows('select tag from tags order by id')).toEqual([['red'], ['blue']]);
  });

  it('traces a rule inside a subquery, and times it', async () => {
    const planned = await suite.plan('select id from notes where id > (select max(id + (1 + 2)) from tags)');
    const { input, steps } = (await traceOf(planned))!;
    const step = steps.findIndex(({ rule }) => rule === 'ConstantFolding');
    expect(steps[step]!.batch).toContain('in a subquery');
    expect(steps[step]!.idleBefore).toContain('NullPropagation');
    for (const before of [input, steps[step - 1]!])
      expect(planText(before.tree())).toMatch(/max\(\(id\S* \+ \(1 \+ 2\)\)\) AS/);
    expect(planText(steps[step]!.tree())).toMatch(/table=notes[^]*max\(\(id\S* \+ 3\)\) AS/);
    expect(planned.ruleTimes!.ConstantFolding).toBeGreaterThan(0);
  });

  it('takes a switch to have fired if the plan is another without it', async () => {
    const pruning = 'spark.sql.optimizer.nestedSchemaPruning.enabled';
    expect((await suite.plan('select detail.kind from events')).fired).toHaveProperty([pruning]);
    expect((await suite.plan('select detail from events')).fired).not.toHaveProperty([pruning]);
  });

  it('warns of a name in double quotes, and of a plan that is cut to nothing', async () => {
    expect((await suite.plan('select id from tags where "tag" = "red"')).warnings).toEqual([
      expect.stringContaining('Spark reads "tag" as a string'),
      expect.stringContaining('its golden guards nothing'),
    ]);
    expect((await suite.plan('select id from tags where tag = "red"')).warnings).toEqual([]);
  });

  it.each([
    ['select twice(id) + default.TWICE(id) from range(2)', [['0'], ['4']], { twice: 2 }],
    ['select n from doubled where n < 0', [], { twice: 3 }],
    ['select twice(id) from range(2) where false', [], { twice: 0 }],
    ["select native('a'), native(n => 3, s => 'b'), native('x')", [['AA', 'BBB', null]], { native: 3 }],
    ['select half(3), half(null)', [['1.50', null]], { half: 2 }],
    ['select fickle() + fickle()', [['14']], { fickle: 2 }],
    ['select noisy(1) >= 1', [['t']], { noisy: 1 }],
    ['select tagged(-1)', [['0']], {}],
  ])('counts the calls in %s', async (sql, rows, evaluations) => {
    const ran = await (await suite.plan(sql)).evaluate!();
    expect([ran.rows, ran.counts!.evaluations]).toEqual([rows, evaluations]);
  });

  it('does not claim to count a function that reads a table', () => {
    expect([...suite.engine.countedNames!()].sort()).toEqual(['fickle', 'half', 'native', 'noisy', 'twice']);
  });

  it.each([
    ['select id from tags where tag in (current_user(), session_user)', "'planlock'"],
    ["select id from notes where day < timestamp 'now'", '2025-01-01'],
    ["select id from notes where day = date ' Yesterday'", '2024-12-31'],
    ["select id from tags where id in (select id from notes where day = 'tomorrow')", '2025-01-02'],
    ["select to_date('today') as d", '2025-01-01'],
    ['select id from fresh', '2025-01-01'],
    ["insert into tags select id, 'x' from notes where day = cast('now' as date)", '2025-01-01'],
    ["select id from tags where tag = 'now'", "'now'"],
  ])('plans %s alike on any day and for any account', async (sql, literal) => {
    expect(await suite.text(sql)).toContain(literal);
  });

  it('counts what is costly', async () => {
    const workOf = async (condition: string) =>
      (await (await suite.plan(`select 1 from notes n join tags t on ${condition}`)).evaluate!()).counts!.work;
    expect(await workOf('n.id = t.id')).toMatchObject({ rowsExamined: 5, pairsCompared: 0, rowsBuffered: 2 });
    expect(await workOf('n.id < t.id')).toMatchObject({ pairsCompared: 6, rowsBuffered: 0 });
  });

  it('names the objects that a case depends on, and the sizes of its tables', async () => {
    const { objects = {}, sizes } = await (await suite.plan('select id from red_tags')).inputs();
    expect(Object.keys(objects).sort()).toEqual(['column tags.id', 'column tags.tag', 'table tags', 'view red_tags']);
    expect(sizes).toEqual({ tags: 2 });
  });

  it('reads a data file only for the cases that need it', async () => {
    expect(await failureText(suite.plan('select * from broken'))).toContain('broken.csv:2:1');
  });

  it('names a reused exchange at both ends', async () => {
    const grouped = '(select id, count(*) as n from tags group by id)';
    const text = await suite.text(`select * from ${grouped} union all select * from ${grouped}`);
    expect(text).toMatch(/ Exchange defines=shared_1 [^]* ReusedExchange reads=shared_1 /);
  });

  it('lists the rows of a rollup', async () => {
    expect(await suite.text('select tag from tags group by rollup(tag)')).toContain(
      'Expand rows=[(tag, 0), (null, 1)]',
    );
  });

  it('loads and prints arrays and bytes, and takes a declared function', async () => {
    expect(await suite.rows('select twice(id), items, bytes from lists')).toEqual([['2', '{a,"b c",NULL}', '\\x00ff']]);
  });

  it('shows no password of its settings', async () => {
    expect(await suite.text("select '${spark.store.password}' as a")).not.toContain(PASSWORD);
    const failure = await failureText(suite.rows("select raise_error(concat('correct-', 'horse-', id * 9)) from tags"));
    expect(failure).toContain('***');
    expect(failure).not.toContain(PASSWORD);
  });

  it('fails the case in which the JVM dies, and starts another', async () => {
    const before = processesUnder(process.pid);
    expect(await failureText(suite.rows("select reflect('java.lang.System', 'exit', 3)"))).toContain(
      'ended unexpectedly',
    );
    expect(await suite.rows('select count(*) from tags')).toEqual([['2']]);
    expect(before.length).toBeGreaterThan(1);
    await until(() => before.every(hasEnded));
  });
});

it.skipIf(!python)('fails a case that hangs, and leaves no process', async () => {
  const suite = await openSuite({ engine: { name: 'spark', python }, limits: { timeout: 5 } });
  const started = processesUnder(process.pid);
  const sql = "select reflect('java.lang.Thread', 'sleep', 1000000L)";
  expect(await failureText(suite.rows(sql))).toContain('Spark did not answer within 5 s');
  await until(() => started.every(hasEnded));
});
