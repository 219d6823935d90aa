import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../../testing/scratch-suite.js';

const SCHEMA = 'create table edge (id int primary key, parent int, weight int not null)';
const EDGES = 'id,parent,weight\n1,,5\n2,1,0\n3,1,7\n4,2,7\n5,4,1\n';
const ENDLESS = 'with recursive up(n) as (select 1 union all select n + 1 from up)';

const QUERIES = {
  'a filter above stays above': [
    'with recursive up(n) as (select 1 union all select n + 1 from up where n < 4) select n from up where n > 2',
    ['3', '4'],
  ],
  'columns that start equal part ways': [
    'with recursive w(a, b) as (select id, id from edge where id = 1 union all select a + 1, b * 3 from w where a < 3) select b - a from w',
    ['0', '1', '6'],
  ],
  'a column that only the step reads is kept': [
    'with recursive w(n, depth) as (select 1, 0 union select id, depth + 1 from w join edge on parent = n where depth < 2) select n from w',
    ['1', '2', '3', '4'],
  ],
  'a value that starts NOT NULL becomes NULL': [
    'with recursive w(n) as (select id from edge where id = 4 union all select parent from w join edge on id = n) select count(*) from w where n is null',
    ['1'],
  ],
  'two steps that look alike are not one': [
    'with recursive v(n) as (select 1 union all select id from v join edge on parent = n), w(n) as (select 2 union all select id from w join edge on parent = n) select count(*) from v union all select count(*) from w',
    ['3', '5'],
  ],
  'a repeated expression is computed anew in each round': [
    'with recursive w(n) as (select 1 union all select case when n * n < 5 then n * n + 1 else n * n end from w where n < 20) select n from w',
    ['1', '2', '25', '5'],
  ],
  'a LIMIT ends it, for each of two readers': [
    `${ENDLESS} select sum(x.n * y.n) from (select n from up limit 2) x, (select n from up limit 3) y`,
    ['18'],
  ],
  'EXISTS ends it': [`${ENDLESS} select count(*) from edge where exists (select 1 from up where n = id)`, ['5']],
};

describe('a recursive query', () => {
  const suiteOf = (sql, config = '') =>
    scratchSuite({
      'planlock.yaml': `schema: schema.sql\ndata: data\nvalidation: { enabled: true, nullability: true }\n${config}`,
      'schema.sql': SCHEMA,
      'data/edge.csv': EDGES,
      'queries/q.sql': sql,
    });

  it.each(Object.entries(QUERIES))('%s', async (_, [sql, expected]) => {
    const { cases } = await suiteOf(sql).json('run', '--variant', 'on', '--variant', 'off', '--variant', 'none');
    expect(cases.map(({ rows, message }) => rows?.flat().sort() ?? message)).toEqual([expected, expected, expected]);
  });

  it('shares a recursion that is read twice to its end', async () => {
    const sql =
      'with recursive w(n) as (select 1 union all select id from w join edge on parent = n) select * from w x, w y';
    const { stdout } = await suiteOf(sql).run('explain', 'q', '--variant', 'on');
    expect(stdout.match(/Recursion/g)).toHaveLength(1);
  });

  it('stops a runaway recursion at the budget on work', async () => {
    const { exitCode, stdout, stderr } = await suiteOf(
      `${ENDLESS} select count(*) from up`,
      'limits: { work: 10000 }',
    ).run('run');
    expect(stdout + stderr).toContain('work limit of 10000');
    expect(exitCode).toBe(2);
  });
});

it('runs a recursion and a lateral that are written in YAML', async () => {
  const plan = `
    plan:
      lateral:
        type: left
        subquery: { filter: { condition: parent = n, input: { scan: { table: edge, columns: [id, parent] } } } }
        columns: [id]
        input:
          recursion:
            name: up
            all: true
            start: { values: { columns: [n], rows: [[2]] } }
            step: { project: { exprs: [n + 1], input: { filter: { condition: n < 3, input: { previous: up } } } } }`;
  const files = { 'planlock.yaml': 'schema: schema.sql\ndata: data', 'schema.sql': SCHEMA, 'data/edge.csv': EDGES };
  const { cases } = await scratchSuite({ ...files, 'queries/q.yaml': plan }).json('run');
  expect(cases[0].rows).toEqual([
    ['2', '4'],
    ['3', null],
  ]);
  const misspelt = await scratchSuite({
    ...files,
    'queries/q.yaml': plan.replace('previous: up', 'previous: upp'),
  }).run('run');
  expect(misspelt.stdout + misspelt.stderr).toContain('recursion named "upp". Did you mean "up"?');
});

it('rounds the data of a column to its digits after the second', async () => {
  const suite = scratchSuite({
    'planlock.yaml': 'schema: schema.sql\ndata: data',
    'schema.sql': 'create table t (at timestamp(0))',
    'data/t.csv': 'at\n2024-03-05 23:59:59.6\n',
    'queries/q.sql': "select at, at > '2024-03-05 23:59:59.7' from t",
  });
  expect((await suite.json('run')).cases[0].rows).toEqual([['2024-03-06 00:00:00', 't']]);
});
