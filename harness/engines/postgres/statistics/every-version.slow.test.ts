import { describe, expect, it, onTestFinished } from 'vitest';
import { INSTALLED } from '../../testing/installed.js';
import { installedBuild } from '../cluster/cluster-postgres.js';
import type { OwnPostgres } from '../own-postgres.js';
import { readOnly } from '../read-only.js';
import { applySchema } from '../setup/apply-schema.js';
import { addStandInPartitions, statisticsOfStandIn } from '../setup/stand-in-partitions.js';
import { superviseOwn } from '../supervise-embedded.js';
import { capture } from './capture.js';
import { replayIndex, replayRelations } from './replay.js';

const SCHEMA = `
  create type mood as enum ('ok', 'fine');
  create domain code as varchar(9);
  create table things (id int primary key, code code, name text collate "C", mood mood, tags text[], words tsvector,
    span int4range, doc jsonb, raw json, price numeric(7, 2), country text, city text);
  create index things_words on things using gin (to_tsvector('simple', name));
  create index things_lower on things (id, lower(code));
  create statistics places on country, city, mood from things;
  create table events (day int, kind int) partition by range (day);`;

const ROWS = `
  insert into things select n, 'C' || n % 300, 'it''s "a" \\ ' || n % 150, (enum_range(null::mood))[1 + n % 7 / 6],
      array['t' || n % 5, 'u' || n % 150], to_tsvector('simple', 'w' || n % 9), int4range(n, n + n % 11),
      jsonb_build_object('a', n % 4), '1', n / 7.0, 'c, ' || n % 3, nullif('(' || n % 6, '(0')
    from generate_series(1, 3000) n;
  create table events_1 partition of events for values from (0) to (1000);
  create table events_2 partition of events default;
  insert into events select n, n % 10 from generate_series(1, 3000) n;
  analyze things, events_1, events_2;`;

/** Each slot by its kind, since their order is free. */
const SLOTS = `
  select starelid::regclass::text, staattnum, stanullfrac, stawidth, stadistinct, kind, r ->> ('staop' || n),
    r ->> ('stacoll' || n), r ->> ('stanumbers' || n), r ->> ('stavalues' || n)
  from pg_statistic s, to_jsonb(s) r, generate_series(1, 5) n, concat(r ->> ('stakind' || n)) kind
  where starelid::regclass::text ~ '^things' and kind <> '0' and ($1 or kind < '6') order by 1, 2, kind`;

const EXTENDED = `
  select n_distinct::text, dependencies::text, values::text, frequency, base_frequency
  from pg_stats_ext, pg_statistic_ext_data, pg_mcv_list_items(stxdmcv) order by 3`;

describe.each(INSTALLED)('statistics replayed on PostgreSQL $major', (binaries) => {
  async function cluster<T>(text: string, work: (database: OwnPostgres) => Promise<T>): Promise<T> {
    const config = { limits: { timeout: 120 }, cache: process.env.PLANLOCK_CACHE };
    const database = superviseOwn(installedBuild(binaries), { schema: [], config } as never);
    onTestFinished(() => database.close());
    return database.use(async (pg) => {
      await applySchema(pg, [{ path: 'schema.sql', text }]);
      return work(pg);
    });
  }
  // pg_stats shows the figures of ranges from 17 on.
  const stored = async (pg: OwnPostgres) => [
    (await pg.query(SLOTS, [String(binaries.major >= 17)])).rows,
    (await pg.query(EXTENDED)).rows,
  ];
  const rowsOf = async (pg: OwnPostgres, from: string) =>
    /rows=(\d+)/.exec(String((await pg.query(`explain select * from ${from}`)).rows[0]))?.[1];

  it('are stored as ANALYZE stored them, also for an index that a transaction has just made', async () => {
    const real = await cluster(SCHEMA + ROWS, async (pg) => ({
      statistics: await readOnly(pg, {}, () => capture(pg, true)),
      stored: await stored(pg),
    }));
    await cluster(SCHEMA, async (pg) => {
      const { relations } = real.statistics;
      const standIns = (await addStandInPartitions(pg)).flatMap((one) => statisticsOfStandIn(one, relations));
      expect(await replayRelations(pg, [...relations, ...standIns], true)).toEqual({});
      expect(await stored(pg)).toEqual(real.stored);
      expect(await rowsOf(pg, "things where country = 'c, 1' and city = '(1'")).toBe('500');
      expect(await rowsOf(pg, 'events where kind = 3')).toBe('300');

      await pg.query('begin');
      await pg.query('create index tried on things (upper(city))');
      await pg.query(
        "update pg_class set reltuples = 3000, relpages = pg_relation_size(oid) / 8192 where relname = 'things'",
      );
      const columns = [{ name: 'upper', inherited: false, figures: { n_distinct: '30' } }];
      const sizes = { pages: 9, relpages: 9, reltuples: 3000, relallvisible: 0 };
      await replayIndex(pg, { schema: 'public', name: 'tried', kind: 'index', ...sizes, columns, extended: [] });
      expect(await rowsOf(pg, "things where upper(city) = 'A'")).toBe('100');
    });
  });
});
