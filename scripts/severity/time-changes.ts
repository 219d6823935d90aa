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
  await server.query('set jit = off; set max_parallel_workers_per_gather = 0');
  await server.query('begin');
  const plans = new Map<string, string>();
  for (const [name, written] of Object.entries(APP.queries)) plans.set(name, await explained(server, 'costs', written));
  await server.query('rollback');
  const times: Times = new Map();
  for (const change of CHANGES) {
    await server.query(
      `begin; savepoint change; ${change.migration ?? ''} ${change.disable ? `set local ${change.disable} = off` : ''}`,
    );
    const moved: [name: string, written: Statement, after: number][] = [];
    for (const [name, written] of Object.entries(APP.queries)) {
      const statement = { ...written, sql: change.edited?.[name] ?? written.sql };
      // The plan of a DELETE does not show its foreign keys.
      const isOther = statement.sql !== written.sql || statement.sql.startsWith('delete');
      if (isOther || (await explained(server, 'costs', statement)) !== plans.get(name))
        moved.push([name, written, await leastTime(server, statement)]);
    }
    await server.query('rollback to change');
    // Both times are taken side by side, since each write that is rolled back slows the next.
    for (const [name, written, after] of moved)
      times.set(pairName(change, name), [await leastTime(server, written), after]);
    await server.query('rollback');
  }
  return times;
}
