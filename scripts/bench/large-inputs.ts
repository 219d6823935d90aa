import { cpSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { at } from '../../src/base/collections.js';
import { scratchFolder } from './measure.js';
import { sequence } from './scaling.js';

export const SPARK_PLANS = 500;

const tableOf = (n: number): string => `
  create table t${n} (id bigint primary key, parent bigint references t${n >> 1}, code text not null, state int, made timestamptz);
  create index on t${n} (parent);
  create unique index on t${n} (code);`;

export const statementsOn = (n: number, limit = 20): string => `
  select * from t${n} where code = $1;
  select c.id, p.code from t${n} c join t${n >> 1} p on p.id = c.parent where p.id = $1 order by c.made limit ${limit};
  update t${n} set state = $2 where id = $1;
  insert into t${n} (id, code) values ($1, $2) returning made;`;

/** An application with a migration for each ten tables, and four statements on each table. */
export function application(tables: number, version?: number): Record<string, string> {
  const engine = { name: 'postgres', assume: { rows: 1_000_000 }, version };
  const migration = (n: number): string => sequence(10, (place) => tableOf(10 * n + place)).join('');
  return Object.fromEntries([
    ['planlock.yaml', JSON.stringify({ engine, schema: 'migrations' })],
    ...sequence(tables / 10, (n) => [`migrations/${n}.sql`, migration(n)] as const),
    ...sequence(tables, (n) => [`queries/t${n}.sql`, statementsOn(n)] as const),
  ]);
}

const triggerOn = (n: number): string => `
  create function touch${n}() returns trigger language plpgsql as
    $$ begin update t${n >> 1} set made = now() where id = new.parent; return new; end $$;
  create trigger touch after update of state on t${n} for each row execute function touch${n}();`;

/** Each table also has a trigger, a DELETE that foreign keys act on, and a query with a finding. */
export function withHiddenWork(tables: number): Record<string, string> {
  const more = (n: number): string => `delete from t${n} where id = $1; select id from t${n} where made = $1;`;
  return Object.fromEntries([
    ...Object.entries(application(tables)),
    ['migrations/9999.sql', sequence(tables, triggerOn).join('')],
    ...sequence(tables, (n) => [`queries/more${n}.sql`, more(n)] as const),
  ]);
}

/** Two folders with as many copies of Spark's own goldens, from before and after a commit, as it takes. */
export function sparkFolders(corpus: string): string[] {
  const befores = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /before.*explain\.txt$/.test(path),
  );
  const folder = scratchFolder();
  for (let copy = 0; copy < SPARK_PLANS; copy++) {
    const path = at(befores, copy % befores.length);
    for (const side of ['before', 'after']) {
      cpSync(dirname(join(corpus, path.replace('before', side))), join(folder, side, String(copy)), {
        recursive: true,
      });
    }
  }
  return [join(folder, 'before'), join(folder, 'after')];
}
