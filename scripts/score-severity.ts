// Scores the severity against the clock, on an application in scripts/severity. docs/drift.md has the method.
// Usage: tsx scripts/score-severity.ts APPLICATION URL [--list]. The URL is that of a superuser on a throwaway server.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaNode } from 'execa';
import pg from 'pg';
import type { JsonReport } from '../harness/report/json.js';
import { APP, CHANGES, INDEXES, type Change } from './severity/application.js';
import { pairName, timeChanges, type Times } from './severity/time-changes.js';

const [url = '', list] = process.argv.slice(3);
const cwd = mkdtempSync(join(tmpdir(), 'planlock-score-'));
const planlock = (...args: string[]): Promise<{ stdout: string }> =>
  execaNode(resolve('dist/cli.cjs'), args, { cwd, nodeOptions: [], reject: false, env: { PLANLOCK_CACHE: '.cache' } });

async function timedOnServer(): Promise<Times> {
  const database = `planlock_score_${process.pid}`;
  const own = Object.assign(new URL(url), { pathname: `/${database}` }).href;
  const [admin, server] = [new pg.Client(url), new pg.Client(own)];
  await admin.connect();
  await admin.query(`create database ${database}`);
  try {
    await server.connect();
    for (const sql of [APP.schema, APP.rows, INDEXES, 'vacuum analyze']) await server.query(sql);
    await planlock('statistics', '--url', own, '--samples', '--output', 'statistics.json');
    return await timeChanges(server);
  } finally {
    await server.end();
    await admin.query(`drop database ${database} with (force)`).finally(() => admin.end());
  }
}

/** With assumed sizes the cases have no values, as `init` leaves them. */
function writeSuite(mode: string, { migration = '', edited = {} }: Partial<Change>): void {
  const engine = { name: 'postgres', ...(mode === 'statistics' && { statistics: 'statistics.json' }) };
  mkdirSync(join(cwd, 'queries'), { recursive: true });
  writeFileSync(
    join(cwd, 'planlock.yaml'),
    JSON.stringify({ engine, golden: mode, schema: ['schema.sql', 'change.sql'] }),
  );
  writeFileSync(join(cwd, 'schema.sql'), APP.schema + INDEXES);
  writeFileSync(join(cwd, 'change.sql'), migration);
  for (const [name, { sql, values }] of Object.entries(APP.queries)) {
    const parameters = mode === 'statistics' && values ? `-- parameters: ${JSON.stringify(values)}\n` : '';
    writeFileSync(join(cwd, 'queries', `${name}.sql`), parameters + (edited[name] ?? sql));
  }
}

async function verdictsIn(mode: string): Promise<Map<string, string>> {
  writeSuite(mode, {});
  await planlock('update');
  const verdicts = new Map<string, string>();
  for (const change of CHANGES) {
    writeSuite(mode, change);
    const { stdout } = await planlock(
      'check',
      '--format',
      'json',
      ...(change.disable ? ['--disable', change.disable] : []),
    );
    for (const { id, status, message, drift } of (JSON.parse(stdout) as JsonReport).cases) {
      if (status !== 'pass' && !drift) throw new Error(`${pairName(change, id)}: ${message}`);
      verdicts.set(pairName(change, id), drift?.severity ?? 'pass');
    }
  }
  return verdicts;
}

function truthOf([before, after]: readonly [number, number] = [1, 1]): 'slower' | 'harmless' | 'unclear' {
  if (after >= 3 * before && after - before >= 1) return 'slower';
  return after <= 2 * before ? 'harmless' : 'unclear';
}

try {
  const times = await timedOnServer();
  for (const mode of ['assume', 'statistics']) {
    const pairs = [...(await verdictsIn(mode))].map(([name, verdict]) => ({
      name,
      verdict,
      truth: truthOf(times.get(name)),
    }));
    const count = (truth: string, verdict?: string): number =>
      pairs.filter((pair) => pair.truth === truth && (verdict ?? pair.verdict) === pair.verdict).length;
    const [caught, alarms] = [count('slower', 'regressed'), count('harmless', 'regressed')];
    console.log(
      `${mode}: ${caught} of ${count('slower')} regressions caught; ${alarms} of ${caught + alarms} "regressed" verdicts false; ` +
        `${count('slower', 'improved')} slower queries called improved.`,
    );
    const isWrong = ({ truth, verdict }: (typeof pairs)[number]): boolean =>
      truth !== 'unclear' && (truth === 'slower') !== (verdict === 'regressed');
    for (const { name, verdict } of list ? pairs.filter(isWrong) : [])
      console.log(`  ${verdict}: ${name}, ${times.get(name)?.join(' → ') ?? 'same plan'}`);
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
