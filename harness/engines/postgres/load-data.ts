import { at, partition } from '../../../src/base/collections.js';
import { InputError, PlanlockError } from '../../../src/base/errors.js';
import type { TableData } from '../../../src/evaluate/table-data.js';
import type { Table } from '../../../src/plan/table.js';
import { EngineError, type TextRow } from '../../model/engine.js';
import { quoteName } from '../common/quote.js';
import { tableOf, textRowsOf, type EngineColumn } from '../common/table-rows.js';
import { PostgresError, selectObjects, shortName, USER_SCHEMA, type LoadingSession } from './session.js';
import { failureOf } from './setup/script-runner.js';

interface Relation {
  readonly schema: string;
  readonly name: string;
  readonly kind: 'r' | 'p' | 'm';
  readonly columns: readonly EngineColumn[];
}

const RELATIONS = `
  select n.nspname as schema, c.relname as name, c.relkind as kind,
    json_agg(json_build_object(
      'name', a.attname,
      'type', case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod) else format_type(t.oid, a.atttypmod) end,
      'nullable', not a.attnotnull) order by a.attnum) as columns
  from pg_class c
  join pg_namespace n on n.oid = c.relnamespace
  join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''
  join pg_type t on t.oid = a.atttypid
  where c.relkind in ('r', 'p', 'm') and ${USER_SCHEMA}
  group by c.oid, c.relname, c.relkind, n.nspname
  order by c.relkind = 'm', c.oid`;

/** Rows go over in parts, so that a table is never in memory as text all at once. */
const ROWS_AT_ONCE = 100_000;
const FOREIGN_KEY_VIOLATION = '23503';
const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

const sqlName = ({ schema, name }: Relation): string => `${quoteName(schema)}.${quoteName(name)}`;

const copyField = (value: string | null): string =>
  value === null ? '\\N' : value.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character] ?? character);

const copyText = (rows: readonly TextRow[]): string => rows.map((row) => `${row.map(copyField).join('\t')}\n`).join('');

/** Appends rows. `target` is SQL: a table's name, and maybe a list of its columns. */
export const copyRows = (session: LoadingSession, target: string, rows: readonly TextRow[]): Promise<void> =>
  session.copy(target, [copyText(rows)]);

type ReadTable = (table: Table) => Promise<TableData>;

async function load(session: LoadingSession, relation: Relation, read: ReadTable): Promise<void> {
  if (relation.kind === 'm') return void (await session.query(`refresh materialized view ${sqlName(relation)}`));
  const table = tableOf(shortName(relation.schema, relation.name), relation.columns);
  const data = await read(table);
  const target = `${sqlName(relation)} (${relation.columns.map((column) => quoteName(column.name)).join(', ')})`;
  if (data.rowCount > 0) await session.copy(target, linesOf(table, data));
}

function* linesOf(table: Table, data: TableData): Generator<string> {
  const columns = table.columns.map((_, ordinal) => data.column(ordinal));
  for (let start = 0; start < data.rowCount; start += ROWS_AT_ONCE) {
    const rowCount = Math.min(ROWS_AT_ONCE, data.rowCount - start);
    const column = (ordinal: number): ReturnType<TableData['column']> =>
      at(columns, ordinal).slice(start, start + rowCount);
    yield copyText(textRowsOf(table, { rowCount, column }));
  }
}

/** Without triggers, tables load in any order and hold exactly the given rows. */
async function silenceTriggers(session: LoadingSession, tables: readonly Relation[]): Promise<void> {
  if (!(await failureOf(session.query('set session_replication_role = replica')))) return;
  // Only a superuser can also silence foreign keys.
  for (const table of tables) await session.query(`alter table ${sqlName(table)} disable trigger user`);
}

/** Fills every table with what `read` gives for it, then every materialized view. `failed` may let the rest go on. */
export async function loadData(
  session: LoadingSession,
  read: ReadTable,
  failed: (table: string, error: PlanlockError) => void = (_, error) => {
    throw error;
  },
): Promise<void> {
  const [views, waiting] = partition(await selectObjects<Relation>(session, RELATIONS), ({ kind }) => kind === 'm');
  await silenceTriggers(session, waiting);
  let putBack = 0;
  for (let relation; (relation = waiting.shift() ?? views.shift());) {
    const name = shortName(relation.schema, relation.name);
    try {
      await load(session, relation, read);
      putBack = 0;
    } catch (error) {
      if (!(error instanceof PlanlockError) || error instanceof EngineError) throw error;
      if (!(error instanceof PostgresError)) failed(name, error);
      else if (error.code === FOREIGN_KEY_VIOLATION && putBack++ < waiting.length) waiting.push(relation);
      else failed(name, new InputError(`cannot load ${name}: ${error.message}`));
    }
  }
  await failureOf(session.query('reset session_replication_role'));
}
