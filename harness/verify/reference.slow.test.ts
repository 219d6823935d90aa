import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';

const TABLES = { 'schema.sql': 'create table t (a int);', 'data/t.csv': 'a\n1\n2\n' };

/** A program that has one plan, and answers every query with these rows. */
function programAnswering(rows: unknown[][], sql: string, dialect = 'postgres') {
  const replies = {
    start: { version: '1', runs: true, rules: [{ name: 'idle' }] },
    plan: { plan: { operator: 'Scan' } },
    run: { columns: rows[0]!.map(() => 'x'), rows },
  };
  return scratchSuite({
    ...TABLES,
    'planlock.yaml': `engine: { name: command, command: [node, engine.mjs] }\ndata: data\ndialect: ${dialect}`,
    'queries/q.sql': sql,
    'engine.mjs': `
      import { createInterface } from 'node:readline';
      for await (const line of createInterface({ input: process.stdin }))
        console.log(JSON.stringify(${JSON.stringify(replies)}[JSON.parse(line).request]));`,
  });
}

describe('verify on another engine', { timeout: 60_000 }, () => {
  it.each([
    ['wrong rows', [[999]], 'select a from t', 'postgres', 'failed', 1],
    ['a wrong order', [[1], [2]], 'select a from t order by a desc', 'postgres', 'failed', 1],
    ['its own digits and booleans', [[1.5, true]], 'select avg(a), min(a) = 1 from t', 'postgres', 'pass', 0],
    ['another pick among ties', [[2]], 'select a from t limit 1', 'postgres', 'pass', 0],
    ['a query that only it can read', [[999]], 'select own_function(a) from t', 'postgres', 'skipped', 2],
    ['other rows in a dialect of its own', [[999]], 'select a from t', 'mysql', 'skipped', 2],
  ])('judges %s', async (_, rows, sql, dialect, status, exitCode) => {
    expect(await programAnswering(rows, sql, dialect).json('verify')).toMatchObject({ exitCode, cases: [{ status }] });
  });

  it('falls back on the rules where DuckDB means something else by a query', async () => {
    const suite = scratchSuite({
      ...TABLES,
      'planlock.yaml': 'engine: duckdb\ndata: data',
      'queries/alike.sql': 'select a from t',
      'queries/halves.sql': 'select x.a / 2 from t x, t y where x.a = y.a',
    });
    const { cases, exitCode } = await suite.json('verify');
    expect(cases.map(({ status, warnings }) => [status, warnings])).toEqual([
      ['pass', undefined],
      ['pass', [expect.stringContaining("not compared with planlock's evaluator")]],
    ]);
    expect(exitCode).toBe(0);
  });
});
