import { EngineError } from '../../../model/engine.js';
import { PLANNER_SETTING } from '../postgres-catalog.js';
import { selectObjects, shortName, type PostgresSession, type Settings } from '../session.js';
import { failureOf } from '../setup/script-runner.js';
import { extendedFigures } from './extended.js';
import { indexPages } from './index-pages.js';
import { withStandInValue } from './stand-in-value.js';
import { allRelations, relationsNamed, type Relation } from './relations.js';
import { majorOf, type RelationStatistics, type Statistics } from './statistics-file.js';
import { StatisticsWriter } from './writer.js';

const PAGE_BYTES = 8192;
/** A BRIN index has one entry for this many pages of its table. */
const PAGES_IN_A_RANGE = 128;

/** The planner takes a relation's size from its file, and scales the row count by it. */
async function setPages(pg: PostgresSession, { schema, name, file }: Relation, pages: number): Promise<void> {
  if (file === null) return;
  const bytes = pages * PAGE_BYTES;
  await pg.growRelation?.(file, bytes);
  const size = `select pg_relation_size(format('%I.%I', $1::text, $2::text))`;
  if (Number((await pg.query(size, [schema, name])).rows[0]?.[0]) >= bytes) return;
  throw new EngineError(`this PostgreSQL cannot give ${name} the size that the statistics state`);
}

/** Gives the names of the columns and statistics objects whose figures did not fit. */
async function replayRelation(
  writer: StatisticsWriter,
  relation: Relation,
  captured: RelationStatistics,
): Promise<string[]> {
  const misfits: string[] = [];
  await setPages(writer.session, relation, captured.pages);
  if (!(await writer.sizes(relation, captured))) misfits.push('its size');
  for (const column of captured.columns.filter(({ name }) => Object.hasOwn(relation.columns, name))) {
    const figures = withStandInValue(column.figures, relation.types[column.name]);
    if (!(await writer.column(relation, { ...column, figures }))) misfits.push(column.name);
  }
  for (const object of captured.extended) {
    const figures = extendedFigures(object, relation.columns);
    if (!(await writer.extended(relation, { ...object, figures }))) misfits.push(object.name);
  }
  return misfits;
}

/** An index that the server does not have yet would else look free to read. */
function estimatedIndexPages(index: Relation, table: RelationStatistics): number {
  const widthOf = (name: string): number =>
    Number(table.columns.find((column) => column.name === name)?.figures.avg_width ?? 8);
  const keyBytes = Object.keys(index.columns).reduce((sum, name) => sum + widthOf(name), 0);
  const entries = index.method === 'brin' ? table.pages / PAGES_IN_A_RANGE : Math.max(0, table.reltuples);
  return indexPages(entries, keyBytes);
}

interface KnownSetting {
  readonly name: string;
  readonly setting: string;
  readonly most: string | null;
}

const KNOWN_SETTINGS = `select name, setting, max_val as most from pg_settings where ${PLANNER_SETTING} order by name collate "C"`;

/**
 * The server's settings that differ from this database's. A planner feature that is newer than the server is switched off,
 * and a value that is too large here, as 2 GB of `work_mem` are for PGlite's 32 bits, becomes the largest.
 */
export async function replayedSettings(pg: PostgresSession, statistics: Statistics): Promise<Settings> {
  if (majorOf(statistics) === undefined) return {};
  const differing = (await selectObjects<KnownSetting>(pg, KNOWN_SETTINGS)).flatMap(({ name, setting, most }) => {
    const wanted = statistics.settings[name] ?? (name.startsWith('enable_') ? 'off' : setting);
    return wanted === setting ? [] : [[name, most !== null && Number(wanted) > Number(most) ? most : wanted]];
  });
  return Object.fromEntries(differing);
}

/**
 * Makes empty tables look to the planner as the statistics say. Gives a warning, by table, where it cannot.
 * `complete` says that they are meant to cover every table.
 */
export async function replayRelations(
  pg: PostgresSession,
  statistics: readonly RelationStatistics[],
  complete: boolean,
): Promise<Record<string, string>> {
  if (statistics.length === 0 && !complete) return {};
  const warnings = new Map<string, string>();
  const byName = new Map(statistics.map((one) => [shortName(one.schema, one.name), one]));
  const writer = await StatisticsWriter.on(pg);
  for (const relation of await allRelations(pg)) {
    const table = shortName(relation.schema, relation.table);
    const [captured, capturedTable] = [byName.get(shortName(relation.schema, relation.name)), byName.get(table)];
    if (!capturedTable) {
      if (complete)
        warnings.set(table, `the statistics file does not hold ${table}, so it is planned as a small table`);
    } else if (!captured) {
      await setPages(pg, relation, estimatedIndexPages(relation, capturedTable));
    } else {
      const misfits = await replayRelation(writer, relation, captured);
      if (misfits.length > 0)
        warnings.set(table, `the statistics of ${table} do not fit the schema: ${misfits.join(', ')}`);
    }
  }
  return Object.fromEntries(warnings);
}

/** Gives one index, which was just made, its size and the figures of its expressions. It works inside a transaction. */
export async function replayIndex(pg: PostgresSession, index: RelationStatistics): Promise<void> {
  const writer = await StatisticsWriter.on(pg);
  await pg.query('savepoint planlock_index');
  for (const relation of await relationsNamed(pg, index.schema, index.name))
    await replayRelation(writer, relation, index);
  // A figure that was refused must not end the transaction.
  if (await failureOf(pg.query('release planlock_index'))) await pg.query('rollback to planlock_index');
}

const UNSORTED_HISTOGRAMS = `
  select from pg_stats s
  join pg_attribute a on a.attrelid = format('%I.%I', s.schemaname, s.tablename)::regclass and a.attname = s.attname
  where s.schemaname !~ '^pg_|^information_schema$' and case when a.atttypid in ('text'::regtype, 'varchar'::regtype)
    and a.attcollation = (select oid from pg_collation where collname = 'default')
    then s.histogram_bounds::text::text[] <> array(select unnest(s.histogram_bounds::text::text[]) order by 1) end
  limit 1`;

/** Whether a replayed histogram of text is out of this database's order. */
export const sortsOtherwise = async (pg: PostgresSession): Promise<boolean> =>
  (await pg.query(UNSORTED_HISTOGRAMS)).rows.length > 0;
