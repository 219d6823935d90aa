// Many applications make their partitions at run time. Without one, every plan on the table would be an empty Result.
import { sum } from '../../../../src/base/collections.js';
import { quoteName } from '../../common/quote.js';
import { selectObjects, shortName, USER_SCHEMA, type PostgresSession } from '../session.js';
import type { RelationStatistics } from '../statistics/statistics-file.js';
import { failureOf } from './script-runner.js';

export interface StandInPartition {
  readonly schema: string;
  readonly name: string;
  readonly parent: string;
}

const PAGE_BYTES = 8168;
const ROW_HEADER_BYTES = 28;

const CHILDLESS = `
  select n.nspname as schema, c.relname as parent, left(c.relname, 55) || '_any' as name, p.partstrat = 'h' as "isHashed"
  from pg_partitioned_table p join pg_class c on c.oid = p.partrelid join pg_namespace n on n.oid = c.relnamespace
  where ${USER_SCHEMA} and not exists (select from pg_inherits where inhparent = c.oid) order by c.oid`;

/** Gives each partitioned table that has no partition one, which takes every row. */
export async function addStandInPartitions(session: PostgresSession): Promise<StandInPartition[]> {
  const added: StandInPartition[] = [];
  for (const { isHashed, ...partition } of await selectObjects<StandInPartition & { isHashed: boolean }>(
    session,
    CHILDLESS,
  )) {
    const [name, parent] = [partition.name, partition.parent].map(
      (one) => `${quoteName(partition.schema)}.${quoteName(one)}`,
    );
    const bound = isHashed ? 'for values with (modulus 1, remainder 0)' : 'default';
    if (
      !(await failureOf(
        session.query(`create table ${name} partition of ${parent} ${bound} with (autovacuum_enabled = off)`),
      ))
    )
      added.push(partition);
  }
  return added;
}

/** It stands for all the server's partitions. Autovacuum analyzes only those, so the whole table may have no figures. */
export function statisticsOfStandIn(
  { schema, name, parent }: StandInPartition,
  captured: readonly RelationStatistics[],
): RelationStatistics[] {
  const whole = captured.find((one) => one.schema === schema && one.name === parent);
  const parts = captured
    .filter(({ partOf, pages }) => pages > 0 && partOf?.includes(shortName(schema, parent)))
    .sort((a, b) => b.reltuples - a.reltuples);
  const reltuples = sum(parts.map((part) => Math.max(0, part.reltuples))) || (whole?.reltuples ?? 0);
  if (reltuples <= 0) return [];
  const source = whole?.columns.length ? whole : parts[0];
  const columns = (source?.columns ?? []).map((column) => ({ ...column, inherited: false }));
  const rowBytes = ROW_HEADER_BYTES + sum(columns.map(({ figures }) => Number(figures.avg_width ?? 0)));
  const pages = sum(parts.map((part) => part.pages)) || Math.ceil((reltuples * rowBytes) / PAGE_BYTES);
  const relallvisible = sum(parts.map((part) => part.relallvisible));
  return [{ schema, name, kind: 'table', pages, relpages: pages, reltuples, relallvisible, columns, extended: [] }];
}
