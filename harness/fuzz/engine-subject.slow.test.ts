import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { scratchSuite } from '../testing/scratch-suite.js';
import type { FuzzReport } from './fuzz-suite.js';

const SCHEMA = `
  create table shops (id integer primary key, region text, size integer);
  create table sales (id integer primary key, shop integer, item integer, qty integer);`;

const PROGRAM = pathToFileURL(join(import.meta.dirname, 'testing/rewriting-optimizer.mjs')).href;

const behindCommand = (program = `import ${JSON.stringify(PROGRAM)};`) =>
  scratchSuite({
    'planlock.yaml': "engine: { name: command, command: [node, optimizer.mjs], settings: { token: '${TOKEN:-none}' } }",
    'optimizer.mjs': program,
    'schema.sql': SCHEMA,
  });

const answering = (replies: object): string => `
  import { createInterface } from 'node:readline';
  for await (const line of createInterface({ input: process.stdin }))
    console.log(JSON.stringify(${JSON.stringify({ plan: { plan: { operator: 'Scan' } }, ...replies })}[JSON.parse(line).request]));`;

describe('fuzz on another engine', { timeout: 240_000 }, () => {
  it('finds, shrinks and names a wrong rule behind the command protocol, and saves a case that verify fails on', async () => {
    const suite = behindCommand();
    const { findings, exitCode } = await suite.json<FuzzReport>('fuzz', '--count', '100');
    expect(findings).toMatchObject([{ kind: 'answer', rule: 'split-distinct', rules: ['split-distinct'] }]);
    const { sql, configFile } = findings[0]!;
    expect(sql).toMatch(/\(distinct /);
    expect(sql.length).toBeLessThan(160);
    expect(exitCode).toBe(1);

    expect(suite.read(configFile!)).toContain('${TOKEN:-none}');
    const repeated = await suite.run('verify', '--config', configFile!);
    expect([repeated.exitCode, repeated.stdout]).toEqual([1, expect.stringContaining('Rule split-distinct changed')]);
  });

  it('aims at the rule that is named, on an engine that does not say what fires', async () => {
    const suite = scratchSuite({ 'planlock.yaml': 'engine: duckdb', 'schema.sql': SCHEMA });
    const report = await suite.json<FuzzReport>('fuzz', '--count', '40', '--enable', 'top_n');
    expect(Object.keys(report.fired)).toEqual(['top_n']);
    expect(report.fired.top_n).toBeGreaterThan(5);
  });

  it('holds a program with no rule to switch to the evaluator', async () => {
    const program = answering({ start: { version: '1', runs: true }, run: { columns: ['a'], rows: [['999']] } });
    const { findings } = await behindCommand(program).json<FuzzReport>('fuzz', '--count', '10');
    expect(findings).toMatchObject([{ kind: 'answer', message: expect.stringContaining("planlock's evaluator") }]);
  });

  it('names a required rule that breaks the plan', async () => {
    const column = { id: '1', name: 'a', type: 'integer', nullable: true };
    const scan = { operator: 'Scan', output: [column], references: [] };
    const input = { operator: 'Filter', output: [column], references: [{ id: '1', nullable: true }], children: [scan] };
    const plan = { ...input, references: [{ id: '2', nullable: true }] };
    const program = answering({
      start: { version: '1', runs: true, traces: true, rules: [{ name: 'lose', state: 'required' }, { name: 'idle' }] },
      plan: { plan },
      trace: { input, steps: [{ rule: 'lose', plan }] },
    });
    const { findings } = await behindCommand(program).json<FuzzReport>('fuzz', '--count', '3');
    expect(findings).toMatchObject([{ kind: 'integrity', rule: 'lose' }]);
  });

  it('does not pass on a program that returns no rows', async () => {
    const program = answering({ start: { version: '1', rules: [{ name: 'a' }] } });
    const { exitCode, stderr } = await behindCommand(program).run('fuzz', '--count', '10');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('it does not run queries')]);
  });

  it("sends no query to a database of the user's", async () => {
    const suite = scratchSuite({ 'planlock.yaml': 'engine: { name: duckdb, database: my.db }', 'schema.sql': SCHEMA });
    const { exitCode, stderr } = await suite.run('fuzz');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('is never applied to a "database" file')]);
  });
});
