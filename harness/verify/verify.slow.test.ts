import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';

const PLUGIN = `
  import { defineRule, filter } from 'planlock';
  const description = 'Wrong.';
  export default {
    rules: [
      defineRule({
        name: 'filter-below-limit', description, on: 'filter', state: 'opt-in',
        rewrite: (plan) => (plan.input.kind === 'limit' ? { ...plan.input, input: filter(plan.input.input, plan.condition) } : plan),
      }),
      defineRule({
        name: 'drop-else', description, onExpression: 'case',
        rewrite: (expr) => (expr.otherwise.value === 99 ? expr.branches[0].then : expr),
      }),
      defineRule({
        name: 'drop-descending-sort', description, on: 'sort',
        rewrite: (plan) => (plan.keys[0].descending ? plan.input : plan),
      }),
    ],
  };
`;

const TABLES = {
  'schema.sql': 'create table t (id integer not null, a integer, b integer, code char(3));',
  'data/t.csv': 'id,a,b,code\n1,1,2,x\n2,1,0,yy\n3,2,,\n4,,3,x\n',
};

const CASES = `
-- name: plain
select a, avg(b), sum(sqrt(id)), coalesce(min(code), 'none') from t group by a;
-- name: tie-at-limit
select t.id from t join t u on t.id = 5 - u.id order by t.id * 0 limit 2;
-- name: clock-and-range
select now(), current_date, age(date '2000-01-01'), id from range(0, 10, 4, 1);
-- name: volatile
select random() from t;
-- name: empty
select id from t where a > 100;
-- name: raises
select 1 / b from t;
-- name: lambda
select transform(array[a, b], x -> x + 1) from t;
-- name: wrong-rows
select id from (select id from t order by id limit 2) d where id > 1;
-- name: new-error
select case when b <> 0 then 6 / b else 99 end from t;
-- name: wrong-order
select id from t order by id desc;
`;

describe('planlock verify', { timeout: 120_000 }, () => {
  it('compares with PostgreSQL, names the rule at fault, and says what proves nothing', async () => {
    const suite = scratchSuite({
      ...TABLES,
      'planlock.yaml': 'schema: schema.sql\ndata: data\nplugins: [rules.js]\nreview: [filter-below-limit]\n',
      'rules.js': PLUGIN,
      'queries/q.sql': CASES,
      'queries/plan.yaml': 'plan: { filter: { condition: a = 1, input: { scan: t } } }\n',
    });
    const { cases, exitCode } = await suite.json('verify');
    const outcomes = Object.fromEntries(
      cases.map(({ id, variant, status, message, warnings = [] }) => [
        `${id} ${variant}`,
        [status, message, ...warnings].filter(Boolean).join(' | '),
      ]),
    );
    expect(outcomes).toMatchObject({
      'q/plain on': 'pass',
      'q/tie-at-limit on': 'pass',
      'q/clock-and-range on': 'pass',
      'q/volatile on': 'pass | proves little: a volatile function decides the rows',
      'q/empty on': 'pass | proves nothing: it returns no rows',
      'q/raises on': 'pass | proves nothing: it raises an error: division by zero',
      'q/lambda on': expect.stringMatching(/^pass \| not compared with PostgreSQL: it refuses the query/),
      'plan on': expect.stringMatching(/^skipped .*same plan.*not compared with PostgreSQL: the case is a plan/),
      'q/wrong-rows off': 'pass',
      'q/wrong-rows on': expect.stringMatching(
        /^failed .*PostgreSQL.*\n {2}only "on": \(3\)\nRule filter-below-limit changed the answer, at step/,
      ),
      'q/new-error on': expect.stringMatching(
        /^failed .*raises an error and PostgreSQL does not: division by zero\nRule drop-else/,
      ),
      'q/wrong-order on': expect.stringMatching(/^failed .*different order[^]*Rule drop-descending-sort/),
    });
    expect(exitCode).toBe(1);
  });

  it('compares a suite in another dialect with the unoptimized plan', async () => {
    const suite = scratchSuite({
      ...TABLES,
      'planlock.yaml': 'dialect: mysql\nschema: schema.sql\ndata: data\nplugins: [rules.js]\n',
      'rules.js': PLUGIN,
      'queries/q.sql': 'select case when b > 0 then `a` else 99 end from t',
    });
    const { exitCode, stdout } = await suite.run('verify');
    expect(stdout).toContain('"on" and "none" return different rows');
    expect(stdout).toContain("not compared with PostgreSQL: the suite's dialect is mysql");
    expect(exitCode).toBe(1);
  });

  it('runs in shards that merge, and shows the trace of a failure in HTML', async () => {
    const suite = scratchSuite({
      ...TABLES,
      'planlock.yaml': 'dialect: mysql\nschema: schema.sql\ndata: data\nplugins: [rules.js]\n',
      'rules.js': PLUGIN,
      'queries/right.sql': 'select id from t',
      'queries/wrong.sql': "select case when b > 0 then a else 99 end, '<script>|]]>' from t",
    });
    for (const shard of [1, 2])
      await suite.run('verify', '--shard', `${shard}/2`, '--format', 'json', '--output', `${shard}.json`);
    expect(await suite.run('merge', '1.json', '2.json')).toEqual(await suite.run('verify'));
    expect((await suite.run('merge', '1.json')).exitCode).toBe(2);

    const { stdout } = await suite.run('verify', '--format', 'html');
    expect(stdout).toContain('Rule trace');
    expect(stdout).toContain('&lt;script&gt;|]]&gt;');
    expect(stdout).not.toContain('<script>|');
  });

  it('does not pass without data', async () => {
    const suite = scratchSuite({
      ...TABLES,
      'planlock.yaml': 'schema: schema.sql\n',
      'queries/q.sql': 'select id from t',
    });
    const { exitCode, stdout } = await suite.run('verify');
    expect(stdout).toContain('there is no data to run on');
    expect(exitCode).toBe(2);
  });
});
