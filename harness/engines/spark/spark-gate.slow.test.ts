import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { ImpactReport } from '../../impact/impact-report.js';
import { scratchSuite } from '../../testing/scratch-suite.js';
import { docExample } from '../testing/doc-example.js';
import { failureText, OpenSuite, openSuite, suiteFiles } from '../testing/open-suite.js';
import { buildExtension, compileExtension, python, startCluster } from './testing/spark-home.js';

const SLOW = { timeout: 600_000 };

describe.skipIf(!python)('the gate on Spark', () => {
  it("traces, measures and blames Spark's rules and those of an extension", SLOW, async () => {
    const suite = scratchSuite({
      ...docExample('engines/spark.md'),
      'queries/sorted.yaml': 'sql: select id from orders order by id\nexpect: { fires: [SkipSort] }',
      'queries/two-keys.sql': 'select id, total from orders order by id, total',
    });
    const settings = { 'spark.jars': 'extension.jar', 'spark.sql.extensions': 'Extension' };
    const engine = { name: 'spark', python, plan: 'optimized', settings };
    suite.edit('planlock.yaml', (config) => config.replace('engine: spark', `engine: ${JSON.stringify(engine)}`));
    buildExtension(suite, 'sort.order().size() < 3');
    expect((await suite.run('update')).exitCode).toBe(0);

    const { stdout } = await suite.run('explain', 'big-customers', '--trace');
    expect(stdout).toMatch(/Step \d+: ConstantFolding \(batch Operator.*\n(?: .*\n)*-.*10 \* 10.*\n\+.* > 100\.00/);

    const impact = await suite.json<ImpactReport>('impact', '--rule', 'SkipSort');
    expect(impact.rules).toMatchObject([{ name: 'SkipSort', fired: 2, cases: { length: 2 } }]);
    // So small a rule may round to 0 ms.
    expect(impact.rules[0]!.planningMs).toBeLessThan(impact.planningMs!);

    buildExtension(suite, 'sort.order().size() < 2');
    const { cases } = await suite.json('check', '--disable', 'ConstantFolding');
    expect(cases.map(({ id, drift }) => [id, drift?.causes[0]])).toEqual([
      ['big-customers', 'ConstantFolding'],
      ['sorted', undefined],
      ['two-keys', 'SkipSort'],
    ]);
  });

  it('counts calls and catches a stale declaration, as its page says', SLOW, async () => {
    const suite = scratchSuite(docExample('engines/spark-changes.md'));
    suite.edit('planlock.yaml', (config) => config.replace('name: spark', `$&\n  python: ${JSON.stringify(python)}`));
    compileExtension(suite);
    const { cases } = await suite.json('update');
    expect(cases.map(({ id, variant, status }) => `${id} ${variant} ${status}`).sort()).toEqual([
      ...['always off', 'always on', 'in-a-branch off', 'in-a-branch on'].map((name) => `calls/${name} written`),
      ...['pairs off invalid', 'pairs on invalid'],
    ]);
    expect(suite.read('golden/spark/calls/always.off.plan')).toContain('udf: 20');
    const page = readFileSync(new URL('../../../docs/engines/spark-changes.md', import.meta.url), 'utf8');
    expect(page).toContain(`\n${cases.at(-1)!.message}\n`);
  });

  it('plans and runs on a standalone cluster, and leaves nothing in the folder', SLOW, async () => {
    const settings = {
      'spark.driver.host': '127.0.0.1',
      'spark.driver.bindAddress': '127.0.0.1',
      'spark.executor.extraJavaOptions': '-XX:TieredStopAtLevel=1',
      'spark.sql.ansi.enabled': false,
    };
    const engine = { name: 'spark', python, master: await startCluster(scratchSuite()), settings };
    const files = scratchSuite(
      suiteFiles({ engine, schema: undefined, limits: { timeout: 200 } }, { 'schema.sql': 'create table t (a int)' }),
    );
    const suite = new OpenSuite();
    await suite.open(files);
    onTestFinished(() => suite.engine.close());

    expect(suite.engine.notes).toEqual([expect.stringContaining('planned as it is')]);
    expect(await failureText(suite.plan('select a from t'))).toContain('TABLE_OR_VIEW_NOT_FOUND');
    // Without ANSI mode Spark would take these for strings.
    expect(await suite.rows('select "id" from range(3) where "id" > 1')).toEqual([['2']]);
    expect((await suite.plan('select "x" from range(3)')).warnings).toEqual([
      expect.stringContaining('Spark reads "x" as a string'),
    ]);
    expect(readdirSync(files.dir).sort()).toEqual(['planlock.yaml', 'queries', 'schema.sql']);
  });

  it.each([
    [{ switches: ['spark.sql.planChangeValidation.nope'] }, 'which is no boolean setting'],
    [{ settings: { 'spark.sql.extensions': 'com.example.Absent' } }, 'extension com.example.Absent cannot be loaded'],
  ])('refuses what Spark would ignore: %j', async (keys, message) => {
    expect(await failureText(openSuite({ engine: { name: 'spark', python, ...keys } }))).toContain(message);
  });

  it.each([
    [{ settings: { 'spark.remote': 'local' } }, {}],
    [{ settings: { 'spark.api.mode': 'connect' } }, {}],
    [{}, { SPARK_REMOTE: 'local' }],
  ])('refuses Spark Connect before it connects: %j %j', async (keys, env) => {
    for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const failure = await failureText(openSuite({ engine: { name: 'spark', python, ...keys } }));
    expect(failure).toContain('Spark Connect is not supported');
  });
});
