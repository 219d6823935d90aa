import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchSuite } from '../../../testing/scratch-suite.js';
import { spawnCli, until } from '../../../testing/spawn-cli.js';
import { itKeepsTheContract, NOTES_DATA, NOTES_SCHEMA } from '../../testing/contract.js';
import { INSTALLED } from '../../testing/installed.js';
import { failureText, openSuite, sharedSuite, suiteFiles } from '../../testing/open-suite.js';
import { hasEnded, processesUnder } from '../../testing/processes.js';
import { PGLITE_MAJOR } from '../embedded.js';

describe.each(INSTALLED)('a throwaway cluster of PostgreSQL $major', ({ major }) => {
  const suite = sharedSuite(() => ({ engine: { name: 'postgres', version: major, counts: true }, data: 'data' }), {
    'schema.sql': `${NOTES_SCHEMA} create extension pg_trgm; create table words (word text unique);
      create view recent as select id from notes where day > current_date - 7;`,
    ...NOTES_DATA,
  });

  itKeepsTheContract(suite);

  it('is of that version, and sorts so that no plain index serves a prefix', async () => {
    expect(Number.parseInt(suite.engine.version)).toBe(major);
    expect(await suite.rows("select 'é' % 'é'")).toEqual([['t']]);
    const sql = "select from words where word like 'a%'";
    expect(await suite.text(sql, { disable: ['enable_seqscan'] })).not.toContain('lookup=');
    expect(await suite.text(sql.replace("like 'a%'", "= 'a'"), { disable: ['enable_seqscan'] })).toContain('lookup=');
  });

  it('stops the clock, and prints its words as they were written', async () => {
    const rows = await suite.rows('select now(), current_date as current_date, localtimestamp(0), current_timestamp');
    expect(rows).toEqual([['2025-01-01 00:00:00+00', '2025-01-01', '2025-01-01 00:00:00', '2025-01-01 00:00:00+00']]);
    expect(await suite.text('select * from recent')).toContain('notes.day > (CURRENT_DATE - 7)');
    expect(await suite.text('select id from notes where day < now()')).toContain('notes.day < now()');
    expect(await failureText(suite.plan("select 'é', current_date, localtime(1), nope"))).toMatch(/^q\.sql:1:41: /);
  });
});

describe.skipIf(INSTALLED.length === 0)('a throwaway cluster', () => {
  const engine = { name: 'postgres', version: INSTALLED[0]?.major };

  /** A run whose case sleeps, with a folder for temporary files of its own. */
  async function sleepingRun() {
    const TMPDIR = mkdtempSync('/tmp/planlock-test-');
    chmodSync(TMPDIR, 0o755);
    onTestFinished(() => rmSync(TMPDIR, { recursive: true, force: true }));
    const files = { 'schema.sql': 'create table t as select 1', 'queries/q.sql': 'select pg_sleep(1000)' };
    const { dir } = scratchSuite(suiteFiles({ engine: { ...engine, assume: false } }, files));
    const start = (command: string) => spawnCli([command], { cwd: dir, env: { TMPDIR } });
    await start('update').finished;
    const run = start('run');
    await until(() => readdirSync(TMPDIR).some((name) => existsSync(join(TMPDIR, name, '.s.PGSQL.5432'))));
    await until(() => processesUnder(run.child.pid!).length > 5);
    return { run, start, processes: processesUnder(run.child.pid!), left: () => readdirSync(TMPDIR) };
  }

  it('leaves no process or file after Ctrl-C', async () => {
    const { run, processes, left } = await sleepingRun();
    run.child.kill('SIGINT');
    expect((await run.finished).exitCode).toBe(130);
    expect([left(), processes.filter((pid) => !hasEnded(pid))]).toEqual([[], []]);
  });

  it('leaves none after kill -9', async () => {
    const { run, processes, left } = await sleepingRun();
    run.child.kill('SIGKILL');
    await expect.poll(() => [left(), processes.filter((pid) => !hasEnded(pid))], { timeout: 60_000 }).toEqual([[], []]);
  });

  it('is cleared by the next run if its watchdog was killed too, and never while its own run lives', async () => {
    const { run, start, processes, left } = await sleepingRun();
    await start('check').finished;
    expect(left()).toHaveLength(1);
    process.kill(processes[0]!, 'SIGKILL');
    run.child.kill('SIGKILL');
    await run.finished;
    expect(left()).toHaveLength(1);
    expect((await start('check').finished).exitCode).toBe(0);
    expect(left()).toEqual([]);
    await until(() => processes.every(hasEnded));
  });

  it('gives the same goldens from each stage of the cache as without it', async () => {
    const suite = scratchSuite(
      suiteFiles(
        { engine: { ...engine, counts: true }, schema: 'migrations', estimates: { tolerance: 0 } },
        {
          'migrations/1.sql': `create table orders (id int primary key);
            create unlogged table draws as select random() as share, gen_random_uuid() as id from generate_series(1, 2000);
            alter role postgres set default_transaction_read_only = on;`,
          'migrations/2.sql': 'insert into draws select random(), gen_random_uuid() from draws; analyze draws',
          'queries/all.sql': `select * from orders;
            select * from draws where share < 0.3 and id < '80000000-0000-0000-0000-000000000000';`,
        },
      ),
    );
    const run = async (PLANLOCK_CACHE: string, command: string) =>
      (await spawnCli([command], { cwd: suite.dir, env: { PLANLOCK_CACHE } }).finished).exitCode;
    const cache = join(suite.dir, 'cache');
    expect([await run('off', 'update'), await run(cache, 'check'), await run(cache, 'check')]).toEqual([0, 0, 0]);
    suite.edit('migrations/2.sql', (text) => `${text} -- a comment`);
    expect(await run(cache, 'check')).toBe(0);
    expect(readdirSync(join(cache, 'cluster'))).toHaveLength(8);
  });

  it('fails a case that hangs, and goes on', async () => {
    const suite = await openSuite({ engine, limits: { timeout: 1 } });
    expect(await failureText(suite.rows('select pg_sleep(1000)'))).toMatch(/did not answer within 1 s|timeout/);
    expect(await suite.rows('select 1')).toEqual([['1']]);
  });

  it('runs nothing of a schema that would reach beyond it', async () => {
    const schema = "create table t (a text); copy t from program 'echo a'";
    expect(await failureText(openSuite({ engine }, { 'schema.sql': schema }))).toMatch(
      /^schema\.sql:1:26: .* outside the throwaway cluster\. Nothing was run/,
    );
  });
});

describe('a version that is not installed', () => {
  const header = { format: 'planlock-statistics', version: 1, captured: '2025-01-01T00:00:00Z' };
  const files = { 's.json': JSON.stringify({ ...header, server: '98.1', settings: {}, relations: [] }) };

  it.each([
    [{ version: 99 }, /"version" asks for PostgreSQL 99\. It is not installed\. Install it with ".*99.*"/],
    [{ statistics: 's.json' }, /the statistics are from PostgreSQL 98\. It is not installed.*set "version: 19"/],
    [{ version: 15.4 }, /must be a major version of PostgreSQL/],
    [{ version: 12 }, /at least 13/],
    [{ version: '99' }, /asks for PostgreSQL 99/],
  ])('is an error for %j', async (settings, message) => {
    expect(await failureText(openSuite({ engine: { name: 'postgres', ...settings } }, files))).toMatch(message);
  });

  it('gives way to PGlite where the config says so', async () => {
    const suite = await openSuite({ engine: { name: 'postgres', version: 19, statistics: 's.json' } }, files);
    expect(Number.parseInt(suite.engine.version)).toBe(PGLITE_MAJOR);
  });
});
