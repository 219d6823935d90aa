import { EngineError } from '../../../model/engine.js';
import type { EmbeddedPostgres } from '../embedded.js';
import { PLANNER_SETTING } from '../postgres-catalog.js';
import {
  applySettings,
  PostgresError,
  selectObjects,
  shortName,
  USER_SCHEMA,
  type PostgresSession,
} from '../session.js';
import { extendedFigures } from './extended.js';
import { withStandInValue } from './stand-in-value.js';
import { COLUMN_FIGURES, EXTENDED_FIGURES, type RelationStatistics, type Statistics } from './statistics-file.js';

const PAGE_BYTES = 8192;
/** What a fresh B-tree holds in a page, and what it adds to each key. */
const INDEX_PAGE_BYTES = 7300;
const INDEX_ENTRY_BYTES = 12;
/** A BRIN index has one entry for this many pages of its table. */
const PAGES_IN_A_RANGE = 128;

interface Relation {
  readonly schema: string;
  readonly name: string;
  /** For an index, its table's name. Else its own. */
  readonly table: string;
  readonly method: string | null;
  readonly file: string | null;
  readonly columns: Readonly<Record<string, number>>;
  /** Of a domain, its base type. */
  readonly types: Readonly<Record<string, string>>;
}

const RELATIONS = `
  select n.nspname as schema, c.relname as name, coalesce(t.relname, c.relname) as table,
    (select amname from pg_am where oid = c.relam) as method, pg_relation_filepath(c.oid) as file,
    (select coalesce(json_object_agg(attname, attnum), '{}') from pg_attribute
     where attrelid = c.oid and attnum > 0 and not attisdropped) as columns,
    (select coalesce(json_object_agg(attname, coalesce(nullif(typbasetype, 0), atttypid)::regtype), '{}')
     from pg_attribute join pg_type on pg_type.oid = atttypid where attrelid = c.oid and attnum > 0) as types
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  left join pg_index i on i.indexrelid = c.oid left join pg_class t on t.oid = i.indrelid
  where c.relkind in ('r', 'p', 'm', 'f', 'i') and ${USER_SCHEMA}`;

type Argument = readonly [name: string, value: string | number | boolean, type: string];

const argumentsOf = (figures: Readonly<Record<string, string>>, types: Readonly<Record<string, string>>): Argument[] =>
  Object.entries(types).flatMap(([name, type]) => (figures[name] === undefined ? [] : [[name, figures[name], type]]));

/** Calls one of PostgreSQL's pg_restore_…_stats functions, and says whether it took everything. */
async function restore(pg: PostgresSession, what: string, relation: Relation, rest: Argument[]): Promise<boolean> {
  const all: Argument[] = [['schemaname', relation.schema, 'text'], ['relname', relation.name, 'text'], ...rest];
  const list = all.map(([name, , type], index) => `'${name}', $${index + 1}::${type}`).join(', ');
  try {
    const values = all.map(([, value]) => String(value));
    return (await pg.query(`select pg_restore_${what}_stats(${list})`, values)).rows[0]?.[0] === 't';
  } catch (error) {
    if (error instanceof PostgresError) return false;
    throw error;
  }
}

/** The planner takes a relation's size from its file, and scales the row count by it. */
async function setPages(pg: PostgresSession, { schema, name, file }: Relation, pages: number): Promise<void> {
  if (file === null) return;
  const bytes = pages * PAGE_BYTES;
  await pg.growRelation?.(file, bytes);
  const size = `select pg_relation_size(format('%I.%I', $1::text, $2::text))`;
  if (Number((await pg.query(size, [schema, name])).rows[0]?.[0]) >= bytes) return;
  throw new EngineError(`this version of PGlite cannot give ${name} the size that the statistics state`);
}

/** Gives the names of the columns and statistics objects whose figures did not fit. */
async function replayRelation(
  pg: PostgresSession,
  relation: Relation,
  captured: RelationStatistics,
): Promise<string[]> {
  const misfits: string[] = [];
  await setPages(pg, relation, captured.pages);
  const sizes: Argument[] = [
    ['relpages', captured.relpages, 'integer'],
    ['reltuples', captured.reltuples, 'real'],
    ['relallvisible', captured.relallvisible, 'integer'],
  ];
  if (!(await restore(pg, 'relation', relation, sizes))) misfits.push('its size');
  for (const { name, inherited, figures } of captured.columns) {
    if (!Object.hasOwn(relation.columns, name)) continue;
    const column: Argument[] = [
      ['attname', name, 'text'],
      ['inherited', inherited, 'boolean'],
    ];
    if (
      !(await restore(pg, 'attribute', relation, [
        ...column,
        ...argumentsOf(withStandInValue(figures, relation.types[name]), COLUMN_FIGURES),
      ]))
    )
      misfits.push(name);
  }
  for (const extended of captured.extended) {
    const object: Argument[] = [
      ['statistics_schemaname', extended.schema, 'text'],
      ['statistics_name', extended.name, 'text'],
      ['inherited', extended.inherited, 'boolean'],
      ...argumentsOf(extendedFigures(extended, relation.columns), EXTENDED_FIGURES),
    ];
    if (!(await restore(pg, 'extended', relation, object))) misfits.push(extended.name);
  }
  return misfits;
}

/** An index that the server does not have yet would else look free to read. */
function estimatedIndexPages(index: Relation, table: RelationStatistics): number {
  const widthOf = (name: string): number =>
    Number(table.columns.find((column) => column.name === name)?.figures.avg_width ?? 8);
  const keyBytes = Object.keys(index.columns).reduce((sum, name) => sum + widthOf(name), 0);
  const entryBytes = Math.ceil(keyBytes / 8) * 8 + INDEX_ENTRY_BYTES;
  const entries = index.method === 'brin' ? table.pages / PAGES_IN_A_RANGE : Math.max(0, table.reltuples);
  return 1 + Math.ceil((entries * entryBytes) / INDEX_PAGE_BYTES);
}

/** Takes the server's clock and settings. A planner feature that is newer than the server starts switched off. */
export async function replayServer(pg: EmbeddedPostgres, { settings, captured }: Statistics): Promise<void> {
  await pg.stopClock(new Date(captured));
  const known = await selectObjects<{ name: string }>(pg, `select name from pg_settings where ${PLANNER_SETTING}`);
  for (const { name } of known) {
    const value = settings[name] ?? (name.startsWith('enable_') ? 'off' : undefined);
    if (value !== undefined) await applySettings(pg, { [name]: value }, 'session');
  }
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
  const warnings = new Map<string, string>();
  const byName = new Map(statistics.map((one) => [shortName(one.schema, one.name), one]));
  for (const relation of await selectObjects<Relation>(pg, RELATIONS)) {
    const table = shortName(relation.schema, relation.table);
    const [captured, capturedTable] = [byName.get(shortName(relation.schema, relation.name)), byName.get(table)];
    if (!capturedTable) {
      if (complete)
        warnings.set(table, `the statistics file does not hold ${table}, so it is planned as a small table`);
    } else if (!captured) {
      await setPages(pg, relation, estimatedIndexPages(relation, capturedTable));
    } else {
      const misfits = await replayRelation(pg, relation, captured);
      if (misfits.length > 0)
        warnings.set(table, `the statistics of ${table} do not fit the schema: ${misfits.join(', ')}`);
    }
  }
  return Object.fromEntries(warnings);
}

/** Gives one index, which was just made, its size and the figures of its expressions. It works inside a transaction. */
export async function replayIndex(pg: PostgresSession, index: RelationStatistics): Promise<void> {
  const only = `${RELATIONS} and (n.nspname, c.relname) = ($1, $2)`;
  for (const relation of await selectObjects<Relation>(pg, only, [index.schema, index.name])) {
    await replayRelation(pg, relation, index);
  }
}

const UNSORTED_HISTOGRAMS = `
  select from pg_stats s
  join pg_attribute a on a.attrelid = format('%I.%I', s.schemaname, s.tablename)::regclass and a.attname = s.attname
  where s.schemaname !~ '^pg_|^information_schema$' and case when a.atttypid in ('text'::regtype, 'varchar'::regtype)
    and a.attcollation = (select oid from pg_collation where collname = 'default')
    then s.histogram_bounds::text::text[] <> array(select unnest(s.histogram_bounds::text::text[]) order by 1) end
  limit 1`;

/** Whether a replayed histogram of text is out of this database's order. */
export const sortsOtherwise = async (pg: EmbeddedPostgres): Promise<boolean> =>
  (await pg.query(UNSORTED_HISTOGRAMS)).rows.length > 0;
