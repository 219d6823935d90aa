import { describe, expect, it } from 'vitest';
import { BATCHES } from '../../src/rules/batches.js';
import { pushFilters } from '../../src/rules/push-filters.js';
import { scratchSuite } from '../testing/scratch-suite.js';
import { spawnCli } from '../testing/spawn-cli.js';
import type { FuzzReport } from './fuzz-suite.js';
import type { Finding, Fuzzer } from './fuzz.js';
import { FAULTY_RULES } from './testing/faulty-rules.js';
import { fuzzerOf, SHOP_SCHEMA } from './testing/fuzz-subject.js';

async function firstFinding(fuzzer: Fuzzer): Promise<Finding | undefined> {
  for await (const finding of fuzzer.findings()) return finding;
  return undefined;
}

describe('Fuzzer', { timeout: 240_000 }, () => {
  it.each(FAULTY_RULES)('finds, names and shrinks $name within 2,000 queries', async (rule) => {
    // Some faults need a filter to have been pushed down to them.
    const rules = [rule, pushFilters, rule];
    const finding = await firstFinding(await fuzzerOf([{ name: 'faulty', repeat: 'once', rules }], 1, 2000));
    expect(finding).toMatchObject({
      rule: rule.name,
      kind: rule.name === 'stale-nullability' ? 'integrity' : 'answer',
    });
    expect(finding!.sql.length).toBeLessThan(350);
  });

  it('finds nothing in the real rules', async () => {
    const fuzzer = await fuzzerOf(BATCHES, 1, 300);
    expect(await firstFinding(fuzzer)).toBeUndefined();
    expect(fuzzer.tally.checked).toBeGreaterThan(290);
    expect(fuzzer.tally.withRows).toBeGreaterThan(140);
  });
});

const PLUGIN = `
  import { defineRule, literal } from 'planlock';
  export default {
    rules: [
      defineRule({
        name: 'null-is-never',
        description: 'Wrong.',
        state: 'opt-in',
        onExpression: 'is-null',
        rewrite: (test) => literal(test.negated, test.type),
      }),
    ],
  };
`;

describe('planlock fuzz', { timeout: 240_000 }, () => {
  it("saves a finding in a plugin's rule as a case that verify fails on", async () => {
    const suite = scratchSuite({
      'planlock.yaml': 'schema: schema.sql\nplugins: [rules.js]\n',
      'schema.sql': SHOP_SCHEMA,
      'rules.js': PLUGIN,
    });
    const report = await suite.json<FuzzReport>('fuzz', '--count', '150', '--seed', '4');
    expect(report).toMatchObject({
      exitCode: 1,
      findings: [{ rule: 'null-is-never', rules: expect.arrayContaining(['null-is-never']) }],
    });
    expect(report.comparedWithPostgres).toBeGreaterThan(40);

    const { caseFile, configFile } = report.findings[0]!;
    expect(suite.read(caseFile!)).toContain('planlock fuzz --seed 4');
    const repeated = await suite.run('verify', '--config', configFile!);
    expect(repeated.stdout).toContain('Rule null-is-never changed the answer');
    expect(repeated.exitCode).toBe(1);
  });

  const ONLY_FOR_A_HUNDRED = `
    import { defineRule, emptyRelation, schemaOf } from 'planlock';
    const rewrite = (limit) => (limit.count === 100 ? emptyRelation(schemaOf(limit)) : limit);
    export default { rules: [defineRule({ name: 'hundred', description: 'Wrong.', on: 'limit', rewrite })] };
  `;
  const withQuery = (sql, dialect = 'postgres') =>
    scratchSuite({
      'planlock.yaml': `dialect: ${dialect}\nschema: schema.sql\nplugins: [rules.js]\n`,
      'schema.sql': 'create table orders (id int, quantity int)',
      'rules.js': ONLY_FOR_A_HUNDRED,
      'queries/top.sql': sql,
    });

  it.each([
    ['postgres', 'select id, quantity from orders where id >= 0 or id is null order by 1, 2 limit 100'],
    ['spark', 'select `id` from orders limit 100'],
  ])("finds a fault that only the suite's own %s query shows", async (dialect, sql) => {
    const suite = withQuery(sql, dialect);
    const { findings } = await suite.json<FuzzReport>('fuzz', '--count', '20');
    expect(findings).toMatchObject([{ rule: 'hundred', from: 'top' }]);
    expect((await suite.run('verify', '--config', findings[0]!.configFile!)).stdout).toContain('Rule hundred changed');
  });

  it('counts the firings of each rule, and warns of one that never fired', async () => {
    const { exitCode, stdout, stderr } = await withQuery('select id from orders').run('fuzz', '--count', '20');
    expect(stdout).toMatch(/ 0 {2}hundred\n[^]* [1-9]\d* {2}prune-columns/);
    expect(stderr).toMatch(/never fired: .*hundred/);
    expect(exitCode).toBe(0);
  });

  it('reports the same with and without --jobs', async () => {
    const run = async (jobs) => {
      const { dir } = withQuery('select id from orders limit 99');
      const flags = ['--count', '300', '--format', 'json', '--jobs', jobs];
      return JSON.parse((await spawnCli(['fuzz', ...flags], { cwd: dir }).finished).stdout);
    };
    const alone = await run('1');
    expect(alone.findings).toMatchObject([{ rule: 'hundred' }]);
    expect(await run('2')).toEqual(alone);
  });

  it.each([
    ['a schema with no table to query', 'create table t (x jsonb);', [], 'fuzz needs a table'],
    ['an unknown rule', SHOP_SCHEMA, ['--disable', 'push-filter'], 'Did you mean "push-filters"?'],
  ])('refuses %s', async (_, schema, flags, message) => {
    const suite = scratchSuite({ 'planlock.yaml': 'schema: schema.sql\n', 'schema.sql': schema });
    const { exitCode, stderr } = await suite.run('fuzz', ...flags);
    expect(stderr).toContain(message);
    expect(exitCode).toBe(2);
  });
});
