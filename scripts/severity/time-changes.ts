// Times an application's queries on a server, with no planlock in between.
import type { Client } from 'pg';
import { APP, CHANGES, type Change, type Statement } from './application.js';

const RUNS = 5;

/** In milliseconds, by the change's name and the query's. A query whose plan stays as it was has none. */
export type Times = Map<string, readonly [before: number, after: number]>;

export const pairName = (change: Change, query: string): string => `${change.name} / ${query}`;

async function explained(server: Client, options: string, { sql, values = [] }: Statement): Promise<string> {
  await server.query('savepoint run');
  const { rows } = await server.query<{ 'QUERY PLAN': string }>(`explain (${options}) ${sql}`, [...values]);
  await server.query('rollback to run');
  return rows.map((row) => row['QUERY PLAN']).join('\n');
}

async function leastTime(server: Client, statement: Statement): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const text = await explained(server, 'analyze, timing off', statement);
    times.push(Number(/Planning Time: (\S+)/.exec(text)?.[1]) + Number(/Execution Time: (\S+)/.exec(text)?.[1]));
  }
  return Math.min(...times);
}

export async function timeChanges(server: Client): Promise<Times> {
  await server.query('set jit = off; set max_parallel_workers_per_gather = 0; begin');
  const baseline = new Map<string, { plan: string; time: number }>();
  for (const [name, statement] of Object.entries(APP.queries)) {
    baseline.set(name, { plan: await explained(server, 'costs', statement), time: await leastTime(server, statement) });
  }
  const times: Times = new Map();
  for (const change of CHANGES) {
    await server.query(
      `savepoint change; ${change.migration ?? ''} ${change.disable ? `set local ${change.disable} = off` : ''}`,
    );
    for (const [name, written] of Object.entries(APP.queries)) {
      const statement = { ...written, sql: change.edited?.[name] ?? written.sql };
      const { plan, time = 0 } = baseline.get(name) ?? {};
      // The plan of a DELETE does not show its foreign keys.
      const moved =
        statement.sql !== written.sql ||
        statement.sql.startsWith('delete') ||
        (await explained(server, 'costs', statement)) !== plan;
      if (moved) times.set(pairName(change, name), [time, await leastTime(server, statement)]);
    }
    await server.query('rollback to change');
  }
  await server.query('rollback');
  return times;
}
